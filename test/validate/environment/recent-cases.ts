// The rules of recent extensions, and their meeting with older ones.
import { type Case, universal, vulkan } from "./case.js";

const HEAP = `+DescriptorHeapEXT; %heap = OpUntypedVariableKHR %untyped_UniformConstant UniformConstant
  OpDecorate %heap BuiltIn ResourceHeapEXT; %buf = OpTypeBufferEXT StorageBuffer`;
const LONG = "+LongVectorEXT; without CooperativeVectorNV";
const TILE = "image_TileImageDataEXT_Storage";
const SECOND_FUNCTION = "functions; %f = OpFunction %void None %action; %l = OpLabel; OpReturn; OpFunctionEnd";

/** `%n` brings in the constants that decorations name, which must come before their targets. */
export const heapLayoutCases: readonly Case[] = [
  vulkan(
    `${HEAP}; %n = OpSpecConstantComposite %uint4 %uint_0 %uint_2 %uint_8 %uint_16; %T = OpTypeStruct %float4 %buf
    OpMemberDecorateIdEXT %T 0 OffsetIdEXT %uint_0; OpMemberDecorateIdEXT %T 1 OffsetIdEXT %uint_16
    %c = OpUntypedAccessChainKHR %untyped_UniformConstant %T %heap %uint_1`,
    ["OffsetIdEXT %uint_16", "OffsetIdEXT %uint_8", "layout/overlap"],
    ["OffsetIdEXT %uint_0", "OffsetIdEXT %uint_2", "layout/offset"],
    ["%float4 %buf", "%array2_uint %buf", "layout/missing"],
    ["%float4 %buf", "%mat2x2 %buf", "layout/missing"],
    ["", "OpMemberDecorateIdEXT %T 0 OffsetIdEXT %uint_0", "decoration/repeated"],
    ["%float4 %buf", "%float4 %uint", "heap/decoration"],
  ),
  vulkan(
    `${HEAP}; %n = OpSpecConstantComposite %uint3 %uint_4 %uint_6 %uint_32; %S = OpTypeStruct %float4 %buf
    OpMemberDecorate %S 0 Offset 0; OpMemberDecorate %S 1 Offset 16; %T = OpTypeRuntimeArray %S
    OpDecorateId %T ArrayStrideIdEXT %uint_32; %c = OpUntypedAccessChainKHR %untyped_UniformConstant %T %heap %uint_1`,
    ["IdEXT %uint_32", "IdEXT %uint_4", "layout/stride"],
    ["IdEXT %uint_32", "IdEXT %uint_6", "layout/stride"],
  ),
  vulkan(
    `${HEAP}; %p = OpBufferPointerEXT %untyped_StorageBuffer %heap; OpDecorate %p NonWritable`,
    ["%untyped_StorageBuffer", "%untyped_Uniform", "decoration/target"],
    ["%untyped_UniformConstant UniformConstant", "%untyped_StorageBuffer StorageBuffer %block_uint", "11241"],
  ),
  vulkan(`${HEAP}; +UntypedPointersKHR`, [
    "OpUntypedVariableKHR %untyped_UniformConstant",
    "OpVariable %ptr_UniformConstant_image_2D",
    "resource/binding",
  ]),
  vulkan(
    `${HEAP}; +RayQueryKHR; OpStore %var_Function_array2_array2_uint %some_array2_array2_uint`,
    ["array2_uint", "array2_image_2D", "06924"],
    ["array2_array2_uint", "struct_sampler", "06924"],
    ["array2_array2_uint", "struct_accel", "06924"],
  ),
];

