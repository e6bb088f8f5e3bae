import { Ir } from "../ir/ir.js";

/** Below these amounts of input, loading `node:v8` costs more than tuning gains. */
const LONG_RUN_BYTES = 100_000;
const LONG_RUN_FILES = 4;

/** A small budget for inlining still takes in the IR's accessors, and a young generation may as well grow at once. */
const FLAGS = [
  "--max-inlined-bytecode-size-cumulative=100",
  "--max-inlined-bytecode-size-small=60",
  "--semi-space-growth-factor=16",
  "--no-parallel-scavenge",
];

/** Node 20 has no middle tier, so it pays to compile sooner and less thoroughly. Later engines lack some of these. */
const NODE_20_FLAGS = [
  "--interrupt-budget=30000",
  "--minimum-invocations-after-ic-update=50",
  "--no-turbo-loop-peeling",
  "--no-turbo-loop-variable",
  "--no-turbo-move-optimization",
  "--no-turbo-store-elimination",
  "--no-turbo-splitting",
  "--no-turbo-inline-array-builtins",
];

/** Tunes V8 for a run of seconds, in which its optimizing compiler takes about as long as the code that it compiles. */
export async function tuneEngineFor({ bytes = 0, files = 1 }): Promise<void> {
  if (bytes < LONG_RUN_BYTES && files < LONG_RUN_FILES) return;
  Ir.reserveResidence();
  const { setFlagsFromString } = await import("node:v8");
  for (const flag of process.versions.v8.startsWith("11.3.") ? [...FLAGS, ...NODE_20_FLAGS] : FLAGS)
    setFlagsFromString(flag);
}
