import { pathToFileURL } from "node:url";
import { Tinypool } from "tinypool";
import type { Job, Outcome } from "./file-optimizer.js";
import { diagnosticsText } from "./messages.js";
import { WORKER_SCRIPT } from "./resident/endpoint.js";

const SPARE_THREAD_MILLISECONDS = 30_000;

/** Threads that optimize modules. One that dies fails its own job, and is replaced. */
export class JobPool {
  private readonly threads: Tinypool;

  constructor(minThreads: number, maxThreads: number = minThreads) {
    const filename = pathToFileURL(WORKER_SCRIPT).href;
    this.threads = new Tinypool({ filename, minThreads, maxThreads, idleTimeout: SPARE_THREAD_MILLISECONDS });
    // A thread that dies between jobs has nothing to fail.
    this.threads.on("error", () => {});
  }

  /** Aborting ends the thread that has the job. */
  async run(job: Job, signal?: AbortSignal): Promise<Outcome> {
    try {
      return await this.threads.run(job, { signal });
    } catch (error) {
      const message = `the worker died while optimizing this module: ${String(error)}`;
      const messages = diagnosticsText([{ severity: "error", code: "internal/worker", message }], job.path);
      return { output: undefined, messages };
    }
  }
}
