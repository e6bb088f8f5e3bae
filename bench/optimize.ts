// A pipeline beside spirv-opt: the CPU time of a whole batch, the median module when warm, and the sizes.
// usage: node scripts/run.mjs bench/optimize.ts [--flags=-O] [--peer-flags=FLAGS] [--every N] [FILE_OR_FOLDER...]
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Optimizer } from "../src/api.js";
import { geometricMean, median, quantile, sum } from "../src/lab/statistics.js";
import { BUNDLED_SHADERS, codeBytes, readModules, scratchFolder } from "./support/modules.js";
import { Peer } from "./support/peer.js";
import { printMachine, printTable } from "./support/print.js";
import { ownCpuSeconds, runOurs } from "./support/processes.js";

const WARM_ROUNDS = 3;
const WARM_UP_SECONDS = 4;
/** A child's CPU time comes in whole milliseconds, so less than half of one cannot be told from none. */
const PEER_RESOLUTION_SECONDS = 0.0005;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { flags: { type: "string" }, "peer-flags": { type: "string" }, every: { type: "string", default: "1" } },
});
const flags = (values.flags ?? "-O").split(" ");
const peerFlags = values["peer-flags"]?.split(" ") ?? flags;
const modules = readModules(positionals.length > 0 ? positionals : [BUNDLED_SHADERS], Number(values.every));
const peer = Peer.require();

/** One process, on one job, with its start-up, compilation and files. */
function batchSeconds(): number {
  const folder = scratchFolder();
  mkdirSync(join(folder, "in"));
  for (const { name, bytes } of modules) writeFileSync(join(folder, "in", name), bytes);
  return runOurs("spirv-ts-opt", [...flags, "--jobs=1", "--out-dir", join(folder, "out"), join(folder, "in")])
    .cpuSeconds;
}

const optimizer = new Optimizer({ flags });
const timeEach = (): number[] =>
  modules.map(({ bytes }) => {
    const start = ownCpuSeconds();
    optimizer.run(bytes);
    return ownCpuSeconds() - start;
  });
for (const start = ownCpuSeconds(); ownCpuSeconds() - start < WARM_UP_SECONDS; ) timeEach();
const rounds = Array.from({ length: WARM_ROUNDS }, timeEach);

const results = modules.map(({ bytes, path }, index) => {
  const { output, seconds } = peer.run(peerFlags, path);
  return {
    ourSeconds: median(rounds.map((round) => round[index])),
    peerSeconds: Math.max(seconds, PEER_RESOLUTION_SECONDS),
    input: codeBytes(bytes),
    ours: codeBytes(optimizer.run(bytes)),
    theirs: codeBytes(output ?? bytes),
    peerFailed: !output,
  };
});
const all = (key: "ourSeconds" | "peerSeconds" | "input" | "ours" | "theirs"): number[] =>
  results.map((each) => each[key]);
const speedUps = results.map(({ ourSeconds, peerSeconds }) => peerSeconds / ourSeconds);
const [batch, peerTotal] = [batchSeconds(), sum(all("peerSeconds"))];
const failures = results.filter(({ peerFailed }) => peerFailed).length;
const grown = (side: "ours" | "theirs"): number => results.filter((each) => each[side] > each.input).length;

printMachine();
printTable({
  title: `${flags.join(" ")} on ${modules.length} modules. spirv-opt's ${1000 * peer.startUp} ms of start-up are left out.`,
  columns: ["time", "ours", "spirv-opt", "speed-up"],
  rows: [
    ["whole batch, cold, CPU s", batch, peerTotal, peerTotal / batch],
    ["whole batch, warm, CPU s", sum(all("ourSeconds")), peerTotal, peerTotal / sum(all("ourSeconds"))],
    [
      "median module, warm, CPU ms",
      1000 * median(all("ourSeconds")),
      1000 * median(all("peerSeconds")),
      median(speedUps),
    ],
    ["the tenth with least speed-up", undefined, undefined, quantile(speedUps, 0.1)],
  ],
});
printTable({
  title: `Bytes without names and lines, from ${sum(all("input"))}. spirv-opt fails on ${failures}; there the input counts.`,
  columns: ["size", "ours", "spirv-opt", "ratio"],
  rows: [
    ["total", sum(all("ours")), sum(all("theirs")), sum(all("ours")) / sum(all("theirs"))],
    [
      "geometric mean",
      geometricMean(all("ours")),
      geometricMean(all("theirs")),
      geometricMean(results.map((each) => each.ours / each.theirs)),
    ],
    ["modules that grow", grown("ours"), grown("theirs"), undefined],
  ],
});
