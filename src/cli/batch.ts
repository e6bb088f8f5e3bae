import { dirname } from "node:path";
import type { Pass } from "../passes/pass.js";
import { type BatchJob, planBatch } from "./batch-plan.js";
import { tuneEngineForBatch } from "./engine.js";
import { type Outcome, runJob } from "./file-optimizer.js";
import { makeFolder, writeOutput } from "./files.js";
import type { Host } from "./host.js";
import { diagnosticsOf, Progress, printDiagnostics, printError, type Status } from "./messages.js";
import type { OptRequest } from "./opt-arguments.js";
import { uninterrupted } from "./streams.js";

/** Outputs are written in groups, since holding back Ctrl-C costs as much as optimizing a small module. */
const WRITE_INTERVAL_MILLISECONDS = 100;
const MAX_JOBS = 64;

/** Optimizes many files into a folder. A file that fails does not stop the rest. */
export async function optimizeBatch(
  request: OptRequest,
  folder: string,
  loaded: readonly Pass[],
  host: Host | undefined,
): Promise<Status> {
  const jobs = planBatch(request, folder, loaded);
  makeFolder(folder);
  const noteDone = await tuneEngineForBatch(jobs.map(({ path }) => path));
  const writer = new BatchWriter(jobs.length);
  const threads = Math.min((request.files.jobs ?? 1) || (host?.cores ?? 1), jobs.length, MAX_JOBS);
  const pool = threads > 1 ? host?.startPool(threads) : undefined;
  const pooled = pool && jobs.map((job) => pool.run(job));
  let lastWrite = Date.now();
  for (const [index, job] of jobs.entries()) {
    writer.add(job, pooled ? await (pooled.shift() as Promise<Outcome>) : runJob(job, loaded));
    noteDone(index);
    if (Date.now() - lastWrite < WRITE_INTERVAL_MILLISECONDS) continue;
    await writer.flush();
    lastWrite = Date.now();
  }
  await writer.flush();
  return writer.finish();
}

class BatchWriter {
  private pending: [BatchJob, Outcome][] = [];
  private readonly folders = new Set<string>();
  private readonly progress = new Progress();
  private done = 0;
  private written = 0;

  constructor(private readonly total: number) {}

  add(job: BatchJob, outcome: Outcome): void {
    this.pending.push([job, outcome]);
  }

  flush(): Promise<void> {
    return uninterrupted(() => {
      this.progress.clear();
      for (const [job, outcome] of this.pending) this.write(job.output, outcome);
      this.done += this.pending.length;
      this.pending = [];
      this.progress.show(`${this.done} of ${this.total} modules`);
    });
  }

  finish(): Status {
    this.progress.clear();
    const failed = this.total - this.written;
    if (failed > 0) printError(`${failed} of ${this.total} modules failed\n`);
    return failed > 0 ? 1 : 0;
  }

  private write(path: string, { output, messages }: Outcome): void {
    if (messages) printError(messages);
    if (output === undefined) return;
    try {
      if (!this.folders.has(dirname(path))) makeFolder(dirname(path));
      this.folders.add(dirname(path));
      writeOutput(path, output);
      this.written++;
    } catch (error) {
      printDiagnostics(diagnosticsOf(error));
    }
  }
}
