#version 450
layout(location = 0) in vec4 kept;
layout(location = 2) in float one;
layout(location = 3) in float ahead;
layout(location = 4) in float behind;
layout(location = 0) out vec4 result;

void main() { result = vec4(kept.x, one, ahead, behind); }
