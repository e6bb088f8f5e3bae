import { type Case, universal, vulkan, withOptions } from "./case.js";

const CALLEE = `functions; %F = OpTypeFunction %void %ptr_Private_float; %f = OpFunction %void None %F
  %a = OpFunctionParameter %ptr_Private_float; %l = OpLabel; OpReturn; OpFunctionEnd`;
const ELEMENT = "%e = OpAccessChain %ptr_Private_float %var_Private_array2_float %uint_1";
const TWIN = "%twin = OpTypeStruct %float; OpStore %var_Private_struct_float %some_twin";
const UNTYPED = "%p = OpUntypedAccessChainKHR %untyped_StorageBuffer %block_words %var_StorageBuffer_block_words";

export const memoryCases: readonly Case[] = [
  withOptions(
    { uniformBufferStandardLayout: true },
    vulkan("%r = OpAccessChain %ptr_Uniform_uint %var_Uniform_block_words %uint_0 %uint_1", [
      "",
      "%n = OpArrayLength %uint %var_Uniform_block_words 0",
      "11805",
    ]),
  ),
  universal(
    "%v = OpVariable %ptr_Private_float Private %float_1",
    ["float Private", "float Workgroup", "variable/storage"],
    ["%float_1", "%uint_1", "variable/initializer"],
    ["%float_1", "%some_float", "variable/initializer"],
    ["Private", "Input", "variable/initializer"],
  ),
  universal("%v = OpVariable %ptr_Private_bool Private", ["Private", "Output", "variable/boolean"]),
  vulkan("%v = OpVariable %ptr_Workgroup_float Workgroup %null_float", ["%null_float", "%float_1", "04734"]),
  vulkan("%r = OpLoad %sampler %var_UniformConstant_sampler", ["sampler", "float", "04655"]),
  universal(
    "%r = OpLoad %float %var_Private_float Aligned 4; OpStore %var_Function_float %r",
    ["%float %var", "%uint %var", "memory/load-type"],
    ["Function_float", "Function_uint", "memory/store-type"],
    ["Function", "Input", "memory/read-only"],
    ["Aligned 4", "Aligned 6", "memory/alignment"],
    ["%var_Private_float", "%float_1", "operand/type"],
  ),
  vulkan("OpStore %in_StorageBuffer_uint %uint_1", ["StorageBuffer", "Uniform", "06925"]),
  vulkan(
    "%r = OpLoad %ulong %address_ulong Aligned 8",
    [" Aligned 8", "", "04708"],
    ["Aligned 8", "Aligned 4", "06314"],
  ),
  universal(
    "+VulkanMemoryModel; %r = OpLoad %uint %in_StorageBuffer_uint MakePointerVisible|NonPrivatePointer %uint_2",
    ["|NonPrivatePointer", "", "memory/operands"],
    ["Visible", "Available", "memory/operands"],
    ["%uint_2", "%uint_1", "scope/memory"],
    ["%in_StorageBuffer", "%var_Private", "memory/operands"],
  ),
  universal("OpCopyMemory %var_Private_float %var_Function_float", [
    "Function_float",
    "Function_int",
    "memory/copy-type",
  ]),
  universal(
    `${UNTYPED}; OpCopyMemorySized %p %p %uint_8`,
    ["%uint_8", "%uint_0", "memory/copy-size"],
    ["%uint_8", "%uint_6", "memory/copy-size"],
  ),
  universal(
    "%r = OpAccessChain %ptr_Private_float %var_Private_struct_float4 %uint_0 %int_3",
    ["%uint_0", "%uint_1", "chain/index"],
    ["%uint_0", "%some_uint", "chain/index"],
    ["%int_3", "%int_-1", "chain/index"],
    ["%int_3", "%int_3 %int_3", "chain/index"],
    [" %int_3", "", "chain/result"],
    ["%ptr_Private", "%ptr_Function", "chain/storage"],
  ),
  vulkan(
    "%r = OpArrayLength %uint %var_StorageBuffer_block_words 0",
    [" 0", " 1", "chain/length"],
    ["%uint", "%int", "result/type"],
  ),
  universal(
    `+VariablePointers; OpDecorate %ptr_StorageBuffer_uint ArrayStride 4
    %r = OpPtrAccessChain %ptr_StorageBuffer_uint %in_StorageBuffer_uint %uint_1`,
    ["OpDecorate %ptr_StorageBuffer_uint ArrayStride 4", "", "chain/stride"],
  ),
  universal(
    "+VariablePointers; %r = OpSelect %ptr_Workgroup_float %true %var_Workgroup_float %var_Workgroup_float",
    ["VariablePointers", "VariablePointersStorageBuffer", "pointer/variable"],
    ["Workgroup", "Private", "pointer/variable"],
    ["float", "mat2x2", "pointer/variable"],
  ),
  universal("+VariablePointers; %r = OpCopyObject %ptr_Private_ptr_Workgroup_int %var_Private_ptr_Workgroup_int", [
    "+VariablePointers",
    "",
    "pointer/in-variable",
  ]),
  universal(`${ELEMENT}; %r = OpFunctionCall %void %f %var_Private_float; ${CALLEE}`, [
    "%f %var_Private_float",
    "%f %e",
    "pointer/argument",
  ]),
  withOptions({ beforeHlslLegalization: true }, universal(`${ELEMENT}; %r = OpFunctionCall %void %f %e; ${CALLEE}`)),
  withOptions({ relaxLogicalPointer: true }, universal("OpStore %var_Function_ptr_Private_int %var_Private_int")),
  withOptions(
    { relaxStructStore: true },
    universal(TWIN, ["OpTypeStruct %float", "OpTypeStruct %float %float", "memory/store-type"]),
  ),
  withOptions(
    { beforeHlslLegalization: true },
    universal(
      `%A = OpTypeStruct %uint; %B = OpTypeStruct %uint; OpMemberDecorate %A 0 RelaxedPrecision
      %r = OpFunctionCall %void %f %var_Private_A; functions; %F = OpTypeFunction %void %ptr_Function_B
      %f = OpFunction %void None %F; %p = OpFunctionParameter %ptr_Function_B; %l = OpLabel; OpReturn; OpFunctionEnd`,
      ["%B = OpTypeStruct %uint", "%B = OpTypeStruct %int", "call/arguments"],
      ["Decorate %A", "Decorate %B", "call/arguments"],
    ),
  ),
];

