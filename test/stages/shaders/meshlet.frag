#version 450
#extension GL_EXT_mesh_shader : require
layout(location = 0) in vec4 colour;
layout(location = 2) perprimitiveEXT in vec3 face;
layout(location = 0) out vec4 result;

void main() { result = colour * face.z; }
