#version 450
#extension GL_EXT_fragment_shader_barycentric : require
layout(constant_id = 0) const int COUNT = 2;
layout(location = 0) pervertexEXT in vec4 corner[];
layout(location = 1) flat in int pick;
layout(location = 2) in vec2 never_written;
layout(location = 3) in vec4 table[2];
layout(location = 8) in float sized[COUNT];
layout(location = 0) out vec4 result;

void main() { result = vec4(corner[pick].y + corner[2].w, table[pick].z, sized[0], never_written.y); }
