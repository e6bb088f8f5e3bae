import { basename } from "node:path";
import { disassemble, Optimizer } from "../api.js";
import type { Pass } from "../passes/pass.js";
import { readInput } from "./files.js";
import { diagnosticsOf, diagnosticsText, inputName, printableLines } from "./messages.js";
import type { OptRequest } from "./opt-arguments.js";
import { saveReproducer } from "./reproducer.js";

/** Applies one command line to one file after another. All that it has to say goes to `say`, ready to print. */
export class FileOptimizer {
  private readonly optimizer: Optimizer;
  private path = "";

  constructor(
    private readonly request: OptRequest,
    loaded: readonly Pass[],
    private readonly say: (text: string) => void,
  ) {
    const heading = (): string => (request.files.outDir === undefined ? "" : `; ${inputName(this.path)}\n`);
    const { reproducer: folder, verifyInputs, passFiles } = request.files;
    this.optimizer = new Optimizer({
      ...request.settings,
      pipeline: request.pipeline,
      passes: loaded.length > 0 ? loaded : undefined,
      verifyInputs,
      verifyAfterAll: request.settings.verifyAfterAll || verifyInputs !== undefined,
      onFailure:
        folder === undefined
          ? undefined
          : (reproducer) => {
              const command = saveReproducer(folder, this.reproducerName(), reproducer, request.settings, passFiles);
              say(printableLines(`To repeat the failure: ${command}\n`));
            },
      onWarning: (warning) => say(diagnosticsText([warning], this.path)),
      print: (text) => say(printableLines(heading() + text)),
    });
  }

  convert(path: string, input: Uint8Array): Uint8Array | string {
    this.path = path;
    const bytes = this.optimizer.run(input);
    return this.request.files.emit === "text" ? disassemble(bytes) : bytes;
  }

  /** In a batch, files of different folders can have the same base name. */
  private reproducerName(): string {
    if (this.path === "-") return "stdin";
    const path = this.request.files.outDir === undefined ? basename(this.path) : this.path;
    return path.replace(/^[./\\]+|\.spv(asm)?$/gi, "").replace(/[/\\:]/g, "-");
  }

  /** The output for a file, or undefined after saying what is wrong with it. */
  tryFile(path: string): Uint8Array | string | undefined {
    try {
      return this.convert(path, readInput(path));
    } catch (error) {
      this.say(diagnosticsText(diagnosticsOf(error), path));
      return undefined;
    }
  }
}

/** What came of one input of a batch. It has no output if it failed. */
export interface Outcome {
  readonly index: number;
  readonly output: Uint8Array | string | undefined;
  readonly messages: string;
}

/** Optimizes the files that `claim` hands out, until it runs past the last. */
export function* outcomes(
  request: OptRequest,
  loaded: readonly Pass[],
  paths: readonly string[],
  claim: () => number,
): Generator<Outcome> {
  let messages = "";
  const optimizer = new FileOptimizer(request, loaded, (text) => {
    messages += text;
  });
  for (let index = claim(); index < paths.length; index = claim()) {
    messages = "";
    const output = optimizer.tryFile(paths[index]);
    yield { index, output, messages };
  }
}
