// How a batch scales: peak memory as it gets longer, and throughput with a second job.
// usage: node scripts/run.mjs bench/batch.ts FILE_OR_FOLDER...   (after npm run build; COUNT=n for other than 10,000)
import { mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { readModules, scratchFolder } from "./support/modules.js";
import { printMachine, printTable } from "./support/print.js";
import { runOurs } from "./support/processes.js";

const longest = Number(process.env.COUNT ?? 10_000);
const modules = readModules(process.argv.slice(2));
const folder = scratchFolder();

/** A folder of `count` inputs, which go round the given modules. */
function batchOf(count: number): string {
  const inputs = join(folder, `in-${count}`);
  if (!mkdirSync(inputs, { recursive: true })) return inputs;
  for (let index = 0; index < count; index++) {
    symlinkSync(resolve(modules[index % modules.length].path), join(inputs, `${index}.spv`));
  }
  return inputs;
}

const runs = [
  [Math.ceil(longest / 4), 1],
  [longest, 1],
  [longest, 2],
];
printMachine();
printTable({
  title: `-O on batches drawn from ${modules.length} modules`,
  columns: ["modules", "jobs", "wall s", "CPU s", "modules/s", "peak MB"],
  rows: runs.map(([count, jobs]) => {
    // A folder of its own: replacing a file makes some file systems wait for the disk.
    const flags = ["-O", `--jobs=${jobs}`, "--out-dir", join(folder, `out-${count}-${jobs}`), batchOf(count)];
    const { wallSeconds, cpuSeconds, megabytes } = runOurs("spirv-ts-opt", flags);
    return [count, jobs, wallSeconds, cpuSeconds, count / wallSeconds, megabytes];
  }),
});
