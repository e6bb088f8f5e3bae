// Unusual modules that spirv-val accepts. They must be valid here too, and stay so through the optimizer.
import { describe, expect, test } from "vitest";
import { disassemble, optimize, validate } from "../../src/api.js";
import { assembleSnippet } from "../support/snippets/snippet.js";
import { edited, moduleText, VALID } from "./cases/case.js";
import { edited as editedSnippet } from "./environment/case.js";
import { extendedSetCases, heapLayoutCases, longVectorCases, scatteredCases } from "./environment/recent-cases.js";

const PIPELINES = ["-O", "-Os", "-Oz", "--inline-entry-points-exhaustive", "--strip-debug"];
const VALUE = "%late = OpExtInst %void %debug DebugValue %amount_info %value %none";

function expectToStayValid(input: string | Uint8Array, targetEnv?: string): void {
  for (const flag of PIPELINES) {
    const output = optimize(input, { flags: [flag, "--validate-after-all"], targetEnv });
    expect(validate(output, { targetEnv }).valid, flag).toBe(true);
  }
}

test.each([
  { name: "bytes in an array of BufferBlock structs", text: moduleText("buffer-block-bytes") },
  { name: "debug instructions among parameters", text: moduleText("debug-among-parameters") },
  { name: "alias scopes before the decorations", text: moduleText("alias-scopes") },
  { name: "debug information after a graph", text: moduleText("graph") },
  edited(VALID, "alias-scopes", "%scopes =", "OpDecorate %call Alignment 4\n%scopes ="),
  edited(VALID, "debug-among-parameters", "OpReturnValue %square", `OpReturnValue %square\n${VALUE}`),
  edited(VALID, "debug-among-parameters", "%square =", `OpBranch %next\n${VALUE}\n%next = OpLabel\n%square =`),
])("$name", ({ text }) => {
  expect(validate(text).diagnostics).toEqual([]);
  expectToStayValid(text);
});

test("a parameter that was declared before the first block is still described once it is inlined", () => {
  const output = disassemble(optimize(moduleText("debug-among-parameters"), { flags: ["-O"] }));
  expect(output).not.toContain("OpFunctionCall");
  expect(output).toMatch(/DebugValue \S+ %float_0_5/);
});

test.each([
  edited(
    "id/forward-reference",
    "debug-among-parameters",
    "%amount =",
    `${VALUE.replace("%value", "%amount")}\n%amount =`,
  ),
  edited("id/forward-reference", "alias-scopes", "%domain =", "%early = OpAliasScopeDeclINTEL %domain\n%domain ="),
  edited("layout/section", "alias-scopes", "%fn =", "%late = OpAliasDomainDeclINTEL\n%fn ="),
  edited("extended/operand", "graph", "%name %second", "%name %zero"),
  edited("extended/operand", "graph", "%both %name %one", "%both %name"),
  edited("extended/operand", "graph", "DebugGraph %graph", "DebugGraph %first"),
])("not $name", ({ code, text }) => {
  expect(validate(text).diagnostics.map((diagnostic) => diagnostic.code)).toContain(code);
});

describe("snippets, and their edits that only warn", () => {
  test.each([...heapLayoutCases, ...longVectorCases, ...extendedSetCases, ...scatteredCases])("$valid", (each) => {
    const { targetEnv } = each.options;
    expectToStayValid(assembleSnippet(each.valid, targetEnv), targetEnv);
    for (const edit of each.edits) {
      const input = assembleSnippet(editedSnippet(each.valid, edit), targetEnv);
      if (validate(input, { targetEnv }).valid) expectToStayValid(input, targetEnv);
    }
  });
});

test.each([
  "%v = OpUntypedVariableKHR %untyped_Workgroup Workgroup %uint; unlisted %v",
  "+CooperativeMatrixKHR; %b = OpBitcast %coopC16x8_uint %some_coopC16x8_half",
  `+LongVectorEXT; %v = OpCompositeConstruct %long2_int %int_1 %int_2; %w = OpCompositeInsert %long2_int %int_1 %v 7
  %x = OpCompositeExtract %int %w 3; OpStore %in_StorageBuffer_int %x
  %y = OpVectorShuffle %int2 %v %w 1 9; OpStore %in_StorageBuffer_int2 %y`,
])("only a warning: %s", (snippet) => {
  const input = assembleSnippet(snippet, "spv1.6");
  expect([...new Set(validate(input).diagnostics.map(({ severity }) => severity))]).toEqual(["warning"]);
  expectToStayValid(input);
});
