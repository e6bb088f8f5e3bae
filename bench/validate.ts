// Measures the validator: alone beside spirv-val, and between the passes of -O.
// usage: node scripts/run.mjs bench/validate.ts FOLDER   (after npm run build; RUNS=n takes the least of n runs)
import { readModules, scratchFolder } from "./support/modules.js";
import { printMachine, printTable } from "./support/print.js";
import { findOnPath, mustRun, ourCommand } from "./support/processes.js";

const folder = process.argv[2];
if (folder === undefined) throw new Error("name a folder of .spv files");
const runs = Number(process.env.RUNS ?? 3);

function leastCpuSeconds(command: readonly string[]): number {
  return Math.min(...Array.from({ length: runs }, () => mustRun(command).cpuSeconds));
}

const optimize = [...ourCommand("spirv-ts-opt"), "-O", "--jobs", "1", "--out-dir", scratchFolder(), folder];
const validating = leastCpuSeconds([...ourCommand("spirv-ts-val"), folder]);
const reference = findOnPath("spirv-val") ? leastCpuSeconds(["spirv-val", folder]) : undefined;
const optimizing = leastCpuSeconds(optimize);
const checking = leastCpuSeconds([...optimize, "--validate-after-all"]);

printMachine();
printTable({
  title: `${readModules([folder]).length} modules, one process each time, least CPU time of ${runs} runs`,
  columns: ["Command", "CPU s", "Compared with", "CPU s", "Ratio"],
  rows: [
    ["spirv-ts-val", validating, "spirv-val", reference, reference && validating / reference],
    ["-O --validate-after-all", checking, "-O", optimizing, checking / optimizing],
  ],
});
const failed = Number(reference !== undefined && validating >= reference) + Number(checking > 2 * optimizing);
console.log(`${(reference === undefined ? 1 : 2) - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
