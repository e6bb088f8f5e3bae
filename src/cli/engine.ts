/** Below these amounts of input, loading `node:v8` costs more than tuning gains. */
const LONG_RUN_BYTES = 100_000;
const LONG_RUN_FILES = 4;

/**
 * Tunes V8 for a run of seconds. With its default budget for inlining, the optimizing compiler spends about as long on
 * the passes as they then run. A small budget still inlines the IR's accessors.
 */
export async function tuneEngineFor({ bytes = 0, files = 1 }): Promise<void> {
  if (bytes < LONG_RUN_BYTES && files < LONG_RUN_FILES) return;
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=100");
}
