// A geometry shader that passes its stream and a buffer to a helper.
struct Vertex { float4 position : SV_Position; float2 uv : TEXCOORD0; };
Buffer<float4> corners;
void emit(inout TriangleStream<Vertex> stream, Buffer<float4> from, Vertex v, int corner) {
  Buffer<float4> local = from;
  v.position += local[corner];
  stream.Append(v);
}
[maxvertexcount(4)]
void main(point Vertex centre[1], inout TriangleStream<Vertex> stream) {
  for (int i = 0; i < 4; i++) emit(stream, corners, centre[0], i);
  stream.RestartStrip();
}
