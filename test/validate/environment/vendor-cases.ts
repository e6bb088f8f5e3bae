import { type Case, universal, vulkan } from "./case.js";

const TYPE = "vendor/type";
const TEXTURE = "%var_UniformConstant_image_2D";
const SAMPLER = "%var_UniformConstant_sampler";
const COMBINED = `%i = OpLoad %image_2D ${TEXTURE}; %s = OpLoad %sampler ${SAMPLER}; %t = OpSampledImage %sampled_2D %i %s`;

export const vendorImageCases: readonly Case[] = [
  vulkan(
    `${COMBINED}; OpDecorate ${TEXTURE} WeightTextureQCOM
    %r = OpImageSampleWeightedQCOM %float4 %some_sampled_2D %null_float2 %t`,
    ["WeightTextureQCOM", "RelaxedPrecision", "image/processing"],
    ["", "%q = OpImageSampleExplicitLod %float4 %t %null_float2 Lod %float_0", "image/processing"],
    ["", "+ImageQuery; %q = OpImageQueryLevels %uint %i", "image/processing"],
    ["%null_float2", "%null_float3", TYPE],
    ["%some_sampled_2D", "%some_sampled_2D_MS", TYPE],
  ),
  vulkan(
    `${COMBINED}; OpDecorate ${TEXTURE} BlockMatchTextureQCOM; OpDecorate ${SAMPLER} BlockMatchSamplerQCOM
    %r = OpImageBlockMatchWindowSADQCOM %float4 %t %null_uint2 %t %null_uint2 %some_uint2`,
    ["BlockMatchSamplerQCOM", "RelaxedPrecision", "image/processing"],
    ["%some_uint2", "%some_float2", TYPE],
  ),
  vulkan(
    `+TextureSampleWeightedQCOM; %images = OpTypeArray %image_2D %uint_2; %p = OpTypePointer UniformConstant %images
    %v = OpVariable %p UniformConstant; OpDecorate %v Binding 7; OpDecorate %v DescriptorSet 0; +ImageQuery
    %e = OpAccessChain %ptr_UniformConstant_image_2D %v %uint_1; %i = OpLoad %image_2D %e; %q = OpImageQueryLevels %uint %i`,
    ["", "OpDecorate %v WeightTextureQCOM", "image/processing"],
    ["", "OpDecorate %e WeightTextureQCOM", "image/processing"],
  ),
  vulkan(
    `%s = OpTypeStruct %bool %uint2 %uint2 %uint2 %uint %uint
    %r = OpImageSampleFootprintNV %s %some_sampled_2D %null_float2 %uint_1 %true`,
    ["%bool %uint2", "%bool", TYPE],
    ["sampled_2D", "sampled_2D_Array", TYPE],
  ),
  vulkan(
    `%m = OpFragmentMaskFetchAMD %uint %some_image_2D_MS %null_int2
    %r = OpFragmentFetchAMD %float4 %some_image_2D_MS %null_int2 %m`,
    ["2D_MS", "2D", TYPE],
    ["%float4", "%float2", TYPE],
  ),
  vulkan(
    `stage Fragment; +TileShadingQCOM; %v = OpVariable %ptr_TileAttachmentQCOM_image_2D_Storage TileAttachmentQCOM
    OpDecorate %v Binding 0; OpDecorate %v DescriptorSet 0; %i = OpLoad %image_2D_Storage %v`,
    ["", "%q = OpImageQuerySize %uint2 %i", "10697"],
  ),
  vulkan(
    `stage Fragment; +TileShadingQCOM; %v = OpVariable %ptr_TileAttachmentQCOM_image_2D TileAttachmentQCOM
    OpDecorate %v Binding 0; OpDecorate %v DescriptorSet 0; OpDecorate %v NonWritable`,
    ["TileAttachmentQCOM", "UniformConstant", "decoration/target"],
  ),
  universal(
    "+ImageGatherLinearQCOM; %r = OpImageGatherQCOM %float4 %some_sampled_2D %some_float2 %int_2 %int_0 ConstOffset %null_int2",
    ["%int_0", "%int_1", "feature/capability"],
    ["%int_0", "%int_7", "image/gather-mode"],
    ["%null_int2", "%null_int3", "operand/type"],
    ["%float4", "%int4", "image/texel"],
  ),
];

