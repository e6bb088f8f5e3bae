// What vertex and fragment shaders save when they are optimized together, against each optimized alone.
// usage: node scripts/run.mjs bench/stages.ts [--flags=FLAGS] [--each] FOLDER...
//   FOLDER  has vertex and fragment shaders, which are paired by name
//   --each  also list the pairs that gain
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { Optimizer } from "../src/api.js";
import { decode } from "../src/format/decode.js";
import { metricsOf } from "../src/lab/metrics.js";
import { geometricMean, sum } from "../src/lab/statistics.js";
import { optimizeStages } from "../src/optimize-stages.js";
import { trafficOf } from "../src/stages/link.js";
import { stagesOf } from "../src/stages/order.js";
import { codeBytes } from "./support/modules.js";
import { pairsUnder } from "./support/pairs.js";
import { printTable } from "./support/print.js";

const MEASURES = ["output components", "vertex instructions", "fragment instructions", "bytes"];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { flags: { type: "string", default: "-O" }, each: { type: "boolean" } },
});

function measure(modules: readonly Uint8Array[]): number[] {
  const irs = modules.map((bytes) => decode(bytes));
  const { written } = trafficOf(irs, stagesOf(irs, []));
  return [written, ...irs.map((ir) => metricsOf(ir).instructions), sum(modules.map(codeBytes))];
}

const optimizer = new Optimizer({ flags: options.flags });
const results = pairsUnder(positionals).map((files) => {
  const inputs = files.map((file) => readFileSync(file));
  const alone = measure(inputs.map((bytes) => optimizer.run(bytes)));
  return { name: basename(files[1]), alone, linked: measure(optimizeStages(inputs, { flags: options.flags })) };
});
if (results.length === 0) throw new Error("no vertex and fragment shader have one name and match");

const gaining = results.filter(({ alone, linked }) => linked[0] < alone[0]);
if (options.each) {
  const rows = gaining.map(({ name, alone, linked }) => [name, ...alone.map((each, at) => `${each} > ${linked[at]}`)]);
  printTable({ columns: ["pair", ...MEASURES], rows });
}
printTable({
  title: `${results.length} pairs with ${options.flags}, of which ${gaining.length} gain`,
  columns: ["", "alone", "linked", "ratio of totals", "geometric mean"],
  rows: MEASURES.map((name, at) => {
    const [alone, linked] = [sum(results.map((each) => each.alone[at])), sum(results.map((each) => each.linked[at]))];
    const ratios = results.map((each) => each.linked[at] / each.alone[at]).filter((ratio) => ratio > 0);
    return [name, alone, linked, linked / alone, geometricMean(ratios)];
  }),
});
