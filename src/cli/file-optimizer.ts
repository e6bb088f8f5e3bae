import { basename } from "node:path";
import { disassemble, type OptimizeOptions, Optimizer } from "../api.js";
import type { Pass } from "../passes/pass.js";
import type { Reproducer } from "../pipeline/reproducer.js";
import { readInput } from "./files.js";
import { diagnosticsOf, diagnosticsText, inputName, printableLines } from "./messages.js";
import type { OptRequest } from "./opt-arguments.js";
import { saveReproducer } from "./reproducer.js";

/** One module of a command line. It is plain data, so that it can be sent to a thread. */
export interface Job {
  readonly request: OptRequest;
  readonly path: string;
  readonly asText: boolean;
  /** The content of `path`, if it has been read. */
  readonly input?: Uint8Array;
}

/** What came of a job. It has no output if it failed. */
export interface Outcome {
  readonly output: Uint8Array | string | undefined;
  readonly messages: string;
}

/** Optimizes one module, or throws. All that there is to say on the way goes to `say`, ready to print. */
export function optimizeFile(job: Job, loaded: readonly Pass[], say: (text: string) => void): Uint8Array | string {
  const bytes = new Optimizer(optionsFor(job, loaded, say)).run(job.input ?? readInput(job.path));
  return job.asText ? disassemble(bytes) : bytes;
}

export function optionsFor(job: Job, loaded: readonly Pass[], say: (text: string) => void): OptimizeOptions {
  const { request, path } = job;
  const { reproducer: folder, verifyInputs, passFiles, outDir } = request.files;
  const heading = outDir === undefined ? "" : `; ${inputName(path)}\n`;
  const save = (into: string, reproducer: Reproducer): void => {
    const command = saveReproducer(into, reproducerName(job), reproducer, request.settings, passFiles);
    say(printableLines(`To repeat the failure: ${command}\n`));
  };
  return {
    ...request.settings,
    pipeline: request.pipeline,
    passes: loaded.length > 0 ? loaded : undefined,
    verifyInputs,
    verifyAfterAll: request.settings.verifyAfterAll || verifyInputs !== undefined,
    onFailure: folder === undefined ? undefined : (reproducer) => save(folder, reproducer),
    onWarning: (warning) => say(diagnosticsText([warning], path)),
    print: (text) => say(printableLines(heading + text)),
  };
}

/** In a batch, the folders are part of the name. */
function reproducerName({ request, path }: Job): string {
  if (path === "-") return "stdin";
  const name = request.files.outDir === undefined ? basename(path) : path;
  return name.replace(/^[./\\]+|\.spv(asm)?$/gi, "").replace(/[/\\:]/g, "-");
}

/** As `optimizeFile`, but it collects the messages, and a failure is one more. */
export function runJob(job: Job, loaded: readonly Pass[]): Outcome {
  let messages = "";
  try {
    const output = optimizeFile(job, loaded, (text) => {
      messages += text;
    });
    return { output, messages };
  } catch (error) {
    return { output: undefined, messages: messages + diagnosticsText(diagnosticsOf(error), job.path) };
  }
}
