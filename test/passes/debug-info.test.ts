import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { assemble, disassemble, optimize, validate } from "../../src/api.js";
import { decode } from "../../src/format/decode.js";
import { fitDebugInfo } from "../../src/passes/debug/fit.js";
import { parseFlags } from "../../src/pipeline/flags.js";
import { outputBytes, outputWords } from "../../src/pipeline/output.js";
import { runPipeline } from "../../src/pipeline/runner.js";
import { codeListing } from "../support/code-listing.js";
import { falseValues } from "../support/debug-values.js";
import { describedBy } from "../support/described.js";
import { PASS_FLAGS } from "../support/spirv-opt-flags.js";

// test/shaders/debug.comp, built with `glslang -V -gVS` and disassembled.
const module = readFileSync(new URL("../shaders/debug.spvasm", import.meta.url), "utf8");
const strip = "--strip-debug --strip-nonsemantic";

const ORDERS = [
  "-O",
  "-Ofast",
  "-Os",
  "-Oz",
  "--outline-regions=2 --merge-return",
  "--merge-return --ssa-rewrite --if-conversion",
];
const SINGLE_PASSES = PASS_FLAGS.filter((flag) => !flag.startsWith("--struct-packing"));

test.each([...ORDERS, ...SINGLE_PASSES])("debug information does not change %s", (flags) => {
  const optimized = optimize(module, { flags });
  expect(validate(optimized, { targetEnv: "vulkan1.3" }).diagnostics).toEqual([]);
  expect(codeListing(optimize(optimized, { flags: strip }))).toEqual(
    codeListing(optimize(module, { flags: `${strip} ${flags}` })),
  );
});

test("debug records are given up until a module fits, values last", () => {
  const ir = decode(assemble(module));
  runPipeline(ir, parseFlags(["-O"]).pipeline);
  const whole = outputWords(ir);
  const hasValues = (): boolean => describedBy(outputBytes(ir)).localsWithValue.size > 0;
  expect(fitDebugInfo(ir, () => outputWords(ir) <= whole)).toBe(true);
  expect(hasValues()).toBe(true);
  expect(fitDebugInfo(ir, () => false)).toBe(false);
  expect(hasValues()).toBe(false);
  expect(outputWords(ir)).toBeLessThan(whole);
});

test("inlined code has a chain of call sites, and promoted variables have values", () => {
  const text = disassemble(optimize(module, { flags: "-O" }));
  expect(text).toMatch(/DebugInlinedAt %\w+ %\w+ %\w+\n/);
  expect(text).not.toContain("DebugDeclare");
  for (const name of ["doubled", "pair", "total"]) {
    const [, string] = text.match(new RegExp(`(%\\w+) = OpString "${name}"`));
    const [, local] = text.match(new RegExp(`(%\\w+) = .* DebugLocalVariable ${string} `));
    expect(text).toContain(`DebugValue ${local} `);
  }
});

test.each(["-O", "-Ofast", "-Os", "-Oz"])(
  "after %s every DebugValue gives a value that the variable really has",
  (flags) => {
    const { claimed, wrong } = falseValues(assemble(module), optimize(module, { flags }));
    expect(wrong).toEqual([]);
    expect(claimed).toBeGreaterThan(3);
  },
);

test("a wrong DebugValue is noticed", () => {
  const shifted = module.replace(/OpIAdd (%\w+ %\w+ %\w+)/g, "OpISub $1");
  expect(falseValues(assemble(module), optimize(shifted, { flags: "-O" })).wrong).not.toEqual([]);
});

test("a line without code keeps its marker through a second run", () => {
  const once = optimize(module, { flags: "-O" });
  expect(describedBy(optimize(once, { flags: "--compact-ids" })).lines).toEqual(describedBy(once).lines);
});

test("stripping leaves no trace of the debug set", () => {
  expect(disassemble(optimize(module, { flags: `-O ${strip}` }))).not.toMatch(/Debug|OpString|OpLine|OpUndef/);
});
