import { type Case, universal, vulkan } from "./case.js";

const TRANSPOSED = "OpDecorate %r CooperativeMatrixTransposeEXT";

/** A function that decodes a block of a tensor. */
function decoder(name: string, result: string, scalar: string): string {
  const [pointer, coordinate] = [`%ptr_PhysicalStorageBuffer_${scalar}`, `%array2_${scalar}`];
  return `%${name}Type = OpTypeFunction %${result} ${pointer} ${coordinate} ${coordinate}
    %${name} = OpFunction %${result} None %${name}Type; %${name}Data = OpFunctionParameter ${pointer}
    %${name}Block = OpFunctionParameter ${coordinate}; %${name}Place = OpFunctionParameter ${coordinate}
    %${name}Body = OpLabel; OpReturnValue %null_${result}; OpFunctionEnd`;
}

/** Microscaling floats, and the extensions of cooperative matrices. */
export const machineLearningCases: readonly Case[] = [
  universal(
    `+Float4EXT; %f = OpTypeFloat 4 Float4E2M1EXT; %x = OpLoad %f %var_Private_f
    %s = OpSelect %f %true %x %null_f; %r = OpFConvert %float %s`,
    ["4 Float4", "6 Float4", "type/width"],
    ["Private", "Workgroup", "microscaling/storage"],
    ["OpFConvert %float", "OpGroupNonUniformBroadcastFirst %f %uint_3", "microscaling/use"],
    ["OpFConvert %float", "OpSubgroupFirstInvocationKHR %f", "microscaling/use"],
    ["OpFConvert %float", "OpFNegate %f", "arithmetic/type"],
  ),
  vulkan(
    `+MXInt8EXT; %f = OpTypeFloat 8 MXInt8EXT; %x = OpLoad %f %in_StorageBuffer_f
    %r = OpCooperativeMatrixMulAddKHR %coopC8x8_float %some_coopA8x8_f %some_coopB8x8_f %some_coopC8x8_float`,
    ["8 MX", "6 MX", "type/width"],
  ),
  universal(
    "%r = OpBitcastExtractEXT %uchar %some_float %uint_1",
    ["%uchar", "%uint", "conversion/type"],
    ["%uchar", "%uchar2", "conversion/type"],
    ["%uint_1", "%float_1", "conversion/type"],
  ),
  universal(
    "%r = OpCooperativeMatrixConvertUseEXT %coopC8x4_float %some_coopA8x4_float",
    ["coopC", "coopB", "cooperative/use"],
    ["", "+CooperativeMatrixConversionsNV", "cooperative/use"],
    ["", TRANSPOSED, "cooperative/size"],
  ),
  universal(
    `+CooperativeMatrixConversionsEXT; %r = OpFConvert %coopA4x8_half %some_coopC8x4_float; ${TRANSPOSED}`,
    ["coopA4x8", "coopA8x4", "conversion/type"],
    ["coopA", "coopC", "conversion/type"],
    ["OpDecorate %r", "OpDecorate %float", "decoration/target"],
  ),
  universal(
    "%r = OpCooperativeMatrixGetCoordinateEXT %uint2 %some_coopC8x4_float %uint_1",
    ["%uint2", "%uint3", "result/type"],
    ["%uint_1", "%ulong_1", "operand/type"],
  ),
  universal(
    `+CooperativeMatrixDecodeVectorNV; +PhysicalStorageBufferAddresses; %L = OpTypeTensorLayoutNV %uint_2 %uint_0
    %r = OpCooperativeMatrixLoadTensorNV %coopA8x8_float %in_StorageBuffer_float %some_coopA8x8_float %some_L None \
DecodeFunc|DecodeVectorFunc %one %many
    functions; ${decoder("one", "float", "uint")}; ${decoder("many", "float4", "int")}`,
    ["float4", "float3", "cooperative/function"],
    ["array2_uint", "array3_uint", "cooperative/function"],
    ["%one %many", "%one %uint_1", "cooperative/function"],
    ["DecodeFunc|DecodeVectorFunc %one", "DecodeVectorFunc", "cooperative/function"],
  ),
];
