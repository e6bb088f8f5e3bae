// The cost of one cold run on a small module, beside that of starting Node at all.
// usage: node scripts/run.mjs bench/startup.ts [FILE]   (after npm run build)
import { join } from "node:path";
import { median } from "../src/lab/statistics.js";
import { scratchFolder } from "./support/modules.js";
import { printMachine, printTable } from "./support/print.js";
import { findOnPath, mustRun, ourCommand } from "./support/processes.js";

const ROUNDS = 31;

const folder = scratchFolder();
const [input, output] = [process.argv[2] ?? join(folder, "in.spv"), join(folder, "out.spv")];
if (process.argv[2] === undefined) mustRun([...ourCommand("spirv-ts-as"), "scripts/warm-up.spvasm", "-o", input]);
const peer = findOnPath("spirv-opt");
const commands: [string, string[]][] = [
  ["node -e 0", [process.execPath, "-e", "0"]],
  ["spirv-ts-opt -O", [...ourCommand("spirv-ts-opt"), "-O", input, "-o", output]],
  ["spirv-ts-val", [...ourCommand("spirv-ts-val"), input]],
];
if (peer) commands.push(["spirv-opt -O", [peer, "-O", input, "-o", output]]);

// The commands take turns, so that a change in the machine's load falls on all alike.
const rounds = Array.from({ length: ROUNDS }, () => commands.map(([, command]) => mustRun(command)));
const milliseconds = (index: number, key: "wallSeconds" | "cpuSeconds"): number =>
  1000 * median(rounds.map((round) => round[index][key]));
printMachine();
printTable({
  title: `Median of ${ROUNDS} cold runs`,
  columns: ["command", "wall ms", "against node", "CPU ms", "against node"],
  rows: commands.map(([name], index) => [
    name,
    ...(["wallSeconds", "cpuSeconds"] as const).flatMap((key) => [
      milliseconds(index, key),
      milliseconds(index, key) / milliseconds(0, key),
    ]),
  ]),
});
