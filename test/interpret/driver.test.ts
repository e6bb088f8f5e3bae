import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { optimize } from "../../src/api.js";
import { equiv } from "../../src/interpret/index.js";
import { RECKLESS_PASSES } from "../support/reckless-passes.js";
import { compute, fragment, workgroup } from "./shaders.js";

const input = (name: string) => readFileSync(`test/passes/fixtures/driver/${name}.spvasm`, "utf8");
const DIVERGENT = /index into set 0 binding \d .* without NonUniform/;
const UNBOUND = /descriptor of set 0 binding 1 was unused and is now used/;

describe.each([
  ["fuse-break-blocks", "merge-blocks-waterfall-descriptor-index", DIVERGENT],
  ["fuse-break-blocks", "merge-blocks-one-lane-at-a-time", /offset 64 was written by one invocation at a time/],
  ["hoist-arms", "hoist-descriptor-index-uniform-per-arm", DIVERGENT],
  ["forward-array-copies", "copy-propagate-out-of-waterfall-loop", DIVERGENT],
  ["select-for-phi", "if-conversion-guarded-uniform-block", UNBOUND],
  ["hoist-arms", "hoist-guarded-uniform-block", UNBOUND],
  ["load-whole-blocks", "hoist-guarded-uniform-block", UNBOUND],
  ["fold-nan-tests", "fold-self-comparison-nan-test", /offset 64 was 1 and is now 2/],
  ["swap-negated-differences", "fold-precise-keeps-special-values", /offset 64 was 2147483648 and is now 0/],
  [
    "splat-first-lanes",
    "unwritten-lane-stays-undefined",
    /component 3 was never written and is now a copy of component 0/,
  ],
])("--%s on %s", (pass, name, finding) => {
  const options = { passes: RECKLESS_PASSES, onVerified() {} };

  test("is caught after the pass", () => {
    expect(() => optimize(input(name), { ...options, flags: `--verify-after-all --${pass}` })).toThrow(finding);
  });

  test("is caught by equiv, which has nothing against a harmless pass", () => {
    const [wrong, right] = [pass, "ssa-rewrite"].map((each) =>
      optimize(input(name), { ...options, flags: `--${each}` }),
    );
    expect(equiv(input(name), wrong).verdict).toBe("different");
    expect(equiv(input(name), right).verdict).toBe("same");
  });
});

test("a precise product with zero keeps its NaN", () => {
  const module = fragment(
    "OpDecorate %v NoContraction\n%p = OpExtInst %float %glsl FAbs %a\nOpDecorate %p NoContraction\n%v = OpFMul %float %p %f0\nOpStore %result %v",
  );
  const flags = "--verify-after-all --fold-products-with-zero";
  expect(() => optimize(module, { passes: RECKLESS_PASSES, flags })).toThrow(/was NaN and is now 0/);
});

const BLOCKS = `
  OpCapability ShaderNonUniform
  OpExtension "SPV_EXT_descriptor_indexing"
  OpDecorate %Block Block
  OpMemberDecorate %Block 0 Offset 0
  OpDecorate %Four ArrayStride 16
  OpDecorate %blocks DescriptorSet 0
  OpDecorate %blocks Binding 1
  %k0 = OpConstant %uint 0
  %k1 = OpConstant %uint 1
  %k4 = OpConstant %uint 4
  %Four = OpTypeArray %uint %k4
  %Block = OpTypeStruct %Four
  %Blocks = OpTypeArray %Block %k4
  %pBlocks = OpTypePointer Uniform %Blocks
  %pMember = OpTypePointer Uniform %uint
  %blocks = OpVariable %pBlocks Uniform`;
const read = (element: string, word = "%k0") =>
  `${BLOCKS}\n%p = OpAccessChain %pMember %blocks ${element} %k0 ${word}\n%v = OpLoad %uint %p`;

describe("NonUniform", () => {
  const marking = (...marked: string[]) =>
    workgroup(4, `${marked.map((id) => `OpDecorate ${id} NonUniform`).join("\n")}\n${read("%id")}\nOpStore %mine %v`);

  test.each([
    [["%p"], [], "different"],
    [["%p", "%id"], ["%id"], "different"],
    [["%id"], [], "different"],
    [["%p", "%id"], ["%p"], "same"],
    [[], [], "same"],
    [[], ["%p"], "same"],
  ])("on %j, and then on %j, is %s", (before, after, verdict) => {
    expect(equiv(marking(...before), marking(...after)).verdict).toBe(verdict);
  });

  test.each(["Fragment", "Vertex"])(
    "is missed on an index that differs only among primitives in the %s stage",
    (model) => {
      const text = fragment(`OpDecorate %p NonUniform
      OpDecorate %material Location 3
      ${model === "Fragment" ? "OpDecorate %material Flat" : ""}
      %pIndex = OpTypePointer Input %uint
      %material = OpVariable %pIndex Input
      %index = OpLoad %uint %material
      ${read("%index")}`);
      const marked = model === "Fragment" ? text : text.replace("Fragment", model).replace(/OpExecutionMode.*/, "");
      expect(equiv(marked, marked.replace("OpDecorate %p NonUniform", "")).verdict).toBe("different");
    },
  );
});

test.each([
  ["another element", read("%k0"), read("%k1"), "different"],
  ["another word of the same element", read("%k1"), read("%k1", "%k1"), "same"],
  ["an element out of bounds", read("%k0"), read("%k4"), "different"],
  ["a word in bounds for one out of bounds", read("%k1", "%k4"), read("%k1"), "same"],
  ["some element for an undefined one", `%any = OpUndef %uint\n${read("%any")}`, read("%k1"), "same"],
  ["nothing", read("%k0"), BLOCKS, "same"],
])("reading %s", (_, before, after, verdict) => {
  expect(equiv(compute(before), compute(after)).verdict).toBe(verdict);
});

test("stores that already raced may be made together", () => {
  const start = `OpCapability GroupNonUniform
    %first = OpGroupNonUniformElect %bool %u3
    OpSelectionMerge %join None
    OpBranchConditional %first %then %else`;
  const arms = (store: string) =>
    `${start}\n%then = OpLabel\n${store}\nOpBranch %join\n%else = OpLabel\n${store}\nOpBranch %join\n%join = OpLabel`;
  const store = "OpStore %out %id";
  expect(equiv(workgroup(4, arms(store)), workgroup(4, `${arms("")}\n${store}`)).verdict).toBe("same");
});

test("work that ran one lane at a time is missed though the loop and its subgroup operation are gone", () => {
  const looping = input("merge-blocks-one-lane-at-a-time");
  const straight = looping.replace(/OpBranch %6[\s\S]*%14 = OpLabel/, "").replace(/OpBranch %8[\s\S]*%8 = OpLabel/, "");
  expect(equiv(looping, straight)).toMatchObject({ difference: { actual: "written by several at once" } });
});
