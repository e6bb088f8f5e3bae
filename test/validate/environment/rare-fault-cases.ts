// Faults that compilers hardly ever make.
import { type Case, universal, vulkan } from "./case.js";

const SECOND_FUNCTION = "functions; %f = OpFunction %void None %action; %l = OpLabel; OpReturn; OpFunctionEnd";
const BUILT_INS = `stage Vertex; %S = OpTypeStruct %float4; OpDecorate %S Block; OpMemberDecorate %S 0 BuiltIn Position
  %v = OpVariable %ptr_Output_S Output`;

export const rareFaultCases: readonly Case[] = [
  vulkan(
    BUILT_INS,
    ["BuiltIn Position", "BuiltIn SubgroupEqMask", "built-in/member"],
    ["", "%outer = OpTypeStruct %S", "built-in/nested"],
    ["", "OpDecorate %var_Input_int BuiltIn VertexId", "built-in/vulkan"],
    ["", "OpDecorate %S GLSLShared", "decoration/vulkan"],
    ["", "OpDecorate %var_Output_float Location 0; OpDecorate %var_Output_float Index 0", "interface/index"],
    ["", "OpDecorate %var_Output_sampler Location 0", "location/type"],
    ["", "%x = OpReadClockKHR %ulong %uint_2", "scope/clock"],
    ["", "%u = OpUntypedVariableKHR %untyped_StorageBuffer StorageBuffer", "variable/data-type"],
    ["", "%x = OpLoad %float %in_PushConstant_float; %y = OpLoad %int %in_PushConstant_int", "interface/several"],
  ),
  universal(
    `%v = OpVariable %ptr_Private_uint Private; %n = OpIAdd %uint %uint_1 %uint_1; ${SECOND_FUNCTION}`,
    ["%n =", 'OpEntryPoint Vertex %f "f" %v %v; %n =', "interface/duplicate"],
    ["%n =", 'OpEntryPoint Vertex %f "f" %uint_1; %n =', "interface/not-global"],
    ["%n =", "OpExecutionMode %f LocalSize 1 1 1; %n =", "mode/target"],
    ["%n =", '+Linkage; OpDecorate %main LinkageAttributes "main" Export; %n =', "entry-point/linkage"],
    ["%n =", "%x = OpLoad %uint %some_ptr_Private_uint; %n =", "pointer/undefined"],
    ["%n =", "%x = OpPtrEqual %bool %v %var_Private_int; %n =", "pointer/comparison"],
    ["%n =", "+Addresses; %x = OpConvertPtrToU %uint %v; %n =", "conversion/address"],
    ["%n =", "%x = OpSpecConstantOp %uint BitCount %uint_1; %n =", "constant/operation"],
    [
      "%n =",
      "+CooperativeMatrixKHR; %x = OpVariable %ptr_Workgroup_coopA8x8_int Workgroup; %n =",
      "variable/cooperative",
    ],
    ["%n =", "OpTypeForwardPointer %ptr_Private_uint Private; +Addresses; %n =", "type/forward-pointer"],
    ["", "+Linkage; %g = OpFunction %void None %action; OpFunctionEnd", "layout/declaration"],
  ),
  {
    ...universal(
      `%v = OpVariable %ptr_Private_uint Private; OpEntryPoint Vertex %f "f"; ${SECOND_FUNCTION}`,
      ['"f"', '"f" %v', "interface/storage"],
      [
        "%f = OpFunction %void None %action",
        "%t = OpTypeFunction %int; %f = OpFunction %int None %t",
        "entry-point/signature",
      ],
    ),
    options: { targetEnv: "spv1.3" },
  },
  universal(
    `+VariablePointers; OpDecorate %ptr_StorageBuffer_block_uint ArrayStride 16
    %c = OpPtrAccessChain %ptr_StorageBuffer_uint %var_StorageBuffer_block_uint %null_uint %uint_0
    %u = OpUntypedAccessChainKHR %untyped_StorageBuffer %uint %c
    %r = OpRawAccessChainNV %ptr_StorageBuffer_uint %c %uint_4 %uint_1 %uint_1 RobustnessPerElementNV`,
    ["%null_uint", "%uint_1", "chain/element"],
    ["%untyped_StorageBuffer %uint", "%untyped_StorageBuffer %ptr_Private_uint", "chain/base-type"],
    ["%uint_4", "%uint_0", "chain/robustness"],
  ),
  universal(
    `%glsl = OpExtInstImport "GLSL.std.450"; %x = OpExtInst %float %glsl FMix %float_1 %float_1 %float_1
    %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"; global %none = OpExtInst %void %debug DebugInfoNone`,
    ["FMix", "IMix", "glsl/reserved"],
    ["%x = OpExtInst", "%x = OpExtInstWithForwardRefsKHR", "extended/forward"],
    ["%void %debug", "%uint %debug", "debug/type"],
    ["DebugInfoNone", "DebugTypeVectorIdEXT %uint_1 %uint_1", "debug/version"],
  ),
  universal(
    `stage Fragment; %r = OpGroupNonUniformRotateKHR %uint %uint_3 %uint_1 %uint_1 %uint_4
    %s = OpImageSparseSampleImplicitLod %sparse_float4 %some_sampled_2D %null_float3
    %t = OpTypeTensorARM %float %uint_2; %q = OpTensorQuerySizeARM %uint %some_t %null_uint`,
    ["%uint_4", "%uint_5", "group/cluster"],
    ["SampleImplicitLod", "SampleProjImplicitLod", "image/reserved"],
    ["%null_uint", "%uint_2", "tensor/dimension"],
  ),
  universal(
    `stage Kernel; %e = OpGroupAsyncCopy %event %uint_2 %some_ptr_Workgroup_uint %some_ptr_CrossWorkgroup_uint %ulong_1 %ulong_1 %some_event`,
    ["CrossWorkgroup_uint", "Workgroup_uint", "group/copy"],
  ),
];
