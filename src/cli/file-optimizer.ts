import { disassemble, Optimizer } from "../api.js";
import type { Pass } from "../passes/pass.js";
import { readInput } from "./files.js";
import { diagnosticsOf, diagnosticsText, inputName, printableLines } from "./messages.js";
import type { OptRequest } from "./opt-arguments.js";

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
    this.optimizer = new Optimizer({
      ...request.settings,
      pipeline: request.pipeline,
      passes: loaded.length > 0 ? loaded : undefined,
      onWarning: (warning) => say(diagnosticsText([warning], this.path)),
      print: (text) => say(printableLines(heading() + text)),
    });
  }

  convert(path: string, input: Uint8Array): Uint8Array | string {
    this.path = path;
    const bytes = this.optimizer.run(input);
    return this.request.files.emit === "text" ? disassemble(bytes) : bytes;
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
