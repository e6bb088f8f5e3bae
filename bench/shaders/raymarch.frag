#version 450
// Sphere tracing of a distance field that is called from many places, so inlining multiplies it.

layout(push_constant) uniform Frame { vec2 resolution; float time; } frame;
layout(location = 0) out vec4 colour;

float hash(vec3 p) { return fract(sin(dot(p, vec3(17.1, 113.5, 57.3))) * 4375.85); }

float noise(vec3 p) {
  vec3 cell = floor(p);
  vec3 t = smoothstep(0.0, 1.0, fract(p));
  float below = mix(hash(cell), hash(cell + vec3(1, 0, 0)), t.x);
  float above = mix(hash(cell + vec3(0, 0, 1)), hash(cell + vec3(1, 0, 1)), t.x);
  return mix(below, above, t.z);
}

float box(vec3 p, vec3 size) {
  vec3 q = abs(p) - size;
  return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
}

float blend(float a, float b, float k) {
  float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
  return mix(b, a, h) - k * h * (1.0 - h);
}

float field(vec3 p) {
  float ground = p.y + 1.0 + 0.2 * noise(p);
  if (dot(p, p) > 36.0) return min(ground, length(p) - 3.0);
  float ball = length(p - vec3(sin(frame.time), 0.0, 0.0)) - 0.7;
  return min(ground, blend(ball, box(p, vec3(0.5)), 0.3));
}

vec3 normalAt(vec3 p) {
  const vec2 e = vec2(0.001, 0.0);
  return normalize(vec3(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
}

bool trace(vec3 origin, vec3 direction, out float travelled) {
  travelled = 0.01;
  for (int i = 0; i < 96; i++) {
    float gap = field(origin + travelled * direction);
    if (gap < 0.0005 * travelled) return true;
    travelled += gap;
    if (travelled > 40.0) break;
  }
  return false;
}

float occlusion(vec3 p, vec3 n) {
  float hidden = 0.0;
  for (int i = 1; i <= 3; i++) hidden += (0.1 * float(i) - field(p + 0.1 * float(i) * n)) / float(i);
  return clamp(1.0 - hidden, 0.0, 1.0);
}

void main() {
  vec2 screen = (2.0 * gl_FragCoord.xy - frame.resolution) / frame.resolution.y;
  vec3 origin = vec3(0.0, 0.5, 4.0);
  vec3 direction = normalize(vec3(screen, -1.8));
  vec3 sun = normalize(vec3(0.6, 0.7, 0.4));
  vec3 result = mix(vec3(0.8, 0.9, 1.0), vec3(0.3, 0.5, 0.9), direction.y);
  float travelled, ignored;
  if (trace(origin, direction, travelled)) {
    vec3 p = origin + travelled * direction;
    vec3 n = normalAt(p);
    float light = trace(p + 0.01 * n, sun, ignored) ? 0.0 : max(dot(n, sun), 0.0);
    result = mix(vec3(0.9, 0.7, 0.5) * (light + 0.2 * occlusion(p, n)), result, travelled / 40.0);
  }
  colour = vec4(sqrt(result), 1.0);
}
