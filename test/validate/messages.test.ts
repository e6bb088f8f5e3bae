import { expect, test } from "vitest";
import { optimize, validate } from "../../src/api.js";
import type { Diagnostic } from "../../src/spirv/diagnostic.js";
import { MAX_FAULTS, MAX_WARNINGS } from "../../src/validate/context.js";
import { formatDiagnostic } from "../../src/validate/render.js";
import { assembleSnippet } from "../support/snippets/snippet.js";
import { moduleText, snippet } from "./cases/case.js";

const faultsOf = (body: string): readonly Diagnostic[] => validate(snippet("", "", body).text).diagnostics;

test("a fault has its rule, what was found, its line and its neighbours", () => {
  const { text } = snippet("", "", "%sum = OpIAdd %uint %x %c; OpStore %out %sum");
  const [fault, ...others] = validate(text).diagnostics;
  expect(others).toEqual([]);
  expect(fault.message).toMatch(
    /^OpIAdd: Operand 2 \(%\d+ "c"\) must be an integer scalar or vector, but its type is bool/,
  );
  expect(text.split("\n")[(fault.line ?? 0) - 1]).toBe(fault.instruction);
  expect(fault.before).toEqual(["%y = OpLoad %uint %py", "%c = OpULessThan %bool %x %y"]);
  expect(fault.after).toEqual(["OpStore %out %sum", "OpReturn"]);
});

test("a dominance fault shows the path that bypasses the header", () => {
  const [fault] = faultsOf(`OpSelectionMerge %join None; OpBranchConditional %c %inner %other;
    inner: OpSelectionMerge %m None; OpBranchConditional %c %a %m; a: OpBranch %m;
    other: OpBranch %m; m: OpBranch %join; join:`);
  expect(fault.message.replace(/%\d+ /g, "")).toBe(
    'header "inner" does not structurally dominate its merge block "m": the path "entry" -> "other" -> "m" bypasses "inner"',
  );
  expect(fault.blocks).toHaveLength(2);
});

test("independent faults are all reported in order, and those that follow from one are not", () => {
  const faults = faultsOf(`%t = OpTypeVector %uint 5; %a = OpIAdd %x %x %y; %b = OpIAdd %uint %a %a;
    %d = OpFNegate %float %x; OpBranchConditional %c %e %f; e: OpReturn; f:`);
  expect(faults.map(({ code }) => code)).toEqual([
    "type/component-count",
    "id/result-type",
    "arithmetic/type",
    "cfg/selection-without-merge",
  ]);
});

test("an undefined id is reported once, by name, and hides no other fault", () => {
  const faults = faultsOf("%a = OpIAdd %uint %typo %x; %b = OpIAdd %uint %typo %a; %d = OpFNegate %float %x");
  expect(faults.map(({ code }) => code)).toEqual(["id/undefined", "arithmetic/type"]);
  expect(faults[0].message).toContain('"typo"');
});

test("the list of faults has an end", () => {
  const faults = faultsOf(Array.from({ length: 500 }, (_, i) => `%v${i} = OpFNegate %float %x`).join(";"));
  expect(faults).toHaveLength(MAX_FAULTS + 1);
  expect(faults.at(-1)?.code).toBe("limit/faults");
});

test.each([
  ["opencl-debug-info", { file: "shader.comp", line: 3, column: 4 }],
  ["shader-debug-info", { file: "shader.comp", line: 1, column: 3 }],
])("the source position comes from the markers of %s", (name, source) => {
  const text = moduleText(name).replace("OpLoad %float %global", "OpFNegate %float %u1");
  expect(validate(text).diagnostics[0].source).toEqual(source);
});

test("rendering shows the place, and keeps a module's text from driving the terminal", () => {
  const diagnostic: Diagnostic = {
    severity: "error",
    code: "a/b",
    message: "wrong",
    vuid: "VUID-1",
    line: 7,
    source: { file: "x\x1b[2J.comp", line: 2 },
    before: ["OpNop"],
    instruction: "OpReturn",
  };
  const plain = formatDiagnostic(diagnostic, { file: "in.spvasm" });
  expect(plain).toBe("in.spvasm:7: error: wrong [a/b] [VUID-1]\n  from x\\u{1b}[2J.comp:2\n    OpNop\n  > OpReturn");
  const coloured = formatDiagnostic(diagnostic, { file: "in.spvasm", colour: true });
  expect(coloured).not.toBe(plain);
  expect(coloured.replaceAll("\x1b", "").replace(/\[[\d;]+m/g, "")).toBe(plain);
});

const freezes = (count: number): string =>
  Array.from({ length: count }, (_, i) => `%f${i} = OpFreezeKHR %uint %float_1`).join(";");

test("a rule that spirv-val overlooks only warns, and the optimizer goes on", () => {
  const module = assembleSnippet(freezes(1), "spv1.6");
  const warning = { severity: "warning", code: "vendor/type" };
  expect(validate(module)).toMatchObject({ valid: true, diagnostics: [warning] });
  const warnings: Diagnostic[] = [];
  const output = optimize(module, { flags: ["-O", "--validate-after-all"], onWarning: (each) => warnings.push(each) });
  expect(warnings).toMatchObject([warning]);
  expect(validate(output).valid).toBe(true);
});

test("with untyped pointers, a mix of blocks and other workgroup variables only warns", () => {
  const mix = `+WorkgroupMemoryExplicitLayoutKHR; %a = OpVariable %ptr_Workgroup_block_float Workgroup
    %b = OpVariable %ptr_Workgroup_uint Workgroup`;
  const severities = [mix, `${mix}; +UntypedPointersKHR`].map((text) =>
    validate(assembleSnippet(text, "spv1.6")).diagnostics.map(({ severity }) => severity),
  );
  expect(severities).toEqual([["error"], ["warning"]]);
});

test("warnings have a limit of their own, and hide no error", () => {
  const module = assembleSnippet(`${freezes(2 * MAX_FAULTS)}; %r = OpIAdd %uint %f0 %true`, "spv1.6");
  expect(validate(module).diagnostics.map(({ code }) => code)).toEqual([
    "arithmetic/type",
    ...new Array(MAX_WARNINGS).fill("vendor/type"),
    "limit/warnings",
  ]);
});

test("a warning about an instruction leaves its other rules to run", () => {
  const snippet = "%r = OpImageSampleWeightedQCOM %float4 %some_sampled_2D %uint_1 %some_sampled_2D";
  const { diagnostics } = validate(assembleSnippet(snippet, "spv1.6"));
  expect(diagnostics.map(({ code }) => code)).toEqual(["image/processing", "vendor/type"]);
});
