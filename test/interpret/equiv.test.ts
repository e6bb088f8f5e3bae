import { describe, expect, test } from "vitest";
import { equiv, run } from "../../src/interpret/index.js";
import { BUFFER, compute, fragment } from "./shaders.js";

const CONSTANTS = `
  %f3 = OpConstant %float 3
  %third = OpConstant %float 0.333333343
  %tenth = OpConstant %float 0.1
  %eleven_tenths = OpConstant %float 1.1
  %sin1 = OpConstant %float 0.84147102
  %big = OpConstant %float 43758.5453`;

/** Pairs of computations of %v that Vulkan lets an optimizer exchange. */
const LEGAL_REWRITES: Record<string, readonly [string, string]> = {
  reassociation: [
    "%t = OpFAdd %float %a %b\n%v = OpFAdd %float %t %c",
    "%t = OpFAdd %float %b %c\n%v = OpFAdd %float %a %t",
  ],
  cancellation: ["%t = OpFAdd %float %a %big\n%v = OpFSub %float %t %big", "%v = OpCopyObject %float %a"],
  "merged constants": [
    "%t = OpFAdd %float %a %f1\n%v = OpFAdd %float %t %tenth",
    "%v = OpFAdd %float %a %eleven_tenths",
  ],
  "a reciprocal": ["%v = OpFDiv %float %a %f3", "%v = OpFMul %float %a %third"],
  "a product with zero": ["%v = OpFMul %float %a %f0", "%v = OpCopyObject %float %f0"],
  "a folded sine": ["%t = OpExtInst %float %glsl Sin %f1\n%v = OpFMul %float %a %t", "%v = OpFMul %float %a %sin1"],
};

/** Ways for %v to reach the output. */
const USES: Record<string, string> = {
  directly: "OpStore %result %v",
  "through a hash": `
    %scaled = OpFMul %float %v %big
    %wave = OpExtInst %float %glsl Sin %scaled
    %loud = OpFMul %float %wave %big
    %hash = OpExtInst %float %glsl Fract %loud
    OpStore %result %hash`,
  "through a branch on its last bit": `
    %one = OpConstant %uint 0x80000001
    %bits = OpBitcast %uint %v
    %bit = OpBitwiseAnd %uint %bits %one
    OpStore %result %b
    OpSelectionMerge %end None
    OpSwitch %bit %odd 0 %end
    %odd = OpLabel
    OpStore %result %f3
    OpBranch %end
    %end = OpLabel`,
};

const shader = (value: string, use = USES.directly): string => fragment(`${CONSTANTS}\n${value}\n${use}`);

describe.each(Object.entries(LEGAL_REWRITES))("%s", (_, [before, after]) => {
  test.each(Object.entries(USES))("is no difference %s, unless floats are strict", (_, use) => {
    const [original, rewritten] = [shader(before, use), shader(after, use)];
    expect(equiv(original, rewritten).verdict).toBe("same");
    if (use === USES.directly) expect(equiv(original, rewritten, { strictFloat: true }).verdict).toBe("different");
  });
});

test.each([
  ["NoContraction", "reassociation", "OpDecorate %t NoContraction\nOpDecorate %v NoContraction"],
  [
    "FPFastMathMode None",
    "a product with zero",
    'OpCapability FloatControls2\nOpExtension "SPV_KHR_float_controls2"\nOpDecorate %v FPFastMathMode None',
  ],
])("%s forbids %s", (_, rewrite, decorations) => {
  const [original, rewritten] = LEGAL_REWRITES[rewrite].map((value) => shader(`${decorations}\n${value}`));
  expect(equiv(original, rewritten).verdict).toBe("different");
});

test("a float fault of one part in ten thousand shows", () => {
  const faulty = shader("%near = OpConstant %float 0.33337\n%v = OpFMul %float %a %near");
  expect(equiv(shader("%v = OpFDiv %float %a %f3"), faulty).verdict).toBe("different");
});

test("defining an undefined value is no difference, but the reverse is", () => {
  const [open, settled] = [compute("%u = OpUndef %uint\nOpStore %out %u"), compute("OpStore %out %u3")];
  expect(equiv(open, settled).verdict).toBe("same");
  expect(equiv(open, compute("")).verdict).toBe("same");
  expect(equiv(settled, open)).toMatchObject({ difference: { expected: "3", actual: "undefined" } });
});

test("storing what is already there is no difference, but a new store is", () => {
  expect(equiv(compute("OpStore %px %x"), compute("")).verdict).toBe("same");
  expect(equiv(compute(""), compute("OpStore %px %y")).verdict).toBe("different");
});

