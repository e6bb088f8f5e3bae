import { basename, dirname } from "node:path";
import { parseArgs } from "node:util";
import { deflateRawSync } from "node:zlib";
import { decode } from "../src/format/decode.js";
import { type RunOptions, type RunResult, runIr } from "../src/interpret/run.js";
import { entryPoints } from "../src/ir/entry-points.js";
import type { Ir } from "../src/ir/ir.js";
import { geometricMean, sum } from "../src/lab/statistics.js";
import { outlinePasses } from "../src/passes/outline/index.js";
import { sizePasses } from "../src/passes/size/index.js";
import { outputBytes } from "../src/pipeline/output.js";
import { type Pipeline, passStepsOf, type Step } from "../src/pipeline/pipeline.js";
import { recipeFor } from "../src/pipeline/recipes.js";
import { runPipeline } from "../src/pipeline/runner.js";
import { SMALLEST } from "../src/pipeline/size-recipe.js";
import { type BenchModule, BUNDLED_SHADERS, codeBytes, readModules } from "./support/modules.js";
import { Peer } from "./support/peer.js";
import { printTable } from "./support/print.js";

const STEP_LIMIT = 200_000;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { every: { type: "string", default: "1" }, only: { type: "string" } },
});
const modules = readModules(positionals.length > 0 ? positionals : [BUNDLED_SHADERS], Number(options.every));
const sourceOf = (module: BenchModule): string => basename(dirname(module.path));

function withModule<Result>(bytes: Uint8Array, use: (ir: Ir) => Result): Result {
  const ir = decode(bytes);
  const result = use(ir);
  ir.dispose();
  return result;
}

function optimizeAll(pipeline: Pipeline): Uint8Array[] {
  return modules.map(({ bytes }) =>
    withModule(bytes, (ir) => {
      runPipeline(ir, pipeline);
      return outputBytes(ir);
    }),
  );
}

/** Where spirv-opt fails, its input stands in for its output. */
function peerOutputs(peer: Peer): Uint8Array[] {
  return modules.map(({ path, bytes }) => peer.run(["-Os", "--skip-validation"], path).output ?? bytes);
}

/** One row for each source and one for all, from the indices of their modules. */
function bySource(cells: (indices: number[]) => number[], indices = modules.map((_, index) => index)) {
  const sources = [...new Set(indices.map((index) => sourceOf(modules[index])))];
  const row = (name: string, some: number[]) => [name, some.length, ...cells(some)];
  const inSource = (source: string): number[] => indices.filter((index) => sourceOf(modules[index]) === source);
  return [...sources.map((source) => row(source, inSource(source))), row("all", indices)];
}

const total = (values: readonly number[], indices: number[]): number => sum(indices.map((index) => values[index]));
const meanRatio = (values: readonly number[], base: readonly number[], indices: number[]): number =>
  geometricMean(indices.map((index) => values[index] / base[index]));

function printSizes(inlined: Uint8Array[], smallest: Uint8Array[]): void {
  const peer = Peer.find();
  const versions = new Map([["input", modules.map(({ bytes }) => bytes)]]);
  if (peer) versions.set("spirv-opt -Os", peerOutputs(peer));
  versions.set("-Os", inlined).set("-Oz", smallest);
  const measures: Record<string, (bytes: Uint8Array) => number> = {
    "Code bytes (without names, source text and line information)": codeBytes,
    "File bytes": (bytes) => bytes.length,
    "File bytes after deflate, file by file": (bytes) => deflateRawSync(bytes, { level: 9 }).length,
  };
  for (const [title, measure] of Object.entries(measures)) {
    const sizes = [...versions.values()].map((outputs) => outputs.map(measure));
    const [base, ours] = [sizes[1], sizes[sizes.length - 1]];
    printTable({
      title,
      columns: ["source", "modules", ...versions.keys(), `geomean of -Oz / ${[...versions.keys()][1]}`],
      rows: bySource((indices) => [...sizes.map((each) => total(each, indices)), meanRatio(ours, base, indices)]),
    });
  }
}

function run(bytes: Uint8Array, runOptions: RunOptions): RunResult | undefined {
  return withModule(bytes, (ir) => (entryPoints(ir).length > 0 ? runIr(ir, runOptions) : undefined));
}

/** The instructions that each version executes on the same inputs; empty unless all of them finish. */
function executedBy(input: Uint8Array, outputs: readonly Uint8Array[]): number[] {
  const first = run(input, { inputs: { seed: 1, invocations: 4 }, stepLimit: STEP_LIMIT });
  if (first?.status !== "finished") return [];
  const runs = [first, ...outputs.map((bytes) => run(bytes, { inputs: first.inputs, stepLimit: 4 * STEP_LIMIT }))];
  const counts = runs.map((result) => (result?.status === "finished" ? result.executed : 0));
  return counts.includes(0) ? [] : counts;
}

function printExecuted(inlined: Uint8Array[], smallest: Uint8Array[]): void {
  const counts = modules.map(({ bytes }, index) => executedBy(bytes, [inlined[index], smallest[index]]));
  const [ofInput, ofInlined, ofSmallest] = [0, 1, 2].map((version) => counts.map((each) => each[version]));
  const [inlinedBytes, smallestBytes] = [inlined.map(codeBytes), smallest.map(codeBytes)];
  printTable({
    title: "The trade, as geometric means over the modules that run to their end",
    columns: ["source", "modules", "code bytes -Oz / -Os", "executed -Oz / -Os", "executed -Oz / input"],
    rows: bySource(
      (indices) => [
        meanRatio(smallestBytes, inlinedBytes, indices),
        meanRatio(ofSmallest, ofInlined, indices),
        meanRatio(ofSmallest, ofInput, indices),
      ],
      counts.flatMap((each, index) => (each.length > 0 ? [index] : [])),
    ),
  });
}

function without(pipeline: Pipeline, name: string): Pipeline {
  return pipeline.flatMap((step): Step[] => {
    if (step.kind !== "pass") return [{ ...step, steps: without(step.steps, name) }];
    return step.name === name ? [] : [step];
  });
}

function printContributions(smallest: Uint8Array[]): void {
  const base = smallest.map(codeBytes);
  const all = base.map((_, index) => index);
  const used = new Set(passStepsOf(SMALLEST).map((step) => step.name));
  const names = [...outlinePasses, ...sizePasses].map((pass) => pass.name).filter((name) => used.has(name));
  printTable({
    title: "Code bytes of -Oz with one pass left out",
    columns: ["pass left out", "modules that grow", "geomean growth %", "total growth %"],
    rows: names.map((name) => {
      const sizes = optimizeAll(without(SMALLEST, name)).map(codeBytes);
      const grown = all.filter((index) => sizes[index] > base[index]).length;
      return [`--${name}`, grown, 100 * (meanRatio(sizes, base, all) - 1), 100 * (sum(sizes) / sum(base) - 1)];
    }),
  });
}

const smallest = optimizeAll(SMALLEST);
const wants = (part: string): boolean => options.only === undefined || options.only === part;
const inlined = wants("sizes") || wants("executed") ? optimizeAll(recipeFor("-Os")?.pipeline ?? []) : [];
if (wants("sizes")) printSizes(inlined, smallest);
if (wants("executed")) printExecuted(inlined, smallest);
if (wants("passes")) printContributions(smallest);
