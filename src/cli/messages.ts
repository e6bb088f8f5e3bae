import { type Diagnostic, SpirvError } from "../spirv/diagnostic.js";
import { printable } from "../spirv/strings.js";
import { formatDiagnostic } from "../validate/render.js";
import { isTerminal, STDERR, wantsColour, writeFully } from "./streams.js";

/** The exit status of a command. */
export type Status = 0 | 1;

/** Writes to standard error. If that is closed, there is nowhere left to complain. */
export function printError(text: string): void {
  try {
    writeFully(STDERR, text);
  } catch {
    process.exitCode = 1;
  }
}

/** Lines that may hold a module's strings, with nothing in them that could drive a terminal. */
export function printableLines(text: string): string {
  return text.replace(/[^\t\r\n]+|\r(?!\n)/g, printable);
}

/** How messages name an input. */
export function inputName(path: string): string {
  return path === "-" ? "<stdin>" : path;
}

export function diagnosticsText(diagnostics: readonly Diagnostic[], path?: string): string {
  const colour = diagnostics.length > 0 && wantsColour(STDERR);
  const file = path === undefined ? undefined : inputName(path);
  // A message about reading or writing names its file itself.
  const line = (each: Diagnostic): string =>
    formatDiagnostic(each, { file: each.code.startsWith("io/") ? undefined : file, colour });
  return diagnostics.map((each) => `${line(each)}\n`).join("");
}

export function printDiagnostics(diagnostics: readonly Diagnostic[], path?: string): void {
  if (diagnostics.length > 0) printError(diagnosticsText(diagnostics, path));
}

/** What to tell the user about anything thrown. SPIRV_TS_DEBUG=1 adds the stack of a defect. */
export function diagnosticsOf(error: unknown): readonly Diagnostic[] {
  const defect = error instanceof SpirvError ? error.cause : error;
  const stack = process.env.SPIRV_TS_DEBUG && defect instanceof Error ? `\n${defect.stack}` : "";
  if (error instanceof SpirvError) return error.diagnostics.map((each) => ({ ...each, message: each.message + stack }));
  return [{ severity: "error", code: "internal/error", message: `internal error: ${String(error)}${stack}` }];
}

/** Runs `work`. If it throws, prints why, as a fault of the file `path` if one is given, and returns 1. */
export async function reportingErrors(work: () => Status | Promise<Status>, path?: string): Promise<Status> {
  try {
    return await work();
  } catch (error) {
    printDiagnostics(diagnosticsOf(error), path);
    return 1;
  }
}

/** A line of progress on standard error, shown only on a terminal. */
export class Progress {
  private readonly isEnabled = isTerminal(STDERR) && process.env.TERM !== "dumb";
  private isShown = false;

  show(text: string): void {
    if (this.isEnabled) printError(`\r${printable(text)}\x1b[K`);
    this.isShown = this.isEnabled;
  }

  /** Call this before printing anything else. */
  clear(): void {
    if (this.isShown) printError("\r\x1b[K");
    this.isShown = false;
  }
}
