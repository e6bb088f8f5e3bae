// Node's modules for threads are imported where they are used, to keep them out of every other run's start-up.
import { type Outcome, outcomes } from "./file-optimizer.js";
import type { Host } from "./host.js";
import { diagnosticsText } from "./messages.js";
import type { OptRequest } from "./opt-arguments.js";

/** A batch that threads share. Each claims its next file by adding one to `next[0]`. */
interface SharedBatch {
  readonly request: OptRequest;
  readonly paths: readonly string[];
  readonly next: Int32Array;
}

interface WorkerData extends SharedBatch {
  /** The index of the file that the worker is busy with, or IDLE. */
  readonly current: Int32Array;
}

const IDLE = -1;
const MAX_JOBS = 64;

/** Starts the threads that work beside the main one. A worker that dies fails its file, and is replaced. */
export async function startWorkers(
  script: string,
  batch: SharedBatch,
  deliver: (outcome: Outcome) => void,
): Promise<{ finish(): Promise<void> }> {
  const { Worker } = await import("node:worker_threads");
  const { availableParallelism } = await import("node:os");
  const runWorker = async (): Promise<void> => {
    const current = new Int32Array(new SharedArrayBuffer(4)).fill(IDLE);
    const data: WorkerData = { ...batch, current };
    const argv = batch.request.files.passFiles.map((path) => `--load-pass=${path}`);
    const worker = new Worker(script, { workerData: data, argv });
    let reason = "it exited";
    worker.on("message", deliver).on("error", (error) => {
      reason = String(error);
    });
    await new Promise((resolve) => worker.on("exit", resolve));
    const index = Atomics.load(current, 0);
    if (index === IDLE || index >= batch.paths.length) return;
    const message = `the worker died while optimizing this module: ${reason}`;
    const messages = diagnosticsText([{ severity: "error", code: "internal/worker", message }], batch.paths[index]);
    deliver({ index, output: undefined, messages });
    if (Atomics.load(batch.next, 0) < batch.paths.length) await runWorker();
  };
  const jobs = Math.min(batch.request.files.jobs || availableParallelism(), batch.paths.length, MAX_JOBS);
  const running = Array.from({ length: jobs - 1 }, runWorker);
  return { finish: async () => void (await Promise.all(running)) };
}

/** The life of a worker thread. */
export async function serveBatch(host: Host): Promise<0> {
  const { parentPort, workerData } = await import("node:worker_threads");
  const { request, paths, next, current } = workerData as WorkerData;
  const loaded = await host.loadPasses(request.files.passFiles);
  const claim = (): number => Atomics.store(current, 0, Atomics.add(next, 0, 1));
  for (const outcome of outcomes(request, loaded, paths, claim)) parentPort?.postMessage(outcome);
  return 0;
}
