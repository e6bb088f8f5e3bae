// A first textured model: one chain of three matrices.
#version 450
layout(binding = 0) uniform Transforms { mat4 model; mat4 view; mat4 projection; } transforms;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 outColor;
layout(location = 1) out vec2 outUv;

void main() {
  gl_Position = transforms.projection * transforms.view * transforms.model * vec4(position, 1.0);
  outColor = color;
  outUv = uv;
}
