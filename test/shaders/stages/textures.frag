#version 460
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_EXT_nonuniform_qualifier : require
layout(pixel_interlock_ordered) in;
layout(binding = 0) uniform texture2D textures[];
layout(binding = 1) uniform sampler filtered;
layout(binding = 2) uniform sampler2DArrayShadow shadows;
layout(binding = 3) uniform samplerCube sky;
layout(binding = 4) uniform isampler2DMS samples;
layout(binding = 5, r32ui) uniform coherent uimage2D counts;
layout(binding = 6, input_attachment_index = 0) uniform subpassInput below;
layout(binding = 7) uniform sampler2D detail;
layout(location = 0) sample in vec4 uv;
layout(location = 1) flat in int index;
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 weight;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  colour = textureProj(nonuniformEXT(sampler2D(textures[index], filtered)), uv.xyw, 0.5) + subpassLoad(below);
  colour += textureGrad(sky, uv.xyz, dFdx(uv.xyz), dFdyFine(uv.xyz)) * texture(shadows, uv);
  colour += textureGatherOffset(detail, uv.xy, pixel, 1) + textureLodOffset(detail, uv.xy, 1.0, ivec2(1, 0));
  colour.xy += vec2(textureSize(sky, 0)) + textureQueryLod(detail, uv.xy) + float(textureSamples(samples));
  if (!sparseTexelsResidentARB(sparseTextureARB(detail, uv.zw, weight))) discard;
  beginInvocationInterlockARB();
  imageAtomicAdd(counts, pixel, imageLoad(counts, pixel + 1).x + uint(texelFetch(samples, pixel, gl_SampleID).x));
  endInvocationInterlockARB();
}
