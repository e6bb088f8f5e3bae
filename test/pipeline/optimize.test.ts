import { expect, test } from "vitest";
import {
  assemble,
  type Diagnostic,
  disassemble,
  functionPass,
  modulePass,
  type OptimizeOptions,
  optimize,
} from "../../src/index.js";
import { withPrelude } from "../support/fixture.js";
import { BRANCHING_SHADER, refusalOf } from "../support/modules.js";

const breakBranch = functionPass({ name: "break", summary: "Branches to the entry block." }, (ir, fn) => {
  const entry = ir.entryBlock(fn);
  ir.setOperand(ir.terminator(ir.nextBlock(entry)), 0, entry);
});
const crash = modulePass({ name: "crash", summary: "Throws." }, () => {
  throw new TypeError("oops");
});
const grow = modulePass({ name: "grow", summary: "Adds a name." }, (ir) => ir.names.add(ir.functions()[0], "more"));
const passes = [breakBranch, crash, grow];

function printed(options: OptimizeOptions): string {
  let text = "";
  optimize(BRANCHING_SHADER, { ...options, print: (more) => (text += more) });
  return text;
}

test("--validate-after-all names the pass that broke the module, and its position", () => {
  const flags = "--validate-after-all --merge-return --break --merge-return";
  const [first, ...faults] = refusalOf(() => optimize(BRANCHING_SHADER, { flags, passes }));
  expect(first.message).toBe("the module is invalid after pass 2 (--break)");
  expect(faults).not.toEqual([]);
});

test("an exception in a pass becomes a diagnostic", () => {
  expect(refusalOf(() => optimize(BRANCHING_SHADER, { flags: "--grow --crash", passes }))).toEqual([
    { severity: "error", code: "internal/pass", message: "pass 2 (--crash) failed: TypeError: oops" },
  ]);
});

test("--pass-limit stops the pipeline", () => {
  const output = optimize(BRANCHING_SHADER, { flags: "--pass-limit=2 --repeat=5 --grow --end --crash", passes });
  expect(disassemble(output).match(/"more"/g)).toHaveLength(2);
});

test("--converge repeats while the module shrinks, and undoes a round that made it grow", () => {
  const flags = "--merge-blocks --eliminate-dead-branches";
  const labels = (all: string) => disassemble(optimize(BRANCHING_SHADER, { flags: all })).match(/OpLabel/g)?.length;
  expect(labels(flags)).toBeGreaterThan(1);
  expect(labels(`--converge ${flags}`)).toBe(1);
  expect(optimize(BRANCHING_SHADER, { flags: "--converge --grow", passes })).toEqual(assemble(BRANCHING_SHADER));
});

test("--print-all shows the module before each pass and after the last", () => {
  const [, before, after] = printed({ flags: "--print-all --eliminate-dead-branches" }).split("; IR ");
  expect(before).toMatch(/^before pass 1 \(--eliminate-dead-branches\).*OpBranchConditional/s);
  expect(after).toMatch(/^after the last pass/);
  expect(after).not.toContain("OpBranchConditional");
});

test("--time-report gives change, sizes and analyses for each pass", () => {
  const rows = printed({ flags: "--time-report --merge-return --eliminate-dead-branches" }).split("\n");
  const size = assemble(BRANCHING_SHADER).length;
  const smaller = optimize(BRANCHING_SHADER, { flags: "--eliminate-dead-branches" }).length;
  expect(rows[1]).toMatch(new RegExp(`1 +--merge-return +[\\d.]+ +no +${size} +${size}`));
  expect(rows[2]).toMatch(
    new RegExp(`2 +--eliminate-dead-branches +[\\d.]+ +yes +${size} +${smaller} .*cfg \\d+/\\d+`),
  );
});

