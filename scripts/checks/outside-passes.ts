// The example passes, as a user who has only the package would type-check, load, compare and search with them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { PipelineComparison } from "../../src/lab/compare/summary.js";
import type { SearchSummary } from "../../src/lab/search/summary.js";

const PASSES = ["fuse-multiply-add", "hoist-reciprocals"];

/** `installed` is a folder in which the package is installed. */
export function useOutsidePasses(installed: string): void {
  const cwd = join(installed, "research");
  const run = (program: string, ...args: string[]): string => execFileSync(program, args, { cwd, encoding: "utf8" });
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }\n');
  cpSync("bench/shaders", join(cwd, "shaders"), { recursive: true });
  copyFileSync("test/shaders/divisions.spvasm", join(cwd, "shaders/divisions.spvasm"));
  const sources = PASSES.map((name) => `${name}.ts`);
  for (const name of sources)
    copyFileSync(join(installed, "node_modules/spirv-ts-opt/examples", name), join(cwd, name));
  run(resolve("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", ...sources);

  const runsTypeScript = Boolean(Reflect.get(process.features, "typescript"));
  const loads = PASSES.map((name) => `--load-pass=${name}.${runsTypeScript ? "ts" : "js"}`);
  const lab = (...args: string[]) =>
    JSON.parse(run("../node_modules/.bin/spirv-ts-lab", ...args, ...loads, "--jobs=2", "--json"));

  const sides = ["-O", "-O --fuse-multiply-add", "--hoist-reciprocals"].map((flags) => `--pipeline=${flags}`);
  const { pipelines }: PipelineComparison = lab("compare", "shaders", ...sides);
  assert.deepEqual(
    pipelines.map(({ failures, notChecked }) => failures + notChecked),
    [0, 0, 0],
  );
  const [fused, hoisted] = [pipelines[1].againstBaseline, pipelines[2].againstInput];
  assert.ok(fused.executed && fused.executed.value < 1, "fusing saves executed instructions");
  assert.ok(hoisted.bytes && hoisted.bytes.worse > 0, "a reciprocal is made before some loop");

  const exhaustive = [
    "--strategy=exhaustive",
    "--depth=2",
    `--passes=${PASSES}`,
    "--hold-out=0",
    "--objective=executed",
  ];
  const { best, check, failures, rejections }: SearchSummary = lab(
    "search",
    "-O",
    "shaders/divisions.spvasm",
    ...exhaustive,
  );
  assert.ok(best.flags.includes("--fuse-multiply-add"), `the winner fuses, but it is ${best.flags.join(" ")}`);
  assert.deepEqual([check?.tested, failures, rejections], [1, 0, []]);
}
