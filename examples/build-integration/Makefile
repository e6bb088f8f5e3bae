# Compiles shaders/*.frag and *.vert, and optimizes each one through the resident process.
SOURCES := $(wildcard shaders/*.frag shaders/*.vert)

all: $(SOURCES:shaders/%=built/%.spv)

built/%.spv: raw/%.spv spirv-ts-client
	@mkdir -p built
	./spirv-ts-client -O --target-env=vulkan1.3 $< -o $@

spirv-ts-client: node_modules/.bin/spirv-ts-opt
	$< --make-client $@

.PRECIOUS: raw/%.spv
raw/%.spv: shaders/%
	@mkdir -p raw
	glslang --quiet -V --target-env vulkan1.3 $< -o $@
