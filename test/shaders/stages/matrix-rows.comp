#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_QCOM_cooperative_matrix_conversion : require
layout(local_size_x = 64) in;

void main() {
  float16_t halves[32], row[16];
  uint words[8];
  extractSubArrayQCOM(halves, 16, row);
  bitcastQCOM(row, words);
  coopmat<float16_t, gl_ScopeSubgroup, 64, 16, gl_MatrixUseA> a;
  coopmat<float16_t, gl_ScopeSubgroup, 16, 64, gl_MatrixUseB> b;
  coopmat<float16_t, gl_ScopeSubgroup, 64, 32, gl_MatrixUseAccumulator> sum;
  vectorToCoopmatQCOM(row, a);
  vectorToCoopmatQCOM(words, b);
  coopmatToVectorQCOM(sum, halves);
}