export const imageCases: readonly Case[] = [
  vulkan("%r = OpImageRead %uint4 %some_image_2D_uint_Storage_R32i %null_int2 SignExtend", [
    " SignExtend",
    "",
    "04965",
  ]),
  vulkan(
    "%i = OpTypeImage %float 2D 0 0 0 2 Rgba8",
    ["%float", "%half", "04656"],
    ["0 2 R", "0 0 R", "04657"],
    ["Rgba8", "Rgba8i", "04965"],
    ["", "%s = OpTypeSampledImage %i", "06671"],
  ),
  vulkan(
    "stage Fragment; %r = OpImageSampleImplicitLod %float4 %some_sampled_2D %some_float2 ConstOffset %null_int2",
    ["%float4", "%float3", "image/texel"],
    ["%float4", "%int4", "image/texel"],
    ["2D", "2D_Array", "image/coordinate"],
    ["%null_int2", "%some_int2", "operand/type"],
    ["ConstOffset", "Offset", "10213"],
    ["ConstOffset %null_int2", "Lod %float_1", "image/operands"],
    ["Fragment", "Vertex", "stage/not-allowed"],
    ["Fragment", "GLCompute", "stage/needs-mode"],
  ),
  universal(
    "stage GLCompute; +ComputeDerivativeGroupQuadsKHR; %r = OpDPdx %float %float_1",
    ["GLCompute", "Vertex", "stage/not-allowed"],
    ["", 'OpExtension "SPV_KHR_compute_shader_derivatives"', "stage/needs-mode"],
  ),
  withOptions(
    { allowOffsetTextureOperand: true },
    vulkan("%r = OpImageFetch %float4 %some_image_2D %some_int2 Offset %some_int2"),
  ),
  universal(
    "%r = OpImageFetch %float4 %some_image_2D_MS %some_int2 Sample %int_0",
    [" Sample %int_0", "", "image/operands"],
    ["2D_MS", "Cube", "image/kind"],
  ),
  vulkan(
    "%r = OpImageGather %float4 %some_sampled_2D %some_float2 %int_1",
    ["%int_1", "%some_int", "04664"],
    ["2D", "3D", "image/kind"],
  ),
  vulkan(
    "%r = OpImageRead %float4 %some_image_2D_Storage_Rgba8 %some_int2",
    ["%float4", "%float", "04780"],
    ["_Rgba8", "", "image/kind"],
  ),
  vulkan("stage Fragment; %r = OpImageRead %float4 %some_image_SubpassData_Storage %null_int2", [
    "%null",
    "%some",
    "04660",
  ]),
  universal(
    "%r = OpImageQuerySizeLod %int3 %some_image_2D_Array %int_0",
    ["%int3", "%int2", "result/type"],
    ["Array", "MS", "image/kind"],
  ),
  universal(
    "%s = OpSampledImage %sampled_2D %some_image_2D_Depth %some_sampler; %r = OpImage %image_2D %s",
    ["2D_Depth", "3D", "image/kind"],
    ["%r =", "OpBranch %next; %next = OpLabel; %r =", "image/sampled-image-use"],
  ),
  vulkan(
    "%r = OpImageTexelPointer %ptr_Image_uint %var_UniformConstant_image_2D_uint_Storage_R32ui %some_int2 %int_0",
    ["R32ui", "Rgba8ui", "04658"],
    ["%int_0", "%int_1", "image/texel-pointer"],
  ),
];