export const longVectorCases: readonly Case[] = [
  vulkan(
    `${LONG}; %V = OpTypeVectorIdEXT %float %uint_5; %p = OpCopyObject %ptr_StorageBuffer_block_V %var_StorageBuffer_block_V`,
    ["%uint_5", "%spec_uint", "12294"],
  ),
  universal(
    `${LONG}; %F = OpTypeVectorIdEXT %float %spec_uint; %I = OpTypeVectorIdEXT %int %spec_uint
    %B = OpTypeVectorIdEXT %bool %spec_uint; %a = OpConvertSToF %F %some_I; %b = OpBitcast %F %some_I
    %c = OpIsNan %B %a; %d = OpIAdd %I %some_I %some_I; %e = OpDot %float %a %b`,
    ["OpConvertSToF %F %some_I", "OpConvertSToF %F %some_int3", "conversion/type"],
    ["OpBitcast %F %some_I", "OpBitcast %F %some_int3", "conversion/type"],
    ["OpIsNan %B", "OpIsNan %bool3", "logic/type"],
    ["%a %b", "%a %some_float3", "arithmetic/type"],
    ["", "%x = OpImageSampleExplicitLod %float4 %some_sampled_2D %a Lod %float_0", "image/coordinate"],
  ),
  universal(
    `${LONG}; %a = OpIAdd %long3_int %some_long3_int %some_long3_uint; %b = OpCompositeExtract %int %a 2`,
    ["%some_long3_uint", "%some_uint3", "arithmetic/type"],
    ["", "%x = OpCompositeConstruct %int4 %a %b", "composite/type"],
    ["%a 2", "%a 3", "composite/index"],
  ),
  vulkan(
    `stage Fragment; ${LONG}; OpDecorate %var_Output_long3_float Location 0; OpDecorate %var_Output_float Location 0
    OpDecorate %var_Output_float Component 3`,
    ["Component 3", "Component 2", "location/overlap"],
  ),
];

export const extendedSetCases: readonly Case[] = [
  universal(
    `%set = OpExtInstImport "NonSemantic.Shader.DebugInfo.102"; %s = OpString "a"
    global %basic = OpExtInst %void %set DebugTypeBasic %s %uint_32 %uint_3 %uint_0 %uint_1
    global %newer = OpExtInst %void %set !250 %s`,
    [".102", ".99", "extended/version"],
    [".102", ".100a", "extended/version"],
    [".102", ".", "extended/version"],
    ["%uint_1", "%float_1", "debug/operand"],
    ["global %newer", "%newer", "debug/position"],
  ),
  universal(`%set = OpExtInstImport "Arm.ExperimentalMLOperations.1"; %x = OpExtInst %uint %set CALL 3 %uint_1`, [
    '.1"',
    '.2"',
    "extended/version",
  ]),
  universal(
    `%set = OpExtInstImport "NonSemantic.Unheard"; global %x = OpExtInst %void %set !0`,
    ["NonSemantic.Unheard", "Unheard", "extended/unknown-set"],
    ["Unheard", "ClspvReflection.99", "extended/version"],
    ["Unheard", "Graph.DebugInfo.1", "feature/extension"],
  ),
];

