# Compiles shaders/*.frag and *.vert, and optimizes those that changed in one process.
SOURCES := $(wildcard shaders/*.frag shaders/*.vert)

built/.stamp: $(SOURCES:shaders/%=raw/%.spv)
	npx spirv-ts-opt -O --target-env=vulkan1.3 --out-dir built $?
	touch $@

raw/%.spv: shaders/%
	mkdir -p raw
	glslang -V --target-env vulkan1.3 $< -o $@