export const synchronizationCases: readonly Case[] = [
  vulkan(
    "%r = OpAtomicIAdd %uint %var_Workgroup_uint %uint_2 %uint_264 %uint_7",
    ["Workgroup_uint", "Workgroup_int", "atomic/pointee"],
    ["Workgroup", "Private", "04686"],
    ["%uint_7", "%int_7", "operand/type"],
    ["%uint_2 ", "%some_uint ", "scope/not-constant"],
    ["%uint_2 ", "%uint_9 ", "scope/unknown"],
    ["%uint_2 ", "%uint_0 ", "04638"],
    ["%uint_2 ", "%uint_4 ", "04641"],
    ["264", "262", "10865"],
    ["264", "272", "10866"],
    ["264", "8", "10870"],
    ["264", "256", "10871"],
    ["", "stage Fragment", "04645"],
  ),
  universal(
    "+Int64Atomics; %r = OpAtomicLoad %ulong %var_Workgroup_ulong %uint_2 %uint_0",
    ["+Int64Atomics", "", "atomic/capability"],
    ["%uint_0", "%uint_4", "semantics/mask"],
  ),
  vulkan(
    "%r = OpAtomicCompareExchange %uint %in_StorageBuffer_uint %uint_1 %uint_72 %uint_66 %uint_1 %uint_1",
    ["66", "68", "10875"],
    ["72", "0", "10876"],
    ["66", "258", "10877"],
  ),
  vulkan("OpControlBarrier %uint_2 %uint_1 %uint_0", ["%uint_2", "%uint_1", "04636"], ["", "stage Fragment", "04682"]),
  vulkan(
    "%r = OpGroupNonUniformIAdd %int %uint_3 ClusteredReduce %int_1 %uint_4",
    ["%uint_3", "%uint_2", "04642"],
    [" %uint_4", "", "group/operation"],
    ["%uint_4", "%some_uint", "operand/type"],
    ["IAdd", "FAdd", "result/type"],
  ),
  withOptions(
    { targetEnv: "spv1.3" },
    universal("%r = OpGroupNonUniformBroadcast %int %uint_3 %int_1 %uint_0", [
      "%uint_0",
      "%some_uint",
      "group/not-constant",
    ]),
  ),
];

