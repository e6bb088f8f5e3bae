#version 460
#extension GL_QCOM_tile_shading : require
layout(shading_rate_xQCOM = 2, shading_rate_yQCOM = 2, shading_rate_zQCOM = 1) in;
layout(binding = 0, tile_attachmentQCOM, rgba32f) uniform image2D tile;

void main() {
  ivec2 at = ivec2(gl_TileOffsetQCOM + gl_TileDimensionQCOM.xy + gl_TileApronSizeQCOM);
  imageStore(tile, at, imageLoad(tile, at) * 2.0);
}
