// The scripts in scripts/checks must not pass when they have checked nothing.
import { spawnSync } from "node:child_process";
import { expect, test, vi } from "vitest";
import { checkEach, countOf, expectShare, filesUnder, rangeOf } from "../../scripts/checks/support.js";
import { randomShader } from "../../scripts/shader-generator/shader.js";
import { workspace } from "../support/commands.js";

test.each([
  ["verify-corpus.ts -O EMPTY", /no file/],
  ["verify-corpus.ts -O", /it is 0 of 0/],
  ["verify-corpus.ts --remove-dont-inline bench/shaders/skinning.vert.spv", /no change by a pass/],
  ["equiv-reference.ts EMPTY", /no file/],
  ["fuzz.ts 9..1", /FIRST..LAST/],
  ["validator-mutants.ts --count 0 bench/shaders", /--count takes a whole number from 1/],
  ["debug-info.ts --orders none bench/shaders", /--orders takes a whole number/],
])("%s fails", (line, message) => {
  const [script, ...args] = line.replace("EMPTY", workspace().root).split(" ");
  const command = ["scripts/run.mjs", `scripts/checks/${script}`, ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: "utf8" });
  expect([status, stdout + stderr]).toEqual([1, expect.stringMatching(message)]);
});

test("what they share refuses an empty folder, a count that is none, a small share and a check that is not awaited", () => {
  expect(() => filesUnder(["bench/shaders", "docs"])).toThrow("no file in docs");
  expect(() => countOf("--runs", "1e")).toThrow("--runs");
  expect([rangeOf("3"), rangeOf("3..5")]).toEqual([
    [3, 3],
    [3, 5],
  ]);
  expect(() => expectShare("modules that ran", 8, 10, 0.9)).toThrow("8 of 10");
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  checkEach(["awaits"], async () => {});
  log.mockRestore();
  expect(process.exitCode).toBe(1);
  process.exitCode = undefined;
});

test("a seed gives one shader, and another seed another", () => {
  expect(randomShader(1)).toBe(randomShader(1));
  const shaders = Array.from({ length: 50 }, (_, seed) => randomShader(seed));
  expect(new Set(shaders).size).toBe(50);
  for (const shader of shaders)
    expect(shader).toMatch(/^#version 450\n(?!.*(undefined|NaN)).*void main\(\) \{.*data\[16\] = sum;/s);
});
