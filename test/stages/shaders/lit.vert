#version 450
layout(binding = 0) uniform Scene { mat4 transform; mat4 model; vec4 tint; } scene;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 world;
layout(location = 1) out vec4 texture_place;
layout(location = 2) out vec2 same_uv;
layout(location = 3) noperspective out vec2 screen_uv;
layout(location = 4) out vec4 colour;
layout(location = 5) flat out int material;
layout(location = 6) out vec3 unread;
layout(location = 7) out float fog;

void main() {
  world = (scene.model * vec4(position, 1)).xyz;
  gl_Position = scene.transform * vec4(world, 1);
  gl_PointSize = 2.0;
  texture_place = vec4(sin(uv.x), uv, cos(uv.y));
  same_uv = uv;
  screen_uv = uv;
  colour = vec4(scene.tint.rgb, 1);
  material = 3;
  unread = normalize(mat3(scene.model) * normal);
  fog = exp(-position.z);
}
