#version 450
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 kept;
layout(location = 1) out vec3 passed_on;
layout(location = 2) out float one;

void main() {
  gl_Position = a;
  kept = a * 2.0;
  passed_on = sqrt(abs(a.xyz));
  one = 1.0;
}
