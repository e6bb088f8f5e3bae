// V8's compilers take about as long as the code that they compile, so it pays to tell them how much work is coming.
import { sizeOfFile } from "./files.js";

/** Below this amount of input, tuning gains less than loading `node:v8` costs. */
const BRIEF_RUN_BYTES = 8_000;
/** From this amount on, the optimizing compiler earns what it costs. */
const LONG_RUN_BYTES = 400_000;

/** A small budget for inlining still takes in the IR's accessors. */
const FLAGS = "--max-inlined-bytecode-size-cumulative=100 --max-inlined-bytecode-size-small=60 --no-parallel-scavenge";

/** By default a function waits for 500 more calls whenever it meets a new kind of value. */
const SOON_AFTER_FEEDBACK = "--minimum-invocations-after-ic-update=50";

/** Node 20 and 22 have no middle tier, so it pays to compile less thoroughly. */
const ONE_TIER_FLAGS = [
  SOON_AFTER_FEEDBACK,
  "--no-turbo-loop-peeling",
  "--no-turbo-loop-variable",
  "--no-turbo-move-optimization",
  "--no-turbo-store-elimination",
  "--no-turbo-splitting",
  "--no-turbo-inline-array-builtins",
].join(" ");
const NODE_20_FLAGS = `${ONE_TIER_FLAGS} --max-bytecode-size-for-early-opt=0`;

/** From Node 24 on, the middle tier's code is good enough for all but the hottest functions. */
const TWO_TIER_FLAGS = [
  "--invocation-count-for-maglev=1500",
  "--invocation-count-for-maglev-osr=2000",
  "--invocation-count-for-turbofan=100000",
  "--invocation-count-for-osr=20000",
  "--max-maglev-inlined-bytecode-size-cumulative=100",
  "--no-maglev-loop-peeling",
].join(" ");

/** A resident process has the time to repay thorough compiling, and runs nearly all its code again and again. */
const RESIDENT_FLAGS = "--always-sparkplug --no-lazy-feedback-allocation --no-flush-bytecode --no-parallel-scavenge";
const HEAP_FLAGS = "--semi-space-growth-factor=16";

const NODE_MAJOR = Number.parseInt(process.versions.node, 10);
const IS_NODE_20 = process.versions.v8.startsWith("11.3.");

/** V8 complains aloud of a flag that it does not know, so only engines that have been tried are tuned. */
function flagsForLongRun(): string | undefined {
  if (IS_NODE_20) return NODE_20_FLAGS;
  if (NODE_MAJOR === 22) return ONE_TIER_FLAGS;
  return NODE_MAJOR >= 24 && NODE_MAJOR <= 26 ? TWO_TIER_FLAGS : undefined;
}

/** How much bytecode a function runs between V8's looks at it. */
enum Budget {
  /** Of one input there is no telling how much is left: even a small module can unroll into much work. */
  OneInput = 200_000,
  BatchStart = 20_000,
  BatchHalfway = 400_000,
  BatchEnd = 4_000_000,
}

/** Tunes the engine for one input. */
export async function tuneEngineFor(bytes: number): Promise<void> {
  if (bytes < LONG_RUN_BYTES) await tuneForShortRun(bytes);
  else (await tuneForLongRun())(Budget.OneInput);
}

/** Tunes the engine for a process that stays. Call it before starting any thread. */
export async function tuneEngineForResidence(): Promise<void> {
  if (flagsForLongRun() === undefined) return;
  const budget = IS_NODE_20 ? ` ${SOON_AFTER_FEEDBACK} --interrupt-budget=${Budget.BatchStart}` : "";
  (await flagSetter())(`${RESIDENT_FLAGS} ${HEAP_FLAGS}${budget}`);
}

/** Tunes the engine for some files, which are taken in order. Call the result with the index of each that is done. */
export async function tuneEngineForBatch(paths: readonly string[]): Promise<(index: number) => void> {
  let total = 0;
  const ends = paths.map((path) => {
    total += sizeOfFile(path);
    return total;
  });
  if (total < LONG_RUN_BYTES) {
    await tuneForShortRun(total);
    return () => {};
  }
  const setBudget = await tuneForLongRun();
  setBudget(Budget.BatchStart);
  // Compiling a function pays if it will run long enough in what is left, judging by how much it has run so far.
  return (index) => setBudget(Budget.BatchStart + (Budget.BatchHalfway * ends[index]) / (total - ends[index] + 1));
}

async function tuneForShortRun(bytes: number): Promise<void> {
  if (!IS_NODE_20 || bytes < BRIEF_RUN_BYTES) return;
  (await flagSetter())(`${FLAGS} ${NODE_20_FLAGS} --interrupt-budget=${Budget.OneInput}`);
}

async function tuneForLongRun(): Promise<(budget: number) => void> {
  const flags = flagsForLongRun();
  if (flags === undefined) return () => {};
  const setFlags = await flagSetter();
  setFlags(`${FLAGS} ${flags} ${HEAP_FLAGS}`);
  if (!IS_NODE_20) return () => {};
  let current = 0;
  return (wanted) => {
    const budget = Math.min(Math.round(wanted), Budget.BatchEnd);
    if (budget < 1.2 * current) return;
    current = budget;
    setFlags(`--interrupt-budget=${budget}`);
  };
}

async function flagSetter(): Promise<(flags: string) => void> {
  return (await import("node:v8")).setFlagsFromString;
}
