import { Tinypool } from "tinypool";
import { type Measurement, totalOf } from "../../lab/evaluator.js";
import type { Measurer } from "../../lab/search/trial-loop.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { fail } from "../../spirv/diagnostic.js";
import type { WorkerSetup } from "./search-worker.js";

/**
 * Measures trials on worker threads. The modules are dealt into groups, each with a pool of its own, so that a module's
 * shared work stays in one thread. Only when there are more jobs than modules do several threads have the same one.
 */
export class WorkerMeasurer implements Measurer {
  readonly concurrency: number;
  private readonly pools: readonly Tinypool[];
  private readonly subjectCount: number;

  constructor(setup: WorkerSetup, jobs: number) {
    this.subjectCount = setup.subjects.length;
    const groups = Math.min(jobs, this.subjectCount);
    const threads = Math.floor(jobs / groups);
    this.concurrency = 4 * threads;
    this.pools = Array.from({ length: groups }, (_, group) => {
      const subjects = setup.subjects.filter((_subject, index) => index % groups === group);
      const workerData: WorkerSetup = { ...setup, subjects, memoryBytes: setup.memoryBytes / jobs };
      const filename = new URL("./search-worker.js", import.meta.url).href;
      return new Tinypool({
        filename,
        workerData,
        minThreads: threads,
        maxThreads: threads,
        concurrentTasksPerWorker: 2,
      });
    });
  }

  async measure(pipeline: Pipeline): Promise<Measurement> {
    const { pools } = this;
    const groups: Measurement[][] = await Promise.all(pools.map((pool) => pool.run(pipeline))).catch((error: unknown) =>
      fail("internal/worker", `a worker of the search died: ${String(error)}`),
    );
    // Added up in the modules' own order, fractional scores give the same total at any number of jobs.
    const partOf = (index: number): Measurement => groups[index % pools.length][Math.floor(index / pools.length)];
    return totalOf(Array.from({ length: this.subjectCount }, (_, index) => partOf(index)));
  }

  async close(): Promise<void> {
    await Promise.all(this.pools.map((pool) => pool.destroy()));
  }
}
