// A thread of a JobPool.
import type { Pass } from "../passes/pass.js";
import { type Job, type Outcome, runJob } from "./file-optimizer.js";

// The pool does not notice a thread that exits, and would wait for it for ever.
process.exit = (status) => {
  throw new Error(`process.exit(${status ?? ""}) was called`);
};

/** The jobs of one pool all name the same files. */
let loaded: readonly Pass[] | undefined;

export default async function optimizeInThread(job: Job): Promise<Outcome> {
  const { passFiles } = job.request.files;
  loaded ??= passFiles.length > 0 ? await (await import("./load-passes.js")).loadPasses(passFiles) : [];
  return runJob(job, loaded);
}
