# find_package(spirv-ts-opt CONFIG REQUIRED PATHS node_modules) gives one function; docs/build-systems.md describes it.
#
#   spirv_ts_optimize(<target> OUTPUT_DIRECTORY <folder> [SHADERS <file>...] [FLAGS <flag>...]
#                     [DEPENDS <file>...] [OUTPUTS_VARIABLE <name>])
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.31)

find_program(SPIRV_TS_NODE NAMES node nodejs REQUIRED NO_CMAKE_FIND_ROOT_PATH DOC "Node.js 20 or later")

function(spirv_ts_optimize target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY;OUTPUTS_VARIABLE" "SHADERS;FLAGS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spirv_ts_optimize: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_OUTPUT_DIRECTORY)
    message(FATAL_ERROR "spirv_ts_optimize: OUTPUT_DIRECTORY is missing")
  endif()
  if(NOT DEFINED arg_FLAGS)
    set(arg_FLAGS -O)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  set(base "${CMAKE_CURRENT_SOURCE_DIR}")
  if(NOT DEFINED arg_SHADERS AND TARGET ${target})
    get_target_property(base ${target} SOURCE_DIR)
    get_target_property(arg_SHADERS ${target} SOURCES)
    list(FILTER arg_SHADERS INCLUDE REGEX "\\.spv(asm)?$")
  endif()
  if(NOT arg_SHADERS)
    message(FATAL_ERROR "spirv_ts_optimize: no SHADERS are given, and ${target} has no .spv or .spvasm sources")
  endif()

  set(shaders "")
  set(outputs "")
  foreach(shader IN LISTS arg_SHADERS)
    _spirv_ts_locate(shader "${base}")
    cmake_path(GET shader FILENAME name)
    string(REGEX REPLACE "\\.spvasm$" ".spv" name "${name}")
    cmake_path(APPEND arg_OUTPUT_DIRECTORY "${name}" OUTPUT_VARIABLE output)
    if(output STREQUAL shader)
      message(FATAL_ERROR "spirv_ts_optimize: ${shader} would be overwritten; choose another OUTPUT_DIRECTORY")
    elseif(output IN_LIST outputs)
      message(FATAL_ERROR "spirv_ts_optimize: two shaders would be written to ${output}; give each its own folder")
    endif()
    list(APPEND shaders "${shader}")
    list(APPEND outputs "${output}")
  endforeach()

  # Whatever every output depends on: the optimizer itself, and the files that flags name.
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH package)
  set(shared "${package}/dist/commands.bundle")
  string(REGEX MATCHALL ";(-Oconfig|--load-pass|--verify-inputs)[=;][^;$]+|;@[^;$]+" named ";${arg_FLAGS}")
  list(TRANSFORM named REPLACE "^(@|-Oconfig=?|--load-pass=?|--verify-inputs=?)" "")
  foreach(file IN ITEMS ${named} ${arg_DEPENDS})
    _spirv_ts_locate(file "${CMAKE_CURRENT_SOURCE_DIR}")
    list(APPEND shared "${file}")
  endforeach()

  set(step ${target})
  set(count 0)
  while(TARGET ${step})
    math(EXPR count "${count} + 1")
    set(step ${target}_spirv${count})
  endwhile()
  set(state "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${step}.spirv")
  # The lists go in a file, since a command line has a limit.
  file(GENERATE OUTPUT "${state}/files.cmake" CONTENT
    "set(shaders [==[${shaders}]==])\nset(outputs [==[${outputs}]==])\nset(shared [==[${shared}]==])\n")
  string(REPLACE ";" "$<SEMICOLON>" flags "${arg_FLAGS}")
  set(command
    COMMAND "${CMAKE_COMMAND}" "-Dnode=${SPIRV_TS_NODE}" "-Dstate=${state}" "-Dfolder=${arg_OUTPUT_DIRECTORY}"
      "-Dflags=${flags}" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/optimize-changed.cmake"
    DEPENDS ${shaders} ${shared} "${state}/files.cmake"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Optimizing the shaders of ${target}"
    VERBATIM)
  set(all ALL)
  if(TARGET ${target})
    set(all "")
  endif()
  if(CMAKE_GENERATOR MATCHES "Ninja")
    add_custom_command(OUTPUT ${outputs} ${command})
    add_custom_target(${step} ${all} DEPENDS ${outputs})
  else()
    # Make would touch every output of a rule, changed or not. So the step always runs, and finds that out itself.
    add_custom_target(${step} ${all} ${command} BYPRODUCTS ${outputs})
  endif()
  if(NOT step STREQUAL target)
    add_dependencies(${target} ${step})
  endif()
  if(DEFINED arg_OUTPUTS_VARIABLE)
    set(${arg_OUTPUTS_VARIABLE} "${outputs}" PARENT_SCOPE)
  endif()
endfunction()

# Makes the path in a variable absolute as CMake does for a source: a generated file is in the build tree.
function(_spirv_ts_locate variable base)
  set(path "${${variable}}")
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE built)
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${base}" NORMALIZE)
  get_source_file_property(is_generated "${built}" GENERATED)
  if(is_generated OR NOT EXISTS "${path}")
    set(path "${built}")
  endif()
  set(${variable} "${path}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
