#version 460
#extension GL_QCOM_image_processing : require
#extension GL_QCOM_image_processing2 : require
layout(binding = 0) uniform texture2DArray weights;
layout(binding = 1) uniform texture2D source;
layout(binding = 2) uniform texture2D blocks;
layout(binding = 3) uniform sampler linear;
layout(binding = 4) uniform sampler windowed;
layout(binding = 5) uniform sampler2D combined[2];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  uvec2 at = uvec2(uv), size = uvec2(4);
  color = textureWeightedQCOM(sampler2D(source, linear), uv, sampler2DArray(weights, linear));
  color += textureBoxFilterQCOM(sampler2D(source, linear), uv, vec2(2));
  color += textureBlockMatchSADQCOM(sampler2D(blocks, linear), at, sampler2D(blocks, linear), at, size);
  color += textureBlockMatchGatherSSDQCOM(combined[0], at, combined[1], at, size);
  color += textureBlockMatchWindowSSDQCOM(sampler2D(blocks, windowed), at, sampler2D(blocks, windowed), at, size);
}