export const extensionCases: readonly Case[] = [
  vulkan(
    `stage RayGenerationKHR; +RayTracingKHR; OpTraceRayKHR %some_accel %uint_0 %uint_0 %uint_0 %uint_0 %uint_0 %some_float3 %float_0 %some_float3 %float_1 %var_RayPayloadKHR_float4`,
    ["%float_1", "%uint_1", "operand/type"],
    ["RayPayloadKHR", "Private", "operand/type"],
    ["RayGenerationKHR", "AnyHitKHR", "stage/not-allowed"],
  ),
  vulkan("stage IntersectionKHR; +RayTracingKHR; OpStore %var_HitAttributeKHR_float %float_1", [
    "IntersectionKHR",
    "ClosestHitKHR",
    "04703",
  ]),
  vulkan(
    "%r = OpRayQueryGetIntersectionBarycentricsKHR %float2 %var_Private_rayQuery %uint_1",
    ["%float2", "%float3", "result/type"],
    ["%uint_1", "%some_uint", "operand/type"],
  ),
  vulkan(
    "stage RayGenerationKHR; +RayTracingKHR; OpReorderThreadWithHitObjectNV %var_Private_hitObjectNV %uint_1 %uint_4",
    [" %uint_4", "", "ray/hint"],
    ["RayGenerationKHR", "MissKHR", "stage/not-allowed"],
  ),
  vulkan(
    "stage MeshEXT; OpSetMeshOutputsEXT %uint_3 %uint_4",
    ["%uint_4", "%uint_5", "mesh/output-count"],
    ["MeshEXT", "TaskEXT", "stage/not-allowed"],
    ["", "OpDecorate %var_Output_float Location 0", "mesh/output"],
  ),
  vulkan(
    "%r = OpCooperativeMatrixMulAddKHR %coopC16x16_float %some_coopA16x8_float %some_coopB8x16_float %some_coopC16x16_float",
    ["B8x16", "B4x16", "cooperative/size"],
    ["B8x16", "A8x16", "cooperative/use"],
  ),
  vulkan(
    "%r = OpCooperativeMatrixLoadKHR %coopA16x8_float %var_Workgroup_float %uint_0 %uint_16",
    ["Workgroup", "Private", "08973"],
    [" %uint_16", "", "cooperative/stride"],
  ),
  universal(
    "%r = OpCooperativeVectorMatrixMulNV %long8_float %some_long4_float %uint_1 %in_StorageBuffer_words %uint_0 %uint_1 %uint_8 %uint_4 %uint_0 %true",
    ["long8", "long6", "cooperative/size"],
    ["long4", "long6", "cooperative/size"],
  ),
  universal("%V = OpTypeTensorViewNV %uint_2 %true %uint_1 %uint_0", ["%uint_0", "%uint_1", "tensor/type"]),
  universal(
    "%T = OpTypeTensorARM %float %uint_2; %r = OpTensorReadARM %float %some_T %some_array2_uint",
    ["array2", "array3", "operand/type"],
    ["ARM %float %some", "ARM %int %some", "tensor/element"],
  ),
  vulkan("stage Fragment; mode PixelInterlockOrderedEXT; OpBeginInvocationInterlockEXT", [
    "mode PixelInterlockOrderedEXT",
    "",
    "stage/needs-mode",
  ]),
  universal(
    "OpExecutionModeId %main FPFastMathDefault %float %uint_1; %r = OpFAdd %float %float_1 %float_1",
    ["%uint_1", "%uint_16", "float-controls/flags"],
    ["Default %float", "Default %uint", "float-controls/type"],
    ["", "OpDecorate %r NoContraction", "float-controls/conflict"],
  ),
];
