#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 kept_in[];
layout(location = 1) in vec3 passed_on_in[];
layout(location = 2) in float one_in[];
layout(location = 0) out vec4 kept;
layout(location = 1) out vec3 passed_on;
layout(location = 2) out float one;
layout(location = 3) out float ahead;
layout(location = 4) out float behind;

void main() {
  float p = kept_in[0].y, q = kept_in[1].y;
  for (int i = 0; i < 3; i++) {
    gl_Position = gl_in[i].gl_Position;
    kept = kept_in[i];
    passed_on = passed_on_in[i];
    one = one_in[i];
    // Both get p and then q, but a vertex is emitted in between.
    ahead = behind = p;
    ahead = q;
    EmitVertex();
    behind = q;
  }
}
