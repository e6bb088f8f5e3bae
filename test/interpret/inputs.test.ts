import { describe, expect, test, vi } from "vitest";
import { assemble, optimize } from "../../src/api.js";
import { decode } from "../../src/format/decode.js";
import { equiv, type InputSpec, run } from "../../src/interpret/index.js";
import { BRISK, planTrials } from "../../src/interpret/plan.js";
import { Subject } from "../../src/interpret/subject.js";
import { compute, fragment } from "./shaders.js";

const TEXTURED = fragment(`
  OpDecorate %texture DescriptorSet 0
  OpDecorate %texture Binding 1
  %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
  %pImage = OpTypePointer UniformConstant %Image
  %texture = OpVariable %pImage UniformConstant
  %image = OpLoad %Image %texture
  OpStore %result %a`);

describe.each<[string, (module: string, inputs: InputSpec) => unknown]>([
  ["run", (module, inputs) => run(module, { inputs })],
  ["equiv", (module, inputs) => equiv(module, module, { inputs, trials: 1 })],
  [
    "optimize",
    (module, verifyInputs) => optimize(module, { flags: "-O --verify-after-all", verifyInputs, print() {} }),
  ],
])("%s", (_, use) => {
  test.each([
    [compute(""), { "set0 binding0": [1] }, 'the input "set0 binding0"; did you mean "set 0 binding 0"?'],
    [compute(""), { "push constants": [1] }, 'the input "push constants"; the module reads "set 0 binding 0"'],
    [TEXTURED, { "Location 1": 1 }, 'did you mean "location 1"?'],
    [TEXTURED, { "set 0 binding 1": [4] }, 'did you mean "image set 0 binding 1"?'],
    [TEXTURED, { "image set 0 binding 1 element 2": [4] }, "nothing reads the input"],
    [TEXTURED, { "location 1": [1, 2] }, 'component 1 of the input "location 1", which has 0'],
  ])("refuses a key that nothing reads, unless it is optional: case %#", (module, values, message) => {
    expect(() => use(module, { values })).toThrow(message);
    expect(use(module, { values, optional: Object.keys(values) })).toBeDefined();
  });

  test("takes all that a run has read", () => {
    expect(use(TEXTURED, { ...run(TEXTURED).inputs, optional: [] })).toBeDefined();
  });
});

test("both modules take the inputs of a difference, though one reads less", () => {
  const original = fragment("OpStore %result %a");
  const other = optimize(fragment("OpStore %result %b"), { flags: "-O" });
  const comparison = equiv(original, other);
  if (comparison.verdict !== "different") throw new Error(comparison.verdict);
  const { inputs, expected, actual } = comparison.difference;
  const results = [original, other].map((module) =>
    String(run(module, { inputs }).outputs["output location 0"][0].value),
  );
  expect(results).toEqual([expected, actual]);
});

test("computing specialization constants counts as work, so a long chain of them is not run hundreds of times", () => {
  const chain = Array.from({ length: 2000 }, (_, i) => `%s${i + 1} = OpSpecConstantOp %uint IAdd %s${i} %u1`);
  const module = compute(`%s0 = OpSpecConstant %uint 3
    ${chain.join("\n")}
    OpSelectionMerge %end None
    OpBranchConditional %true %end %never
    %never = OpLabel
    OpBranch %end
    %end = OpLabel`);
  const subject = new Subject(decode(assemble(module)));
  const outcome = vi.spyOn(subject, "outcome");
  planTrials(subject, { ...BRISK, work: 50_000 });
  expect(outcome.mock.calls.length).toBeLessThanOrEqual(25);
});
