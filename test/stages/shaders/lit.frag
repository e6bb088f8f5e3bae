#version 450
layout(location = 1) in vec4 texture_place;
layout(location = 2) in vec2 same_uv;
layout(location = 3) noperspective in vec2 screen_uv;
layout(location = 4) in vec4 colour;
layout(location = 5) flat in int material;
layout(location = 7) in float fog;
layout(location = 0) out vec4 result;

void main() {
  result = colour * vec4(texture_place.yz * 2.0 + same_uv, screen_uv);
  if (material != 3) result *= fog;
}
