// Search on ten mid-size shaders: orders per CPU second beside a loop over spirv-opt, and what 500 trials gain over -Os.
// usage: node scripts/run.mjs bench/search.ts [--trials N] [--shaders N] [--only speed|gain] [FILE_OR_FOLDER...]

import { parseArgs } from "node:util";
import { optimize } from "../src/api.js";
import type { SearchOptions } from "../src/lab/search/plan.js";
import { search } from "../src/lab/search/search.js";
import type { Trial } from "../src/lab/search/trial.js";
import { defaultSearchPasses } from "../src/lab/space.js";
import { geometricMean, sum } from "../src/lab/statistics.js";
import { configText, pipelineFlags } from "../src/pipeline/config-text.js";
import { parseFlags } from "../src/pipeline/flags.js";
import { flagOf, type Pipeline, passStepsOf } from "../src/pipeline/pipeline.js";
import { type BenchModule, BUNDLED_SHADERS, readModules } from "./support/modules.js";
import { Peer } from "./support/peer.js";
import { printMachine, printTable } from "./support/print.js";
import { cpuSecondsOf } from "./support/processes.js";

const MID_SIZE = { least: 8_000, most: 32_000 };
/** spirv-opt runs this many of the same orders, evenly spread. */
const PEER_ORDERS = 25;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { trials: { type: "string" }, shaders: { type: "string" }, only: { type: "string" } },
});
const trials = Number(values.trials ?? 500);

function evenlySpread<Item>(items: readonly Item[], most: number): Item[] {
  const count = Math.min(most, items.length);
  return Array.from({ length: count }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / count)]);
}

const candidates = readModules(positionals.length > 0 ? positionals : [BUNDLED_SHADERS]);
const shaders = evenlySpread(
  candidates.filter(({ bytes }) => bytes.length >= MID_SIZE.least && bytes.length <= MID_SIZE.most),
  Number(values.shaders ?? 10),
);

/** The CPU time of the trials, and apart from it that of verifying the winner, which a loop over spirv-opt does not do. */
async function timeSearch(shader: BenchModule, options: SearchOptions) {
  const orders: Pipeline[] = [];
  const start = process.cpuUsage();
  let seconds = 0;
  const onTrial = ({ pipeline }: Trial): void => {
    if (orders.push(pipeline) < trials) return;
    const { user, system } = process.cpuUsage(start);
    seconds = (user + system) / 1e6;
  };
  const total = await cpuSecondsOf(() => search([shader], { ...options, trials, onTrial }));
  return { orders, seconds, checkSeconds: total - seconds };
}

/** Both sides run the same orders, so the search is held to the passes that both have. */
async function measureSpeed(peer: Peer): Promise<void> {
  const common = (pipeline: Pipeline) => passStepsOf(pipeline).filter((step) => peer.knows(flagOf(step)));
  const starts = [{ name: "-Os", pipeline: common(parseFlags("-Os").pipeline) }];
  const options = { trials, starts, passes: common(defaultSearchPasses()) };
  for (const shader of shaders) await search([shader], { ...options, seed: 2, trials: trials / 2 });

  const rows: [string, ...number[]][] = [];
  for (const shader of shaders) {
    const { orders, seconds: shared, checkSeconds } = await timeSearch(shader, options);
    const { seconds: alone } = await timeSearch(shader, { ...options, memoryBytes: 0 });
    const sample = evenlySpread(orders, PEER_ORDERS).map((order) => peer.run(pipelineFlags(order), shader.path));
    const loop = sample.length / sum(sample.map(({ seconds }) => seconds + peer.startUp));
    const [withSharing, without] = [trials / shared, trials / alone];
    const figures = [loop, withSharing, withSharing / loop, without, without / loop, checkSeconds];
    rows.push([shader.name, shader.bytes.length, ...figures]);
  }
  const means = [1, 2, 3, 4, 5, 6, 7].map((column) => geometricMean(rows.map((row) => Number(row[column]))));
  printTable({
    title:
      "Orders per CPU second of a hill-climbing search in a warm process, and of one spirv-opt process for each order",
    columns: ["shader", "bytes", "spirv-opt", "search", "ratio", "with no sharing", "ratio", "winner's check, s"],
    rows: [...rows, ["geometric mean", ...means]],
  });
}

async function gainOf(shader: BenchModule): Promise<{ recipe: number; bestRecipe: number; best: number }> {
  const { best, starts } = await search([shader], { trials });
  const replayed = optimize(shader.bytes, { flags: configText(best.trial.pipeline) });
  if (replayed.length !== best.trial.bytes) throw new Error(`${shader.name}: the best order replays to another size`);
  const recipe = optimize(shader.bytes, { flags: "-Os" }).length;
  return { recipe, bestRecipe: Math.min(...starts.map(({ tuning }) => tuning.bytes)), best: replayed.length };
}

async function measureGain(): Promise<void> {
  const gains = [];
  for (const shader of shaders) gains.push({ name: shader.name, ...(await gainOf(shader)) });
  printTable({
    title: `Bytes after ${trials} trials, replayed from the -Oconfig text`,
    columns: ["shader", "-Os", "best recipe", "search", "against -Os"],
    rows: gains.map(({ name, recipe, bestRecipe, best }) => [name, recipe, bestRecipe, best, best / recipe]),
  });
  const underOs = gains.filter(({ best, recipe }) => best < recipe).length;
  const underAll = gains.filter(({ best, bestRecipe }) => best < bestRecipe).length;
  console.log(
    `Of ${gains.length} shaders, ${underOs} are smaller than with -Os, and ${underAll} than with any recipe.`,
  );
}

printMachine();
if (values.only !== "gain") await measureSpeed(Peer.require());
if (values.only !== "speed") await measureGain();
