// The cost of each pass, analysis and stage, measured with the benchmark package, beside spirv-opt if it is on PATH.
// usage: npm run bench -- [--only REGEXP] [--every N] [--seconds S] [FILE_OR_FOLDER...]
import { parseArgs } from "node:util";
import Benchmark from "benchmark";
import { decode } from "../src/format/decode.js";
import { encode } from "../src/format/encode.js";
import { attemptWork } from "../src/lab/cost/cost.js";
import { analysisItems, type CostItem, measurablePasses, passItem, STAGE_ITEMS } from "../src/lab/cost/items.js";
import { metricsOf } from "../src/lab/metrics.js";
import { median, sum } from "../src/lab/statistics.js";
import type { Cell } from "../src/lab/table.js";
import { BUNDLED_SHADERS, readModules } from "./support/modules.js";
import { Peer } from "./support/peer.js";
import { printMachine, printTable } from "./support/print.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "" },
    every: { type: "string", default: "1" },
    seconds: { type: "string", default: "0.2" },
  },
});
const modules = readModules(positionals.length > 0 ? positionals : [BUNDLED_SHADERS], Number(values.every));
const originals = modules.map(({ bytes }) => decode(bytes));
const instructions = sum(originals.map((ir) => metricsOf(ir).instructions));
const peer = Peer.find();
/** A child's CPU time comes in whole milliseconds, so a few small modules are run several times. */
const PEER_ROUNDS = Math.ceil(20 / modules.length) | 1;

function measure(work: () => void): { milliseconds: number; margin: number } {
  const benchmark = new Benchmark(work, { maxTime: Number(values.seconds), minTime: 0.01, initCount: 3 }).run();
  if (benchmark.error) throw benchmark.error;
  return { milliseconds: 1000 * benchmark.stats.mean, margin: benchmark.stats.rme };
}

/** A pass needs a fresh module each time, so its figure includes one snapshot, which is listed too. */
function workOf(item: CostItem): () => void {
  if (item.kind !== "pass") {
    const prepared = originals.map((ir) => item.prepare(ir.clone()));
    return () => prepared.map((work) => work());
  }
  return () => {
    for (const original of originals) {
      const ir = original.clone();
      attemptWork(item.prepare(ir));
      ir.dispose();
    }
  };
}

/** spirv-opt cannot time a pass finely enough, so both sides read, transform and write, with no validation. */
function besidePeer(item: CostItem, passMilliseconds: number): Cell[] {
  if (!peer) return [];
  if (item.kind !== "pass" || !peer.knows(`--${item.name}`)) return [undefined, undefined, undefined];
  const round = (): number =>
    sum(modules.map(({ path }) => peer.run(["--skip-validation", `--${item.name}`], path).seconds));
  const [ours, theirs] = [passMilliseconds + readAndWrite, 1000 * median(Array.from({ length: PEER_ROUNDS }, round))];
  return [ours, theirs, theirs / ours];
}

const readAndWrite = measure(() => {
  for (const { bytes } of modules) {
    const ir = decode(bytes);
    encode(ir);
    ir.dispose();
  }
}).milliseconds;

printMachine();
const items = [...STAGE_ITEMS, ...analysisItems(), ...measurablePasses().map((step) => passItem(step))];
const peerColumns = peer ? ["with decode and encode", "spirv-opt less start-up", "ratio"] : [];
printTable({
  title: `Milliseconds for one run over ${modules.length} modules, ${instructions} instructions in all`,
  columns: ["name", "kind", "ms", "± %", "ns/instruction", ...peerColumns],
  rows: items
    .filter(({ name }) => new RegExp(values.only ?? "").test(name))
    .map((item) => {
      const { milliseconds, margin } = measure(workOf(item));
      const perInstruction = (1e6 * milliseconds) / instructions;
      return [item.name, item.kind, milliseconds, margin, perInstruction, ...besidePeer(item, milliseconds)];
    }),
});