test("--skip-validation turns what the reader noticed into warnings", () => {
  const misplaced = `OpName %main "early"\n${BRANCHING_SHADER}`;
  const warnings: Diagnostic[] = [];
  expect(refusalOf(() => optimize(misplaced))[0].code).toBe("layout/section");
  optimize(misplaced, { skipValidation: true, onWarning: (warning) => warnings.push(warning) });
  expect(warnings[0]).toMatchObject({ severity: "warning", code: "layout/section", line: 2 });
});

test("--skip-validation lets passes run on an invalid module, unless it has a cycle that they could follow for ever", () => {
  const flags = "--skip-validation -O";
  const unstructured = BRANCHING_SHADER.replace("OpSelectionMerge %merge None", "");
  expect(disassemble(optimize(unstructured, { flags }))).not.toContain("OpBranchConditional");
  const cyclic = BRANCHING_SHADER.replace("OpReturn", "%self = OpCopyObject %bool %self\nOpReturn");
  const codes = refusalOf(() => optimize(cyclic, { flags })).map(({ code }) => code);
  expect(codes).toEqual(["pipeline/invalid-input", "id/forward-reference"]);
  const endless = BRANCHING_SHADER.replace("OpBranch %merge", "OpBranch %then");
  expect(refusalOf(() => optimize(endless, { flags }))[1].code).toBe("cfg/back-edge-target");
});

test.each([
  ["an unknown storage class", "OpUnknown(59, 4) %plocal %strange 13", "%tainted = OpLoad %uint %strange"],
  ["an unknown instruction", "OpUnknown(9999, 3) %uint %strange", "%tainted = OpCopyObject %uint %strange"],
])("%s does not hide a cycle from --skip-validation", (_, global, use) => {
  const text = (last: string) =>
    withPrelude("compute", `${use}\n%sum = OpIAdd %uint %tainted ${last}`).replace("%main = ", `${global}\n$&`);
  const flags = "--skip-validation -O";
  expect(disassemble(optimize(text("%x"), { flags }))).not.toContain("OpIAdd");
  expect(refusalOf(() => optimize(text("%sum"), { flags }))[1].code).toBe("id/forward-reference");
});

test("a function with an unknown control bit is kept as it is", () => {
  const text = withPrelude(
    "compute",
    `%result = OpFunctionCall %uint %callee %x
    OpStore %out %result
    %signature = OpTypeFunction %uint %uint
    ; functions:
    OpUnknown(54, 5) %uint %callee 16 %signature
    %unused = OpFunctionParameter %uint
    %start = OpLabel
    %two = OpIAdd %uint %u1 %u1
    OpReturnValue %two
    OpFunctionEnd`.replace(/^ +/gm, ""),
  );
  const output = disassemble(optimize(text, { flags: "--skip-validation -Oz" }));
  expect(output).toMatch(/OpFunctionCall.*OpUnknown\(54, 5\).*OpFunctionParameter.*OpIAdd/s);
});

test("an index far beyond a struct costs --eliminate-dead-members nothing", () => {
  const text = withPrelude(
    "compute",
    `%pair = OpTypeStruct %uint %uint
    %both = OpCompositeConstruct %pair %x %y
    %far = OpCompositeExtract %uint %both 4000000000
    OpStore %out %far`,
  );
  const output = disassemble(optimize(text, { flags: "--skip-validation --eliminate-dead-members" }));
  expect(output).toMatch(/OpTypeStruct %uint\n/);
});

test("when a pass fails on an input that was not validated, the input's faults are given", () => {
  const invalid = BRANCHING_SHADER.replace("OpCapability Shader", "");
  const [first, ...faults] = refusalOf(() => optimize(invalid, { flags: "--skip-validation --crash", passes }));
  expect(first.message).toMatch(/--crash.*because the input is invalid/);
  expect(faults[0].message).toMatch(/Shader/);
});

test("--max-id-bound limits the input", () => {
  expect(refusalOf(() => optimize(BRANCHING_SHADER, { flags: "--max-id-bound=5" }))[0].message).toMatch(/bound/);
});
