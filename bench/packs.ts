// How small each project's modules pack together, beside spirv-opt's after the same flags. A project is a subfolder.
// usage: node scripts/run.mjs bench/packs.ts [--flags FLAGS] [--only REGEXP] [--check] FOLDER
//   --check  exit with status 1 if any of our packs is larger than spirv-opt's
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Optimizer } from "../src/api.js";
import { readModules } from "./support/modules.js";
import { Peer } from "./support/peer.js";
import { printTable } from "./support/print.js";

const COMPRESSORS = [
  ["xz", "-6"],
  ["zstd", "-3"],
  ["zstd", "-19"],
];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    flags: { type: "string", default: "-O --strip-debug --canonicalize-ids" },
    only: { type: "string", default: "" },
    check: { type: "boolean", default: false },
  },
});
if (positionals.length !== 1) throw new Error("name one folder, with a subfolder for each project");
const [folder] = positionals;
const flags = options.flags.split(/\s+/);
const [peer, optimizer] = [Peer.require(), new Optimizer({ flags })];

function packedSizes(modules: readonly Uint8Array[]): number[] {
  const input = Buffer.concat(modules);
  return COMPRESSORS.map(([program, level]) => {
    const { status, stdout, error } = spawnSync(program, [level, "-T1", "-c"], { input, maxBuffer: 1 << 30 });
    if (status !== 0) throw error ?? new Error(`${program} failed`);
    return stdout.length;
  });
}

function measure(project: string): { project: string; count: number; ours: number[]; theirs: number[] } {
  // A module on which spirv-opt fails is left out on both sides.
  const pairs = readModules([join(folder, project)]).flatMap(({ path, bytes }) => {
    const { output } = peer.run(flags, path);
    return output ? [[optimizer.run(bytes), output]] : [];
  });
  if (pairs.length === 0) throw new Error(`spirv-opt fails on every module of ${project}`);
  const [ours, theirs] = [0, 1].map((side) => packedSizes(pairs.map((pair) => pair[side])));
  return { project, count: pairs.length, ours, theirs };
}

const results = readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && new RegExp(options.only).test(entry.name))
  .map(({ name }) => measure(name));
if (results.length === 0) throw new Error(`no project in ${folder}`);
printTable({
  title: `Bytes of each project's pack after ${options.flags}, and their ratio to spirv-opt's`,
  columns: ["project", "modules", ...COMPRESSORS.flatMap((command) => [command.join(" "), "ratio"])],
  rows: results.map(({ project, count, ours, theirs }) => [
    project,
    count,
    ...ours.flatMap((size, index) => [size, size / theirs[index]]),
  ]),
});
const larger = results.filter(({ ours, theirs }) => ours.some((size, index) => size > theirs[index])).length;
console.log(`${results.length - larger} passed, ${larger} failed`);
if (options.check && larger > 0) process.exitCode = 1;
