// What shaders cost on a GPU, by the static counts of Mesa's compiler for AMD's Navi 10. Nothing is run.
// usage: node scripts/run.mjs bench/gpu.ts [--flags=FLAGS] [--every N] [--each] [--max-ratio R] [FILE_OR_FOLDER...]
//   --flags=FLAGS   ours, -Ofast by default; spirv-opt runs -O
//   --each          also list every module; this is the default for bench/vertex-shaders, the default input
//   --max-ratio R   fail if our instructions are over R times the input's or spirv-opt's, or registers rise
//   --driver FILE   RADV's ICD manifest
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { optimize } from "../src/api.js";
import { decode } from "../src/format/decode.js";
import { encode } from "../src/format/encode.js";
import { geometricMean } from "../src/lab/statistics.js";
import { planPipeline } from "./gpu/plan.js";
import { type BenchModule, readModules, scratchFolder } from "./support/modules.js";
import { Peer } from "./support/peer.js";
import { printTable } from "./support/print.js";
import { mustRun } from "./support/processes.js";

const METRICS = ["Instructions", "VGPRs", "Inverse Throughput"];
const SECONDS_FOR_EACH = "60";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    flags: { type: "string", default: "-Ofast" },
    every: { type: "string", default: "1" },
    each: { type: "boolean" },
    "max-ratio": { type: "string" },
    driver: { type: "string", default: "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json" },
  },
});

const [peer, folder] = [Peer.require(), scratchFolder()];
const compiler = join(folder, "vkcost");
mustRun(["cc", "-O1", "bench/gpu/vkcost.c", "-o", compiler, "-lvulkan"]);

function write(name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const partners = new Map<string, string>();
function compilePartner(stage: string, source: string): string {
  const path = partners.get(source) ?? join(folder, `partner-${partners.size}.spv`);
  if (!partners.has(source)) mustRun(["glslang", "-V", write(`partner.${stage}`, source), "-o", path]);
  partners.set(source, path);
  return path;
}

/** Each metric for the input, spirv-opt's output and ours. Undefined if the driver cannot take the input. */
function costsOf({ name, bytes }: BenchModule): number[][] | undefined {
  const ir = decode(bytes);
  const plan = planPipeline(ir, compilePartner);
  if (!plan) return undefined;
  const module = encode(ir);
  const input = write("input.spv", module);
  const theirs = write("peer.spv", peer.run(["-O"], input).output ?? module);
  const ours = write("ours.spv", optimize(module, { flags: options.flags }));
  const { stdout, stderr, status } = spawnSync(compiler, [SECONDS_FOR_EACH, write("plan", plan), input, theirs, ours], {
    encoding: "utf8",
    env: { ...process.env, VK_ICD_FILENAMES: options.driver, VK_DRIVER_FILES: options.driver },
  });
  if (status === 2 && /Instance|Devices|driver/.test(stderr)) throw new Error(`RADV does not start: ${stderr}`);
  const lines = stdout.split("\n").filter((line) => line.startsWith("ok"));
  if (!stdout.startsWith("ok")) return undefined;
  if (lines.length < 3) throw new Error(`the driver takes ${name}, but not once it is optimized: ${stdout}${stderr}`);
  return METRICS.map((metric) =>
    lines.map((line) => Math.max(Number(line.split(`\t${metric}=`)[1].split("\t")[0]), 1)),
  );
}

const modules = readModules(positionals.length > 0 ? positionals : ["bench/vertex-shaders"], Number(options.every));
const measured = modules.flatMap((module) => {
  const costs = costsOf(module);
  return costs ? [{ name: module.name, costs }] : [];
});
if (measured.length === 0) throw new Error("the driver took none of the modules");

if (options.each || positionals.length === 0) {
  printTable({
    title: "Machine instructions (vector registers)",
    columns: ["module", "input", "spirv-opt -O", options.flags],
    rows: measured.map(({ name, costs: [counts, registers] }) => [
      name,
      ...counts.map((count, at) => `${count} (${registers[at]})`),
    ]),
  });
}
const ratios = METRICS.map((_, metric) =>
  [0, 1].map((base) => geometricMean(measured.map(({ costs }) => costs[metric][2] / costs[metric][base]))),
);
printTable({
  title: `${options.flags}, in geometric mean over ${measured.length} of ${modules.length} modules`,
  columns: ["", "of the input's", "of spirv-opt -O's"],
  rows: METRICS.map((metric, index) => [metric, ...ratios[index].map((ratio) => ratio.toFixed(3))]),
});
const [instructions, registers] = ratios.map((pair) => Math.max(...pair));
if (options["max-ratio"] && (instructions > Number(options["max-ratio"]) || registers > 1)) process.exitCode = 1;
