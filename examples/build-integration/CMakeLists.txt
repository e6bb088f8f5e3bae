# Compiles shaders/*.frag and *.vert, and optimizes those that changed in one process, into the build tree's built/.
cmake_minimum_required(VERSION 3.20)
project(shaders NONE)
find_package(spirv-ts-opt CONFIG REQUIRED PATHS node_modules)
find_program(GLSLANG glslang REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS shaders/*.frag shaders/*.vert)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  add_custom_command(OUTPUT ${name}.spv DEPENDS ${source} VERBATIM
    COMMAND ${GLSLANG} --quiet -V --target-env vulkan1.3 ${source} -o ${name}.spv)
  list(APPEND modules ${name}.spv)
endforeach()

spirv_ts_optimize(shaders SHADERS ${modules} OUTPUT_DIRECTORY built FLAGS -O --target-env=vulkan1.3)
