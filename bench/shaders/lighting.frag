#version 450
// Forward shading: a microfacet BRDF, three kinds of light, filtered shadows and fog.

const int MAX_LIGHTS = 8;
const float PI = 3.14159265;
const bool HAS_CLEARCOAT = false;

struct Light { vec4 position; vec4 direction; vec4 colour; mat4 toShadow; };
struct Surface { vec3 albedo; vec3 normal; vec3 view; float roughness; float metalness; };

layout(set = 0, binding = 0) uniform Scene { Light lights[MAX_LIGHTS]; vec4 eye; vec4 fog; int lightCount; } scene;
layout(set = 0, binding = 1) uniform sampler2DArrayShadow shadowMaps;
layout(set = 1, binding = 0) uniform sampler2D albedoMap;
layout(set = 1, binding = 1) uniform sampler2D normalMap;
layout(set = 1, binding = 2) uniform sampler2D materialMap;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec4 colour;

float saturate(float x) { return clamp(x, 0.0, 1.0); }

float distribution(float nDotH, float roughness) {
  float a = roughness * roughness;
  float d = nDotH * nDotH * (a * a - 1.0) + 1.0;
  return a * a / (PI * d * d);
}

float masking(float cosine, float roughness) {
  float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
  return cosine / (cosine * (1.0 - k) + k);
}

vec3 fresnel(float cosine, vec3 f0) { return f0 + (1.0 - f0) * pow(1.0 - cosine, 5.0); }

vec3 reflected(Surface s, vec3 toLight) {
  float nDotL = dot(s.normal, toLight);
  if (nDotL <= 0.0) return vec3(0.0);
  vec3 halfway = normalize(s.view + toLight);
  float nDotV = saturate(dot(s.normal, s.view));
  vec3 f = fresnel(saturate(dot(halfway, s.view)), mix(vec3(0.04), s.albedo, s.metalness));
  float d = distribution(saturate(dot(s.normal, halfway)), s.roughness);
  vec3 specular = f * d * masking(nDotV, s.roughness) * masking(nDotL, s.roughness) / (4.0 * nDotV * nDotL + 0.001);
  if (HAS_CLEARCOAT) specular += fresnel(nDotV, vec3(0.04)) * distribution(saturate(dot(s.normal, halfway)), 0.1);
  return ((1.0 - f) * (1.0 - s.metalness) * s.albedo / PI + specular) * nDotL;
}

float shadow(int index) {
  vec4 projected = scene.lights[index].toShadow * vec4(position, 1.0);
  vec3 at = projected.xyz / projected.w;
  if (at.z > 1.0) return 1.0;
  float lit = 0.0;
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) lit += texture(shadowMaps, vec4(at.xy + vec2(x, y) / 2048.0, index, at.z));
  }
  return lit / 9.0;
}

float attenuation(Light light, out vec3 toLight) {
  vec3 offset = light.position.xyz - position;
  toLight = normalize(offset);
  switch (int(light.position.w)) {
    case 0:
      toLight = -light.direction.xyz;
      return 1.0;
    case 1:
      return 1.0 / dot(offset, offset);
    default:
      return smoothstep(light.direction.w, 1.0, dot(-toLight, light.direction.xyz)) / dot(offset, offset);
  }
}

vec3 toneMapped(vec3 x) { return pow(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), vec3(1.0 / 2.2)); }

void main() {
  vec4 base = texture(albedoMap, uv);
  if (base.a < 0.1) discard;
  mat3 frame = mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
  vec3 material = texture(materialMap, uv).rgb;
  Surface s;
  s.albedo = base.rgb;
  s.normal = normalize(frame * (texture(normalMap, uv).xyz * 2.0 - 1.0));
  s.view = normalize(scene.eye.xyz - position);
  s.roughness = material.g;
  s.metalness = material.b;

  vec3 total = 0.03 * s.albedo * material.r;
  for (int i = 0; i < MAX_LIGHTS; i++) {
    if (i >= scene.lightCount) break;
    vec3 toLight;
    float strength = attenuation(scene.lights[i], toLight);
    if (strength < 0.001) continue;
    if (scene.lights[i].colour.w > 0.0) strength *= shadow(i);
    total += reflected(s, toLight) * scene.lights[i].colour.rgb * strength;
  }
  float haze = 1.0 - exp(-scene.fog.w * distance(scene.eye.xyz, position));
  colour = vec4(toneMapped(mix(total, scene.fog.rgb, saturate(haze))), base.a);
}