export const scatteredCases: readonly Case[] = [
  universal(`%c = OpFunctionCall %void %f; %r = OpAbsUSubINTEL %uint %uint_1 %uint_2; ${SECOND_FUNCTION}`, [
    "%uint %uint_1 %uint_2",
    "%void %c %c",
    "vendor/type",
  ]),
  universal(
    `stage Kernel; +GenericPointer; %p = OpConstantFunctionPointerINTEL %ptr_CodeSectionINTEL_action %f
    %u = OpConstantFunctionPointerINTEL %untyped_CodeSectionINTEL %f; %g = OpPtrCastToGeneric %ptr_Generic_action %p
    %back = OpGenericCastToPtr %ptr_CodeSectionINTEL_action %g; %c = OpFunctionPointerCallINTEL %void %back
    ${SECOND_FUNCTION}`,
    ["CodeSectionINTEL_action", "UniformConstant_action", "conversion/type"],
  ),
  universal(
    `stage Kernel; %t = OpAsmTargetINTEL "x"; %type = OpTypeFunction %uint %uint
    %a = OpAsmINTEL %uint %type %t "mov" "=r,r"; %c = OpAsmCallINTEL %uint %a %uint_1`,
    ["", "%p = OpTypePointer Function %type", "type/function-use"],
  ),
  universal(
    `+CooperativeMatrixKHR; +CooperativeMatrixConversionsEXT; %b = OpBitcast %coopC16x8_uint %some_coopC16x8_float
    %a = OpCooperativeMatrixConvertUseEXT %coopA16x8_int %b`,
    ["%coopA16x8_int", "%coopA16x8_uchar", "cooperative/type"],
    ["%some_coopC16x8_float", "%some_coopC16x8_half", "conversion/type"],
  ),
  universal(
    `+WorkgroupMemoryExplicitLayoutKHR; %v = OpUntypedVariableKHR %untyped_Workgroup Workgroup %block_uint`,
    ["%block_uint", "%uint", "variable/storage"],
    ["%block_uint", "%uint; unlisted %v", "variable/storage"],
  ),
  vulkan(`+StorageBuffer16BitAccess; OpCopyMemory %in_StorageBuffer_ushort %in_StorageBuffer_ushort`, [
    "",
    "without Int16",
    "narrow/storage-only",
  ]),
  universal(`stage TaskEXT; OpEntryPoint TaskEXT %f "f"; OpExecutionMode %f LocalSize 1 1 1; ${SECOND_FUNCTION}`, [
    "OpEntryPoint TaskEXT",
    "OpEntryPoint TaskNV",
    "entry-point/mixed-mesh",
  ]),
  universal(
    `+FloatControls2; OpExtension "SPV_KHR_float_controls2"; mode FPFastMathDefault %float %uint_0
    %a = OpFAdd %float %spec_float %float_1; OpDecorate %float_3 NoContraction`,
    ["", "OpDecorate %spec_float NoContraction", "float-controls/conflict"],
    ["", "OpDecorate %float FPFastMathMode Fast", "float-controls/conflict"],
    ["", "OpDecorate %a FPFastMathMode AllowTransform", "float-controls/flags"],
    ["Default %float", "Default %uint", "float-controls/type"],
  ),
  vulkan(
    `stage Fragment; +Geometry; OpDecorate %var_Input_int BuiltIn PrimitiveId; OpDecorate %var_Input_int Flat
    %x = OpLoad %int %var_Input_int`,
    ["+Geometry", "without Geometry; +RayTracingKHR", "04333"],
  ),
  universal(
    `+DotProductFloat16AccFloat32VALVE; %r = OpFDot2MixAcc32VALVE %float %some_half2 %null_half2 %float_1`,
    ["half2", "bfloat2", "feature/capability"],
    ["+DotProductFloat16AccFloat32VALVE", "+DotProductBFloat16AccVALVE", "feature/capability"],
    ["%some_half2", "%some_half4", "vendor/type"],
  ),
  vulkan(
    `stage Vertex; %inner = OpTypeStruct %float; %S = OpTypeStruct %inner; OpDecorate %S Block
    %v = OpVariable %ptr_Output_S Output; OpDecorate %v Location 0`,
    ["", "OpMemberDecorate %inner 0 Location 7", "04918"],
    ["OpDecorate %v Location 0", "OpMemberDecorate %S 0 Location 0; OpMemberDecorate %inner 0 Location 7", "04918"],
  ),
  vulkan(
    `stage Fragment; %w = OpVariable %ptr_TileImageEXT_${TILE} TileImageEXT; OpDecorate %w Location 1
    OpDecorate %var_TileImageEXT_array2_${TILE} Location 2`,
    ["Location 1", "Location 2", "08723"],
  ),
  universal(`stage Fragment; OpDecorate %var_TileImageEXT_array2_${TILE} Location 0`, [
    "array2",
    "runtime",
    "variable/storage",
  ]),
];
