#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#pragma use_vulkan_memory_model
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Factors { float16_t factors[]; };
layout(binding = 1) coherent buffer Sums { uint done; float sums[]; };

void main() {
  coopmat<float16_t, gl_ScopeSubgroup, 16, 8, gl_MatrixUseA> a;
  coopmat<float16_t, gl_ScopeSubgroup, 8, 16, gl_MatrixUseB> b;
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> c;
  coopMatLoad(a, factors, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(b, factors, 128, 8, gl_CooperativeMatrixLayoutColumnMajor);
  coopMatLoad(c, sums, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  c = coopMatMulAdd(a, b, c);
  c[c.length() - 1] = 0.0;
  coopMatStore(c, sums, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  atomicStore(done, 1u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease | gl_SemanticsMakeAvailable);
}
