// The cost of one cold run on a small module, beside that of starting Node at all. The rounds go through the modules
// of at most 5 KB, which is the corpus's median.
// usage: node scripts/run.mjs bench/startup.ts FILE_OR_FOLDER...   (after npm run build)
import { join } from "node:path";
import { median } from "../src/lab/statistics.js";
import { readModules, scratchFolder } from "./support/modules.js";
import { printMachine, printTable } from "./support/print.js";
import { findOnPath, mustRun, ourCommand } from "./support/processes.js";

const ROUNDS = 101;
const SMALL_BYTES = 5 * 1024;

const small = readModules(process.argv.slice(2)).filter(({ bytes }) => bytes.length <= SMALL_BYTES);
if (small.length === 0) throw new Error(`no module has at most ${SMALL_BYTES} bytes`);
const output = join(scratchFolder(), "out.spv");
const peer = findOnPath("spirv-opt");
const commands: [string, (input: string) => string[]][] = [
  ["node -e 0", () => [process.execPath, "-e", "0"]],
  ["spirv-ts-opt -O", (input) => [...ourCommand("spirv-ts-opt"), "-O", input, "-o", output]],
  ["spirv-ts-val", (input) => [...ourCommand("spirv-ts-val"), input]],
];
if (peer) commands.push(["spirv-opt -O", (input) => [peer, "-O", input, "-o", output]]);

// The commands take turns, so that a change in the machine's load falls on all alike.
const rounds = Array.from({ length: ROUNDS }, (_, round) => {
  const { path } = small[Math.floor((round * small.length) / ROUNDS)];
  return commands.map(([, command]) => mustRun(command(path)));
});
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
