// On a run of seconds V8's optimizing compiler takes about as long as the code that it compiles, so it pays to tune it.
import { Ir } from "../ir/ir.js";
import { sizeOfFile } from "./files.js";

/** Below this amount of input, loading `node:v8` costs more than tuning gains. */
const LONG_RUN_BYTES = 100_000;

/** A small budget for inlining still takes in the IR's accessors, and a young generation may as well grow at once. */
const FLAGS = [
  "--max-inlined-bytecode-size-cumulative=100",
  "--max-inlined-bytecode-size-small=60",
  "--semi-space-growth-factor=16",
  "--no-parallel-scavenge",
];

/** Node 20 has no middle tier, so it pays to compile sooner and less thoroughly. Later engines lack some of these. */
const NODE_20_FLAGS = [
  "--minimum-invocations-after-ic-update=50",
  "--no-turbo-loop-peeling",
  "--no-turbo-loop-variable",
  "--no-turbo-move-optimization",
  "--no-turbo-store-elimination",
  "--no-turbo-splitting",
  "--no-turbo-inline-array-builtins",
];
const IS_NODE_20 = process.versions.v8.startsWith("11.3.");

/** How much bytecode a function runs between V8's looks at it: at the start, halfway through, and at most. */
const FIRST_BUDGET = 20_000;
const HALFWAY_BUDGET = 400_000;
const MAX_BUDGET = 4_000_000;
/** For one input, of which there is no telling how much is left. */
const SINGLE_BUDGET = 120_000;

/** Tunes the engine for one input. */
export async function tuneEngineFor(bytes: number): Promise<void> {
  if (bytes >= LONG_RUN_BYTES) (await tune())(SINGLE_BUDGET);
}

/** Tunes the engine for some files, which are taken in order. Call the result with the index of each that is done. */
export async function tuneEngineForBatch(paths: readonly string[]): Promise<(index: number) => void> {
  let total = 0;
  const ends = paths.map((path) => {
    total += sizeOfFile(path);
    return total;
  });
  const setBudget = total >= LONG_RUN_BYTES ? await tune() : undefined;
  // Compiling a function pays if it will run long enough in what is left, judging by how much it has run so far.
  return (index) => setBudget?.(FIRST_BUDGET + (HALFWAY_BUDGET * ends[index]) / (total - ends[index] + 1));
}

async function tune(): Promise<(budget: number) => void> {
  const { setFlagsFromString } = await import("node:v8");
  Ir.reserveResidence();
  for (const flag of IS_NODE_20 ? [...FLAGS, ...NODE_20_FLAGS] : FLAGS) setFlagsFromString(flag);
  let current = 0;
  const setBudget = (wanted: number): void => {
    const budget = Math.min(Math.round(wanted), MAX_BUDGET);
    if (!IS_NODE_20 || budget < 1.2 * current) return;
    current = budget;
    setFlagsFromString(`--interrupt-budget=${budget}`);
  };
  setBudget(FIRST_BUDGET);
  return setBudget;
}
