import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { type OptimizeOptions, optimize } from "../../src/api.js";
import { parseFlags } from "../../src/pipeline/flags.js";
import { passes, repeat, untilFixedPoint } from "../../src/pipeline/pipeline.js";
import { settingFlags } from "../../src/pipeline/settings.js";
import { refusalOf } from "../support/modules.js";

const SHADER = readFileSync("bench/shaders/skinning.vert.spv");

function passesRun(options: OptimizeOptions): string[] {
  const names = new Set<string>();
  optimize(SHADER, { ...options, hooks: [{ before: ({ step }) => void names.add(step.name) }] });
  return [...names];
}

test.each(["-O", "-Ofast", "-Os", "-Oz"])("it takes passes out of %s and leaves the rest", (recipe) => {
  const skipped = ["merge-blocks", "scalar-replacement"];
  const all = passesRun({ flags: recipe });
  const rest = all.filter((name) => !skipped.includes(name));
  expect(rest).toHaveLength(all.length - 2);
  expect(passesRun({ flags: ["--skip-pass", skipped[0], recipe, `--skip-pass=--${skipped[1]}`] })).toEqual(rest);
  expect(passesRun({ flags: `${recipe} --skip-pass=${skipped[0]}`, skipPasses: [skipped[1]] })).toEqual(rest);
});

test("it reaches nested groups, the pipeline option and a pass's other name", () => {
  const pipeline = [repeat(2, [...passes("ccp"), untilFixedPoint(passes("ssa-rewrite"))])];
  expect(passesRun({ pipeline, flags: "--skip-pass eliminate-local-multi-store" })).toEqual(["ccp"]);
  const readConfig = () => "--repeat=2 --ccp --fixed-point --ssa-rewrite --end --end\n--skip-pass ssa-rewrite\n";
  const parsed = parseFlags(["-Oconfig=file", "--ssa-rewrite"], { readConfig });
  expect(parsed.pipeline).toEqual([repeat(2, passes("ccp"))]);
  expect(settingFlags(parsed.settings)).toEqual(["--skip-pass=ssa-rewrite"]);
});

test("an unknown name is refused, with its line and a suggestion", () => {
  const message = expect.stringContaining("did you mean loop-unroll?");
  expect(refusalOf(() => parseFlags("-O\n--skip-pass loop-unrol"))).toMatchObject([{ line: 2, message }]);
  expect(refusalOf(() => optimize(SHADER, { skipPasses: ["loop-unrol"] }))).toMatchObject([{ message }]);
});
