import { join } from "node:path";
import type { Pass } from "../passes/pass.js";
import { fail } from "../spirv/diagnostic.js";
import { type Job, type Outcome, runJob } from "./file-optimizer.js";
import { collectInputs, holdsText, identityOf, readInput } from "./files.js";
import type { OptRequest } from "./opt-arguments.js";

export interface BatchJob extends Job {
  readonly output: string;
}

/** What one of some jobs would write. */
type ResultOf = (job: BatchJob, jobs: readonly BatchJob[]) => Outcome["output"];

function resultAlone(job: BatchJob, loaded: readonly Pass[]): Outcome["output"] {
  return runJob({ ...job, request: { ...job.request, files: { passFiles: [] } } }, loaded).output;
}

/** Pairs each input with its output. It refuses, before anything is written, a batch that would lose a file. */
export function planBatch(
  request: OptRequest,
  folder: string,
  loaded: readonly Pass[],
  resultOf: ResultOf = (job) => resultAlone(job, loaded),
): BatchJob[] {
  const { inputs, files } = request;
  if (files.output !== undefined) fail("usage/inputs", "-o and --out-dir cannot be used together");
  if (inputs.length === 0) fail("usage/inputs", "--out-dir needs at least one input file or folder");
  if (inputs.includes("-")) fail("usage/inputs", "--out-dir cannot take standard input, which has no name");
  const identity = identityOf(folder);
  let isAmongInputs = false;
  const isOutputFolder = (other: string): boolean => {
    isAmongInputs ||= other === identity;
    return other === identity;
  };
  const jobs = collectInputs(inputs, isOutputFolder).map(({ path, name }) => {
    const output = join(folder, files.emit === "binary" && holdsText(name) ? name.slice(0, -"asm".length) : name);
    return { request, path, output, asText: files.emit === "text" || holdsText(output) };
  });
  const replacing = refuseClashes(jobs);
  if (isAmongInputs) for (const job of replacing) refuseChange(job, folder, resultOf(job, jobs));
  return jobs;
}

/** Gives the jobs whose output is there already, other than as their own input. */
function refuseClashes(jobs: readonly BatchJob[]): BatchJob[] {
  const writers = new Map<string, BatchJob>();
  const replacing = new Set<BatchJob>();
  for (const job of jobs) {
    const identity = identityOf(job.output);
    const other = writers.get(identity ?? job.output);
    if (other) fail("usage/name-clash", `${other.path} and ${job.path} would both be written to ${job.output}`);
    writers.set(identity ?? job.output, job);
    if (identity !== undefined) replacing.add(job);
  }
  for (const job of replacing.size > 0 ? jobs : []) {
    const writer = writers.get(identityOf(job.path) ?? "");
    if (writer === job) replacing.delete(job);
    else if (writer) fail("usage/name-clash", `the output of ${writer.path} would overwrite the input ${job.path}`);
  }
  return [...replacing];
}

/** A module in an input folder may be a source as well as an earlier output. Only one that stays the same is safe. */
function refuseChange({ path, output }: BatchJob, folder: string, result: Outcome["output"]): void {
  if (result === undefined || Buffer.from(result).equals(readInput(output))) return;
  fail(
    "usage/name-clash",
    `the output of ${path} would overwrite ${output}, which is in an input folder; ` +
      `choose an output folder outside it, or remove ${folder} if it holds only outputs`,
  );
}