function builtIn(stage: string, name: string, storage: string, type: string): string {
  return `stage ${stage}; %v = OpVariable %ptr_${storage}_${type} ${storage}; OpDecorate %v BuiltIn ${name}
    %r = OpLoad %${type} %v`;
}

const RAY = "%some_accel %uint_0 %uint_0 %uint_0 %uint_0 %uint_0 %null_float3 %float_0 %some_float3 %float_1";
const PAYLOADS = "%t = OpTypeNodePayloadArrayAMDX %struct_float";
const CONVERSION = "cooperative/conversion";

export const vendorShaderCases: readonly Case[] = [
  vulkan("stage Fragment; OpDecorate %var_Input_float4 PerVertexKHR; OpDecorate %var_Input_float4 BuiltIn FragCoord", [
    "BuiltIn FragCoord",
    "Location 0",
    "06778",
  ]),
  universal(
    `%r = OpCooperativeMatrixPerElementOpNV %coopC8x8_float %some_coopC8x8_float %f %int_1 %null_coopC8x8_float
    functions; %F = OpTypeFunction %float %uint %uint %float %int %float; %f = OpFunction %float None %F
    %row = OpFunctionParameter %uint; %column = OpFunctionParameter %uint; %e = OpFunctionParameter %float
    %n = OpFunctionParameter %int; %other = OpFunctionParameter %float; %l = OpLabel; OpReturnValue %e; OpFunctionEnd`,
    ["%int_1", "%uint_1", "cooperative/function"],
    [" %null_coopC8x8_float", "", "cooperative/function"],
  ),
  universal(
    `%r = OpCooperativeMatrixReduceNV %coopC8x8_float %some_coopC8x8_float Row %f
    functions; %F = OpTypeFunction %float %float %float; %f = OpFunction %float None %F
    %a = OpFunctionParameter %float; %b = OpFunctionParameter %float; %l = OpLabel; OpReturnValue %a; OpFunctionEnd`,
    ["Row", "!0", "cooperative/size"],
  ),
  universal(
    "+AtomicFloat16VectorNV; %r = OpImageTexelPointer %ptr_Image_half2 %var_UniformConstant_image_2D_Storage_Rg16f %null_int2 %int_0",
    ["Rg16f", "Rgba16f", "image/texel-pointer"],
  ),
  universal("stage Fragment; +MeshShadingEXT; OpDecorate %var_Input_float PerPrimitiveEXT", [
    "Input",
    "Output",
    "decoration/storage",
  ]),
  vulkan(
    `+VulkanMemoryModel; %t = OpTypeTensorARM %float %uint_1
    %r = OpTensorReadARM %float %some_t %null_array1_uint OutOfBoundsValueARM %float_1
    OpTensorWriteARM %some_t %null_array1_uint %r MakeElementAvailableARM|NonPrivateElementARM %uint_2`,
    ["%float_1", "%uint_1", "tensor/operands"],
    ["|NonPrivateElementARM", "", "tensor/operands"],
    ["Available", "Visible", "tensor/operands"],
    ["OutOfBoundsValueARM %float_1", "MakeElementAvailableARM|NonPrivateElementARM %uint_2", "tensor/operands"],
  ),
  vulkan(
    "%w = OpConstantComposite %uint3 %uint_4 %uint_1 %uint_1; OpDecorate %w BuiltIn WorkgroupSize; mode DerivativeGroupLinearKHR",
    ["%uint_4", "%uint_6", "10152"],
    ["Linear", "Quads", "10151"],
  ),
  universal(
    `%b = OpSubgroupBallotKHR %uint4 %true; %f = OpSubgroupFirstInvocationKHR %float %float_1
    %a = OpSubgroupAllKHR %bool %true; %p = OpGroupNonUniformPartitionEXT %uint4 %float_2`,
    ["KHR %uint4", "KHR %uint2", TYPE],
    ["%float_1", "%uint_1", TYPE],
    ["%bool %true", "%bool %uint_1", TYPE],
    ["%float_2", "%some_struct_float", TYPE],
  ),
  universal("%r = OpSubgroupShuffleINTEL %float %some_float %uint_1", ["float", "ptr_Private_float", "pointer/result"]),
  universal("%r = OpPoisonKHR %float; mode ArithmeticPoisonKHR", ["%float", "%ptr_Private_float", "pointer/result"]),
  universal(
    `stage MissKHR; OpTraceNV ${RAY} %int_0; OpExecuteCallableNV %uint_1 %int_0`,
    ["%some_float3", "%some_float2", TYPE],
    ["%uint_1", "%float_1", TYPE],
    ["MissKHR", "AnyHitKHR", "stage/not-allowed"],
  ),
  vulkan(`stage RayGenerationKHR; OpTraceRayMotionNV ${RAY} %float_2 %var_RayPayloadKHR_float; +RayTracingKHR`, [
    "%var_RayPayloadKHR",
    "%var_Private",
    TYPE,
  ]),
  vulkan("stage RayGenerationKHR; OpExecuteCallableKHR %uint_0 %var_CallableDataKHR_float", [
    "",
    "mode MaximallyReconvergesKHR",
    "09565",
  ]),
  universal("%r = OpFetchMicroTriangleVertexPositionNV %float3 %some_accel %int_0 %int_0 %int_0 %null_int2", [
    "%float3",
    "%float2",
    TYPE,
  ]),
  universal("stage MeshNV; OpWritePackedPrimitiveIndices4x8NV %uint_0 %uint_1", ["%uint_1", "%float_1", TYPE]),
  universal(
    `${PAYLOADS}; OpDecorate %t PayloadNodeSparseArrayAMDX; mode CoalescingAMDX
    %p = OpAllocateNodePayloadsAMDX %ptr_NodePayloadAMDX_t %uint_2 %uint_1 %uint_0
    %n = OpNodePayloadArrayLengthAMDX %uint %p; OpEnqueueNodePayloadsAMDX %p`,
    ["", "%z = OpConstantNull %t", "constant/type"],
    ["%uint_2", "%uint_3", TYPE],
    ["%uint %p", "%int %p", TYPE],
    ["EnqueueNodePayloadsAMDX %p", "EnqueueNodePayloadsAMDX %n", TYPE],
    ["Decorate %t", "Decorate %struct_float", "decoration/target"],
    ["", "mode MaxNumWorkgroupsAMDX %uint_1 %uint_1 %uint_1", "mode/choice"],
    ["", "stage Vertex", "mode/stage"],
  ),
  universal(
    `%w = OpBitCastArrayQCOM %array8_uint %some_array16_half
    %a = OpCompositeConstructCoopMatQCOM %coopA32x16_half %w; %s = OpExtractSubArrayQCOM %array4_uint %w %int_4
    %r = OpCompositeExtractCoopMatQCOM %array32_float %some_coopC8x32_float`,
    ["array16_half", "array8_half", CONVERSION],
    ["A32x16", "A32x32", CONVERSION],
    ["A32x16", "B32x16", CONVERSION],
    ["array4_uint", "array4_int", CONVERSION],
    ["array32_float", "array32_int", CONVERSION],
    ["array32_float", "array16_float", CONVERSION],
  ),
  universal(
    "+BFloat16CooperativeMatrixKHR; %b = OpTypeFloat 16 BFloat16KHR; %r = OpUndef %coopA8x8_b",
    ["+BFloat16CooperativeMatrixKHR", "+BFloat16TypeKHR", "feature/capability"],
    ["", "without VulkanMemoryModel", "feature/capability"],
  ),
  universal("%r = OpFConvert %half %float_1; OpDecorate %r SaturatedToLargestFloat8NormalConversionEXT", [
    "OpFConvert %half",
    "OpFNegate %float",
    "decoration/target",
  ]),
  vulkan("without LocalSize 2 2 1; mode TileShadingRateQCOM 2 4 3", ["2 4 3", "2 3 4", "mode/operand"]),
  vulkan(builtIn("GLCompute", "TileDimensionQCOM", "Input", "uint3"), ["uint3", "uint2", "10631"]),
  vulkan(
    builtIn("Fragment", "BaryCoordSmoothAMD", "Input", "float2"),
    ["float2", "float3", "04174"],
    ["Fragment", "Vertex", "04172"],
  ),
  vulkan(builtIn("TaskNV", "TaskCountNV", "Output", "uint"), ["Output", "Input", "04385"]),
  vulkan(builtIn("MeshNV", "LayerPerViewNV", "Output", "array2_array4_int"), ["_int", "_float", "04280"]),
  vulkan(builtIn("AnyHitKHR", "HitLSSRadiiNV", "Input", "array2_float"), ["array2", "array3", "10530"]),
  universal('OpExtension "SPV_KHR_opacity_micromap"; mode OpacityMicromapIdKHR %true', [
    "%true",
    "%uint_1",
    "mode/operand",
  ]),
  universal(
    'OpExtension "SPV_KHR_opacity_micromap"; OpExecutionModeId %main OpacityMicromapIdKHR %true; +RayQueryKHR',
    ["ModeId", "Mode", "mode/form"],
  ),
  universal("%r = OpFNegate %float %some_float; OpDecorate %r IntrinsicSAMSUNG 1"),
];

