#version 460
#extension GL_NV_viewport_array2 : require
#extension GL_NV_stereo_view_rendering : require
#extension GL_NVX_multiview_per_view_attributes : require
layout(location = 0) in dvec3 position;
layout(location = 0, xfb_buffer = 1, xfb_offset = 0, xfb_stride = 48) out vec4 tint;
layout(location = 1, xfb_buffer = 1, xfb_offset = 16) out Captured { dvec2 wide; float narrow[2]; } captured;
layout(viewport_relative) out highp int gl_Layer;

void main() {
  gl_Position = gl_SecondaryPositionNV = gl_PositionPerViewNV[0] = tint = vec4(position, 1);
  gl_ViewportMask[0] = gl_SecondaryViewportMaskNV[0] = gl_ViewportMaskPerViewNV[0] = gl_Layer = 1;
  captured.wide = position.xy;
}
