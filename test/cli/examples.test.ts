import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { disassemble, validate } from "../../src/api.js";
import { scriptOf } from "../support/commands.js";

const SHADER = "bench/shaders/skinning.vert.spv";
const OWN_PASS = ["--load-pass", "examples/unroll-hints-pass.mjs"];

function node(...args: string[]): Buffer {
  return execFileSync(process.execPath, args);
}

test("move-a-pass finds that the position matters", () => {
  const sizes = node("examples/move-a-pass.mjs", "bench/shaders/lighting.frag.spv")
    .toString()
    .match(/[\d,]{5}$/gm);
  expect(new Set(sizes).size).toBeGreaterThan(1);
});

test("watch-loops reads the analysis after each pass", () => {
  expect(node("examples/watch-loops.mjs", SHADER).toString()).toMatch(/^ssa-rewrite: \d+ blocks, 2 loops$/m);
});

test("unroll-hints-pass works through --load-pass", () => {
  const hints = (flag: string): number => {
    const output = node(scriptOf("opt"), ...OWN_PASS, flag, SHADER);
    expect(validate(output).valid).toBe(true);
    return disassemble(output).split(" Unroll").length - 1;
  };
  expect(disassemble(readFileSync(SHADER))).not.toContain("Unroll");
  expect([hints("--hint-unroll=1"), hints("--hint-unroll=100")]).toEqual([0, 2]);
});

test("custom-search agrees with the command, also in workers", () => {
  const config = node("examples/custom-search.mjs", SHADER).toString();
  const flags = "--objective examples/branches-objective.mjs --strategy genetic --trials 100 --jobs 2 --json".split(
    " ",
  );
  const { best } = JSON.parse(node(scriptOf("lab"), "search", SHADER, ...OWN_PASS, ...flags).toString());
  expect(config).toContain(` scores ${best.score}\n`);
  expect(config.match(/--\S+/g)).toEqual(best.flags);
});
