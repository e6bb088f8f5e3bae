#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 4) in;
layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap, r32ui) uniform uimage2D counters[];
layout(descriptor_heap) uniform Settings { vec2 uv; uint index; } settings[];
layout(descriptor_heap) buffer Results { uint count; vec4 colors[]; } results[];

void main() {
  uint i = settings[1].index;
  results[i].colors[results[i].colors.length() - 1] = textureLod(sampler2D(textures[i], samplers[2]), settings[1].uv, 0);
  results[0].count = imageAtomicAdd(counters[3], ivec2(i), 1);
}
