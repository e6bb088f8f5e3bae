// Instructions executed on the interpreter after each of our recipes, against spirv-opt's -O, in geometric mean.
// usage: node scripts/run.mjs bench/executed.ts [--every N] [--reference DIR] [--worst N] FILE_OR_FOLDER...
//   --reference DIR   spirv-opt -O's outputs, named as FOLDER-FILE; without it, spirv-opt must be on PATH
//   --worst N         also list the N modules where our -O does worst
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { optimize } from "../src/api.js";
import { decode } from "../src/format/decode.js";
import { BRISK, planTrials } from "../src/interpret/plan.js";
import { Subject } from "../src/interpret/subject.js";
import { geometricMean, sum } from "../src/lab/statistics.js";
import { type BenchModule, readModules } from "./support/modules.js";
import { printTable } from "./support/print.js";

const RECIPES = ["-O", "-Os", "-Oz"];
const EFFORT = { ...BRISK, probes: false, candidates: 4, trials: 4 };

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { every: { type: "string", default: "1" }, reference: { type: "string" }, worst: { type: "string" } },
});

function referenceOutput({ name, path }: BenchModule): Uint8Array {
  if (options.reference) return readFileSync(join(options.reference, name));
  return execFileSync("spirv-opt", ["-O", path, "-o", "-"], { maxBuffer: 1 << 30 });
}

/** The input's and each recipe's count over spirv-opt's, on the trials that every version finishes. */
function ratiosOf(module: BenchModule): number[] | undefined {
  const original = new Subject(decode(module.bytes));
  const { trials } = planTrials(original, EFFORT);
  if (trials.length === 0) return undefined;
  const outputs = [referenceOutput(module), ...RECIPES.map((recipe) => optimize(module.bytes, { flags: [recipe] }))];
  const [reference, ...ours] = outputs.map((bytes) => new Subject(decode(bytes)));
  const runs = trials.map((trial) =>
    [reference, original, ...ours].map((each) => each.outcome(trial, 4 * EFFORT.stepLimit)),
  );
  const finished = runs.filter((outcomes) => outcomes.every(({ halt }) => !halt));
  const total = (version: number): number => sum(finished.map((outcomes) => outcomes[version].executed));
  return finished.length > 0 ? [original, ...ours].map((_, index) => total(index + 1) / total(0)) : undefined;
}

const modules = readModules(positionals, Number(options.every));
const measured = modules.flatMap((module) => {
  const ratios = ratiosOf(module);
  return ratios ? [{ name: module.name, ratios }] : [];
});
const columns = ["input", ...RECIPES];
const shown = (ratio: number): string => ratio.toFixed(3);
printTable({
  title: `Instructions executed, over spirv-opt -O's: ${measured.length} of ${modules.length} modules ran`,
  columns: ["", ...columns],
  rows: [
    ["geometric mean", ...columns.map((_, index) => shown(geometricMean(measured.map(({ ratios }) => ratios[index]))))],
    ...measured
      .toSorted((a, b) => b.ratios[1] - a.ratios[1])
      .slice(0, Number(options.worst ?? 0))
      .map(({ name, ratios }) => [name, ...ratios.map(shown)]),
  ],
});
