import { type Measurement, totalOf } from "../../lab/evaluator.js";
import type { SearchPlan } from "../../lab/search/plan.js";
import type { Measurer } from "../../lab/search/trial-loop.js";
import { DEFAULT_MEMORY_BYTES } from "../../lab/sharing/memory.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { SpirvError } from "../../spirv/diagnostic.js";
import { type Setup, startPool, type TaskPool } from "./tasks.js";

/**
 * Measures trials on worker threads. The modules are dealt into groups, each with a pool of its own, so that a module's
 * shared work stays in one thread. Only when there are more jobs than modules do several threads have the same one.
 */
export class WorkerMeasurer implements Measurer {
  readonly concurrency: number;
  private readonly pools: readonly TaskPool<"measure">[];
  private readonly subjectCount: number;

  constructor({ tuning, settings }: SearchPlan, setup: Setup, jobs: number) {
    this.subjectCount = tuning.length;
    const groups = Math.min(jobs, this.subjectCount);
    const threads = Math.floor(jobs / groups);
    this.concurrency = 4 * threads;
    const { options, memoryBytes = DEFAULT_MEMORY_BYTES } = settings;
    this.pools = Array.from({ length: groups }, (_, group) => {
      const subjects = tuning.filter((_subject, index) => index % groups === group);
      return startPool({ ...setup, subjects, settings: { options, memoryBytes: memoryBytes / jobs } }, threads, 2);
    });
  }

  async measure(pipeline: Pipeline): Promise<Measurement> {
    const responses = await Promise.all(this.pools.map((pool) => pool.run({ task: "measure", item: pipeline })));
    const groups = responses.map(({ value, diagnostics }) => {
      if (diagnostics) throw new SpirvError(diagnostics);
      return value;
    });
    // Added up in the modules' own order, fractional scores give the same total at any number of jobs.
    const partOf = (index: number): Measurement => groups[index % groups.length][Math.floor(index / groups.length)];
    return totalOf(Array.from({ length: this.subjectCount }, (_, index) => partOf(index)));
  }

  async close(): Promise<void> {
    await Promise.all(this.pools.map((pool) => pool.close()));
  }
}
