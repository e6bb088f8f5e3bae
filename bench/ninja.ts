// A real Ninja build that optimizes each module with -O: clean, and again after one module of median size has changed.
// usage: node scripts/run.mjs bench/ninja.ts [--every N] [--runs N] FILE_OR_FOLDER...   (after npm run build)
// It needs ninja, cmake and spirv-opt.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { median } from "../src/lab/statistics.js";
import { readModules, scratchFolder } from "./support/modules.js";
import { printMachine, printTable } from "./support/print.js";
import { mustRun, ourCommand } from "./support/processes.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { every: { type: "string", default: "1" }, runs: { type: "string", default: "5" } },
});
const modules = readModules(positionals, Number(values.every));
const root = scratchFolder();
// The resident process is then the benchmark's own.
process.env.TMPDIR = root;
const plain = ourCommand("spirv-ts-opt");
const client = join(root, "client");
const stopServer = (): void => void mustRun([...plain, "--stop-server"]);

const names = modules.map((_, index) => `${index}.spv`);
const bySize = modules.map(({ bytes }, index) => ({ bytes, index })).sort((a, b) => a.bytes.length - b.bytes.length);
const changing = bySize[bySize.length >> 1];

function oneCallEach(command: readonly string[]): (folder: string) => void {
  const rule = `rule optimize\n  command = '${command.join("' '")}' -O $in -o $out\n`;
  const steps = names.map((name) => `build out/${name}: optimize ../in/${name}\n`);
  return (folder) => writeFileSync(join(folder, "build.ninja"), rule + steps.join(""));
}

function withCMakeModule(folder: string): void {
  const lists = `cmake_minimum_required(VERSION 3.20)
    project(bench NONE)
    find_package(spirv-ts-opt CONFIG REQUIRED PATHS "${resolve(".")}")
    spirv_ts_optimize(shaders SHADERS in/${names.join(" in/")} OUTPUT_DIRECTORY out FLAGS -O)`;
  writeFileSync(join(root, "CMakeLists.txt"), lists);
  mustRun(["cmake", "-G", "Ninja", "-S", root, "-B", folder]);
}

interface Way {
  readonly name: string;
  configure(folder: string): void;
  beforeCleanBuild?(): void;
}

/** In this order, since the cold client leaves its process for the warm one. */
const WAYS: readonly Way[] = [
  { name: "spirv-opt", configure: oneCallEach(["spirv-opt"]) },
  { name: "spirv-ts-opt, plain", configure: oneCallEach(plain) },
  { name: "client, no process yet", configure: oneCallEach([client]), beforeCleanBuild: stopServer },
  { name: "client, after one build", configure: oneCallEach([client]) },
  { name: "CMake module", configure: withCMakeModule },
];

let edits = 0;

/** The seconds of a clean build and of one after a change. */
function buildTwice(way: Way, folder: string): [number, number] {
  rmSync(join(folder, "out"), { recursive: true, force: true });
  way.beforeCleanBuild?.();
  const clean = mustRun(["ninja", "-C", folder]).wallSeconds;
  // A new generator word changes the content, but not the work.
  const bytes = Buffer.from(changing.bytes);
  bytes.writeUInt32LE(++edits, 8);
  writeFileSync(join(root, "in", names[changing.index]), bytes);
  return [clean, mustRun(["ninja", "-C", folder]).wallSeconds];
}

mkdirSync(join(root, "in"));
for (const [index, { bytes }] of modules.entries()) writeFileSync(join(root, "in", names[index]), bytes);
mustRun([...plain, "--make-client", client]);
const folders = WAYS.map((way, index) => {
  const folder = join(root, `build-${index}`);
  mkdirSync(folder);
  way.configure(folder);
  return folder;
});
try {
  // The ways take turns, so that a change in the machine's load falls on all alike.
  const runs = Array.from({ length: Number(values.runs) }, () => WAYS.map((way, at) => buildTwice(way, folders[at])));
  const seconds = (way: number, build: number): number => median(runs.map((run) => run[way][build]));
  printMachine();
  printTable({
    title: `Ninja on ${availableParallelism()} cores, ${modules.length} modules, wall time, median of ${runs.length}`,
    columns: ["optimizer", "clean s", "times as fast", "one changed ms", "times as fast"],
    rows: WAYS.map(({ name }, way) => [
      name,
      seconds(way, 0),
      seconds(0, 0) / seconds(way, 0),
      1000 * seconds(way, 1),
      seconds(0, 1) / seconds(way, 1),
    ]),
  });
} finally {
  stopServer();
}
