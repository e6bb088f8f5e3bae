// A thread of a JobPool.

import type { Pass } from "../passes/pass.js";
import { type Job, type Outcome, runJob } from "./file-optimizer.js";
import { refuseExit } from "./thread-pool.js";

refuseExit();

/** The jobs of one pool all name the same files. */
let loaded: readonly Pass[] | undefined;

export default async function optimizeInThread(job: Job): Promise<Outcome> {
  const { passFiles } = job.request.files;
  loaded ??= passFiles.length > 0 ? await (await import("./load-passes.js")).loadPasses(passFiles) : [];
  return runJob(job, loaded);
}
