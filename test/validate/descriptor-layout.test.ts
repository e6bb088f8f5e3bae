import { expect, test } from "vitest";
import { validate } from "../../src/api.js";
import { parseFlags } from "../../src/pipeline/flags.js";

const shader = (decorations: string, type: string): string => `OpCapability Shader
OpCapability UntypedPointersKHR
OpCapability DescriptorHeapEXT
OpExtension "SPV_EXT_descriptor_heap"
OpExtension "SPV_KHR_untyped_pointers"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %heap
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %heap BuiltIn ResourceHeapEXT
${decorations}
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%u0 = OpConstant %uint 0
%u8 = OpConstant %uint 8
%u16 = OpConstant %uint 16
%u32 = OpConstant %uint 32
%buf = OpTypeBufferEXT StorageBuffer
%smp = OpTypeSampler
%size = OpConstantSizeOfEXT %uint %buf
%ssize = OpConstantSizeOfEXT %uint %smp
%T = ${type}
%p = OpTypeUntypedPointerKHR UniformConstant
%heap = OpUntypedVariableKHR %p UniformConstant
%main = OpFunction %void None %fn
%l = OpLabel
%a = OpUntypedAccessChainKHR %p %T %heap %u0
OpReturn
OpFunctionEnd
`;
const array = (stride: string): string =>
  shader(`OpDecorateId %T ArrayStrideIdEXT ${stride}`, "OpTypeRuntimeArray %buf");
const struct = (offset: string): string =>
  shader(
    `OpMemberDecorateIdEXT %T 0 OffsetIdEXT %u0 OpMemberDecorateIdEXT %T 1 OffsetIdEXT ${offset}`,
    "OpTypeStruct %buf %buf",
  );

// The verdicts are those of spirv-val.
test.each<[string, string, RegExp]>([
  ["a stride of the descriptor's size", array("%size"), /^$/],
  ["a stride of another descriptor's size", array("%ssize"), /Stride 8 of .* is not a multiple of 16/],
  ["a short stride", array("%u16"), /cannot hold its 32-byte element/],
  ["members side by side", struct("%u32"), /^$/],
  ["a misaligned member", struct("%u8"), /not a multiple of 16/],
  ["overlapping members", struct("%u16"), /the member before it takes 32 bytes/],
])("%s", (_, text, expected) => {
  const flags = "--target-env vulkan1.3 --buffer-descriptor-layout 32:16 --sampler-descriptor-layout=8:8";
  const { diagnostics } = validate(text, parseFlags(flags).settings);
  expect(diagnostics.map(({ message }) => message).join()).toMatch(expected);
  for (const { code } of diagnostics) expect(code).toBe("layout/descriptor-heap");
  expect(validate(text, { targetEnv: "vulkan1.3" }).diagnostics).toEqual([]);
});
