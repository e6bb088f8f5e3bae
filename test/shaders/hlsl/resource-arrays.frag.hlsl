// An array of arrays of textures, and a copy of an array that is indexed at run time.
Texture2D grid[2][3];
Texture2D layers[4];
SamplerState filter;
cbuffer Choice { int row; int column; };

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D copy[4] = layers;
  Texture2D cell = grid[row][column];
  Texture2D corner = grid[1][2];
  return cell.Sample(filter, uv) + corner.Sample(filter, uv) + copy[row].Sample(filter, uv);
}