const HEAP = `+DescriptorHeapEXT; %h = OpUntypedVariableKHR %untyped_UniformConstant UniformConstant
  OpDecorate %h BuiltIn ResourceHeapEXT; %b = OpTypeBufferEXT Uniform; %n = OpConstantSizeOfEXT %uint %b
  %a = OpTypeRuntimeArray %b; OpDecorateId %a ArrayStrideIdEXT %n
  %e = OpUntypedAccessChainKHR %untyped_UniformConstant %a %h %uint_0`;

export const heapCases: readonly Case[] = [
  vulkan(
    `${HEAP}; %p = OpBufferPointerEXT %ptr_Uniform_block_float %e; %i = OpLoad %image_2D %e`,
    ["EXT Uniform;", "EXT Private;", "heap/type"],
    ["%uint %b", "%uint %uint", "heap/type"],
    ["ptr_Uniform", "ptr_Private", "heap/type"],
    ["ResourceHeap", "SamplerHeap", "heap/origin"],
    ["%image_2D", "%sampler", "11336"],
    ["SizeOfEXT %uint", "SizeOfEXT %ulong", "heap/decoration"],
    ["Array %b", "Array %uint", "heap/decoration"],
    ["OpDecorateId %a ArrayStrideIdEXT %n", "", "layout/missing"],
    ["block_float", "struct_float", "layout/missing"],
  ),
  vulkan(
    `${HEAP}; %s = OpTypeStruct %b; OpMemberDecorateIdEXT %s 0 OffsetIdEXT %n`,
    ["Struct %b", "Struct %uint", "heap/decoration"],
    ["", "OpMemberDecorate %s 0 Offset 0", "decoration/conflict"],
    ["", "OpDecorate %h Location 0", "decoration/target"],
    ["OffsetIdEXT", "AlignmentId", "decoration/form"],
    ["OffsetIdEXT %n", "OffsetIdEXT %late; %late = OpConstant %uint 64", "decoration/order"],
  ),
  vulkan(
    `${HEAP}; %t = OpUntypedImageTexelPointerEXT %untyped_Image %image_2D_Storage_R32f %e %null_int2 %int_0`,
    ["R32f", "Rgba32f", "11416"],
    ["%null_int2", "%null_int", "image/texel-pointer"],
    ["%int_0", "%int_1", "image/texel-pointer"],
    ["%untyped_Image", "%untyped_Uniform", "heap/type"],
  ),
  vulkan("+DescriptorHeapEXT; %t = OpTypeUntypedPointerKHR UniformConstant", [
    "+DescriptorHeapEXT",
    "",
    "memory/storage-class",
  ]),
];