test("inputs are drawn from the constants that the module compares with, and repeat the difference", () => {
  const storing = (value: string) =>
    compute(`%magic = OpConstant %uint 123456789
      %hit = OpIEqual %bool %x %magic
      %r = OpSelect %uint %hit ${value} %u0
      OpStore %out %r`);
  const comparison = equiv(storing("%u1"), storing("%u2"));
  if (comparison.verdict !== "different") throw new Error(comparison.verdict);
  expect(comparison.difference).toMatchObject({ output: `${BUFFER}, offset 64`, expected: "1", actual: "2" });
  expect(run(storing("%u2"), { inputs: comparison.difference.inputs }).outputs[BUFFER][0].value).toBe(2);
});

test("a specialization constant is not taken for its default", () => {
  const open = compute("OpDecorate %n SpecId 0\n%n = OpSpecConstant %uint 3\nOpStore %out %n");
  expect(equiv(open, compute("OpStore %out %u3")).verdict).toBe("different");
});

const ENDLESS = compute(`
  OpBranch %head
  %head = OpLabel
  OpLoopMerge %done %head None
  OpBranchConditional %true %head %done
  %done = OpLabel`);

test("a loop that no longer ends is a difference", () => {
  expect(equiv(compute(""), ENDLESS)).toMatchObject({ difference: { output: "the end of the run" } });
});

test.each([
  [ENDLESS, /did not end within 1000 instructions/],
  [compute("OpUnreachable"), /OpUnreachable is reached/],
  [
    compute(
      'OpCapability Int64\nOpCapability ShaderClockKHR\nOpExtension "SPV_KHR_shader_clock"\n%ulong = OpTypeInt 64 0\n%now = OpReadClockKHR %ulong %u3',
    ),
    /does not support.*OpReadClockKHR/,
  ],
])("what cannot be run is never the same: case %#", (module, reason) => {
  expect(equiv(module, module, { stepLimit: 1000 })).toEqual({
    verdict: "unknown",
    reason: expect.stringMatching(reason),
  });
});

test("floats of another encoding are compared as bits", () => {
  const storing = (value: string) =>
    compute(`OpCapability Float8EXT
      OpCapability StorageBuffer8BitAccess
      OpExtension "SPV_EXT_float8"
      OpExtension "SPV_KHR_8bit_storage"
      OpDecorate %Small Block
      OpMemberDecorate %Small 0 Offset 0
      OpDecorate %small DescriptorSet 0
      OpDecorate %small Binding 1
      %fp8 = OpTypeFloat 8 Float8E4M3EXT
      %Small = OpTypeStruct %fp8
      %pSmall = OpTypePointer StorageBuffer %Small
      %pfp8 = OpTypePointer StorageBuffer %fp8
      %small = OpVariable %pSmall StorageBuffer
      %value = OpConstant %fp8 ${value}
      %place = OpAccessChain %pfp8 %small %u0
      OpStore %place %value`);
  expect(equiv(storing("1"), storing("2"))).toMatchObject({ difference: { expected: "56", actual: "64" } });
});

test.each([
  [["main"], "same"],
  [["main", "twin"], "different"],
])("with SignedZeroInfNanPreserve on %j of two entry points, dropping a product with zero is %s", (strict, verdict) => {
  const modes = strict.map((name) => `OpExecutionMode %${name} SignedZeroInfNanPreserve 32`).join("\n");
  const [original, rewritten] = LEGAL_REWRITES["a product with zero"].map((value) =>
    shader(`OpCapability SignedZeroInfNanPreserve\nOpExtension "SPV_KHR_float_controls"\n${value}`)
      .replace(/OpExecutionMode .*/, `OpEntryPoint Vertex %twin "twin"\n$&\n${modes}`)
      .concat("\n%twin = OpFunction %void None %voidfn\n%start = OpLabel\nOpReturn\nOpFunctionEnd"),
  );
  expect(equiv(original, rewritten).verdict).toBe(verdict);
});

test("a loop that has become much slower, but has the same rounds, is no difference", () => {
  const counting = (phis: number) =>
    compute(`%rounds = OpConstant %uint 2000
      OpBranch %start
      %start = OpLabel
      OpBranch %head
      %head = OpLabel
      %i = OpPhi %uint %u0 %start %next %head
      ${Array.from({ length: phis }, (_, n) => `%p${n} = OpPhi %uint %x %start %p${n} %head`).join("\n")}
      %next = OpIAdd %uint %i %u1
      %more = OpULessThan %bool %next %rounds
      OpLoopMerge %done %head None
      OpBranchConditional %more %head %done
      %done = OpLabel
      OpStore %out %next`);
  expect(equiv(counting(0), counting(300), { trials: 1 }).verdict).toBe("same");
});

test("a float result that has become undefined is a difference, though noise moves it", () => {
  const sum = "%v = OpFAdd %float %a %tenth";
  expect(equiv(shader(sum), shader(sum, ""))).toMatchObject({ difference: { actual: "undefined" } });
});
