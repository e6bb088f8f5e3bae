import { dirname, join } from "node:path";
import type { Pass } from "../passes/pass.js";
import { fail } from "../spirv/diagnostic.js";
import { tuneEngineForBatch } from "./engine.js";
import { type Outcome, outcomes } from "./file-optimizer.js";
import { collectInputs, type InputFile, makeFolder, writeOutput } from "./files.js";
import type { Host } from "./host.js";
import { diagnosticsOf, Progress, printDiagnostics, printError, type Status } from "./messages.js";
import type { OptRequest } from "./opt-arguments.js";
import { uninterrupted } from "./streams.js";
import { startWorkers } from "./workers.js";

/** Outputs are written in groups, since holding back Ctrl-C costs as much as optimizing a small module. */
const WRITE_INTERVAL_MILLISECONDS = 100;

/** Optimizes many files into a folder. A file that fails does not stop the rest. */
export async function optimizeBatch(
  request: OptRequest,
  folder: string,
  loaded: readonly Pass[],
  host: Host,
): Promise<Status> {
  const inputs = planBatch(request, folder);
  const paths = inputs.map(({ path }) => path);
  const noteDone = await tuneEngineForBatch(paths);
  const writer = new BatchWriter(inputs, folder);
  const { jobs = 1 } = request.files;
  const next = new Int32Array(new SharedArrayBuffer(4));
  const helpers =
    jobs === 1 || paths.length === 1
      ? undefined
      : await startWorkers(host.workerScript, { request, paths, next }, (outcome) => writer.add(outcome));
  let lastWrite = Date.now();
  for (const outcome of outcomes(request, loaded, paths, () => Atomics.add(next, 0, 1))) {
    writer.add(outcome);
    noteDone(outcome.index);
    if (Date.now() - lastWrite < WRITE_INTERVAL_MILLISECONDS) continue;
    await writer.flush();
    lastWrite = Date.now();
  }
  await helpers?.finish();
  await writer.flush();
  return writer.finish();
}

function planBatch({ inputs, files }: OptRequest, folder: string): InputFile[] {
  if (files.output !== undefined) fail("usage/inputs", "-o and --out-dir cannot be used together");
  if (inputs.length === 0) fail("usage/inputs", "--out-dir needs at least one input file or folder");
  if (inputs.includes("-")) fail("usage/inputs", "--out-dir cannot take standard input, which has no name");
  const found = collectInputs(inputs, folder);
  const sources = new Map<string, string>();
  for (const { path, name } of found) {
    const other = sources.get(name);
    if (other !== undefined)
      fail("usage/name-clash", `${other} and ${path} would both be written to ${join(folder, name)}`);
    sources.set(name, path);
  }
  makeFolder(folder);
  return found;
}

class BatchWriter {
  private pending: Outcome[] = [];
  private readonly folders = new Set<string>(["."]);
  private readonly progress = new Progress();
  private done = 0;
  private written = 0;

  constructor(
    private readonly inputs: readonly InputFile[],
    private readonly folder: string,
  ) {}

  add(outcome: Outcome): void {
    this.pending.push(outcome);
  }

  flush(): Promise<void> {
    return uninterrupted(() => {
      this.progress.clear();
      for (const outcome of this.pending) this.write(outcome);
      this.done += this.pending.length;
      this.pending = [];
      this.progress.show(`${this.done} of ${this.inputs.length} modules`);
    });
  }

  finish(): Status {
    this.progress.clear();
    const failed = this.inputs.length - this.written;
    if (failed > 0) printError(`${failed} of ${this.inputs.length} modules failed\n`);
    return failed > 0 ? 1 : 0;
  }

  private write({ index, output, messages }: Outcome): void {
    if (messages) printError(messages);
    if (output === undefined) return;
    const { name } = this.inputs[index];
    try {
      if (!this.folders.has(dirname(name))) makeFolder(join(this.folder, dirname(name)));
      this.folders.add(dirname(name));
      writeOutput(join(this.folder, name), output);
      this.written++;
    } catch (error) {
      printDiagnostics(diagnosticsOf(error));
    }
  }
}
