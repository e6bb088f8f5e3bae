#version 460
layout(triangles, invocations = 2) in;
layout(points, max_vertices = 4) out;
layout(location = 0) in Vertex { vec4 colour; dvec2 place; } vertices[];
layout(location = 0, xfb_buffer = 0, xfb_offset = 0, stream = 0) out vec4 colour;

void main() {
  gl_Position = gl_in[gl_InvocationID].gl_Position + vec4(vertices[0].place, 0, 0);
  gl_Layer = gl_ViewportIndex = gl_PrimitiveID = gl_PrimitiveIDIn;
  colour = vertices[1].colour;
  EmitStreamVertex(0);
  EndStreamPrimitive(0);
}
