import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { disassemble } from "../api.js";
import { optimizeStages, StageError } from "../optimize-stages.js";
import type { Pass } from "../passes/pass.js";
import { fail } from "../spirv/diagnostic.js";
import { type BatchJob, planBatch } from "./batch-plan.js";
import { optionsFor } from "./file-optimizer.js";
import { checkWritable, makeFolder, readInput, writeOutput } from "./files.js";
import { printableLines, printDiagnostics, printError, type Status } from "./messages.js";
import type { OptRequest } from "./opt-arguments.js";
import { uninterrupted } from "./streams.js";

type Output = Uint8Array | string;

/** Carries out `--link-stages`. */
export async function optimizeLinkedStages(request: OptRequest, loaded: readonly Pass[]): Promise<Status> {
  const folder =
    request.files.outDir ?? fail("usage/inputs", "--link-stages writes several files, and needs --out-dir");
  let jobs: readonly BatchJob[] = [];
  let outputs: Output[] | undefined;
  const outputsOf = (all: readonly BatchJob[]): Output[] => {
    jobs = all;
    outputs ??= link(jobs, loaded);
    return outputs;
  };
  try {
    const results = outputsOf(planBatch(request, folder, loaded, (job, all) => outputsOf(all)[all.indexOf(job)]));
    await uninterrupted(() => writeTogether(jobs, results));
    return 0;
  } catch (error) {
    if (!(error instanceof StageError)) throw error;
    printDiagnostics(error.diagnostics, jobs[error.input].path);
    return 1;
  }
}

function link(jobs: readonly BatchJob[], loaded: readonly Pass[]): Output[] {
  const each = jobs.map((job) => optionsFor(job, loaded, printError));
  const modules = optimizeStages(
    jobs.map(({ path }) => readInput(path)),
    {
      ...each[0],
      names: jobs.map(({ path }) => path),
      onWarning: (warning, input) => each[input].onWarning?.(warning),
      onFailure: each[0].onFailure && ((reproducer, input) => each[input].onFailure?.(reproducer)),
      onVerified: undefined,
      print: (text) => printError(printableLines(text)),
    },
  );
  return modules.map((bytes, input) => (jobs[input].asText ? disassemble(bytes) : bytes));
}

/** A new stage beside an old one would not match it, so a failure puts back what has been written. */
function writeTogether(jobs: readonly BatchJob[], outputs: readonly Output[]): void {
  for (const { output } of jobs) {
    makeFolder(dirname(output));
    checkWritable(output);
  }
  const written: [path: string, old: Uint8Array | undefined][] = [];
  try {
    for (const [index, { output }] of jobs.entries()) {
      const old = existsSync(output) ? readInput(output) : undefined;
      writeOutput(output, outputs[index]);
      written.push([output, old]);
    }
  } catch (error) {
    for (const [path, old] of written) {
      if (old) writeOutput(path, old);
      else rmSync(path, { force: true });
    }
    throw error;
  }
}
