// `import` and `require` each load a copy of the library.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { expect, test } from "vitest";

const imported = await import(resolve("dist/index.js"));
const required = createRequire(import.meta.url)(resolve("dist/index.cjs"));
const SHADER = readFileSync("bench/shaders/skinning.vert.spv");

test("each copy's analyses give their own results on a module of the other", () => {
  const ir = imported.loadModule(SHADER);
  const [ours, theirs] = [imported, required].map((copy, index) => copy.moduleAnalysis(`copy ${index}`, () => index));
  expect([ours(ir), theirs(ir), ours(ir)]).toEqual([0, 1, 0]);
  const loops = (copy) => ir.bodies().flatMap((fn) => copy.loopsOf(ir, fn).all.map(({ header }) => header));
  expect(loops(imported)).toHaveLength(2);
  expect(loops(required)).toEqual(loops(imported));
});

test("the passes of one copy give the same bytes between those of the other", () => {
  const passes = required.builtInPasses.all().filter((_, index) => index % 2 === 0);
  const [mixed, pure] = [passes, []].map((own) => imported.optimize(SHADER, { flags: "-O -Oz", passes: own }));
  expect(mixed).toEqual(pure);
});

test("a refusal by a pass of the other copy is a SpirvError, not a defect", () => {
  const pass = required.modulePass({ name: "refuse", summary: "" }, () => required.fail("own/refused", "no"));
  const run = () => imported.optimize(SHADER, { flags: "--refuse", passes: [pass] });
  expect(run).toThrow(expect.objectContaining({ diagnostics: [expect.objectContaining({ code: "own/refused" })] }));
  expect(run).toThrow(required.SpirvError);
  expect(new required.SpirvError([])).not.toBeInstanceOf(class extends imported.SpirvError {});
});

test("a pass that was made with another version is refused", () => {
  const pass = { ...required.modulePass({ name: "old", summary: "" }, () => {}), libraryVersion: "0.0.1" };
  expect(() => imported.optimize(SHADER, { flags: "--old", passes: [pass] })).toThrow(/imports version 0\.0\.1/);
});
