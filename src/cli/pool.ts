import { pathToFileURL } from "node:url";
import type { Job, Outcome } from "./file-optimizer.js";
import { diagnosticsText } from "./messages.js";
import { WORKER_SCRIPT } from "./resident/endpoint.js";
import { ThreadPool } from "./thread-pool.js";

const SPARE_THREAD_MILLISECONDS = 30_000;

/** Threads that optimize modules. */
export class JobPool extends ThreadPool<Job, Outcome> {
  constructor(minThreads: number, maxThreads: number = minThreads) {
    super(pathToFileURL(WORKER_SCRIPT), { minThreads, maxThreads, idleTimeout: SPARE_THREAD_MILLISECONDS }, died);
  }
}

function died(error: unknown, { path }: Job): Outcome {
  const message = `the worker died while optimizing this module: ${String(error)}`;
  return {
    output: undefined,
    messages: diagnosticsText([{ severity: "error", code: "internal/worker", message }], path),
  };
}
