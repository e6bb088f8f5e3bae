import { type ValidationResult, validate } from "../api.js";
import { type Mutable, type OptionRow, parseOptions, switchRow } from "../pipeline/option-table.js";
import { VALIDATOR_ROWS } from "../pipeline/settings.js";
import { pickOptions } from "../spirv/shape.js";
import { printable } from "../spirv/strings.js";
import { VALIDATE_SHAPE, type ValidateOptions } from "../validate/options.js";
import { tuneEngineForBatch } from "./engine.js";
import { collectInputs, readInput, writeOutput } from "./files.js";
import { INFO_ROWS, type InfoRequest, printInfo } from "./help.js";
import { diagnosticsOf, printDiagnostics, type Status } from "./messages.js";
import { soleInput } from "./single-file.js";

type Settings = Mutable<ValidateOptions> & InfoRequest & { json?: boolean };

const USAGE = `Usage: spirv-ts-val [OPTION...] [FILE_OR_FOLDER...]

Validates SPIR-V modules: binaries, assembly or hex text. The exit status is 1 if any is invalid.`;

const ROWS: readonly OptionRow<Settings>[] = [
  switchRow("--json", "json", 'Print one line for each file: {"file", "valid", "diagnostics"}.'),
  ...VALIDATOR_ROWS,
  ...INFO_ROWS,
];

export async function validateCommand(args: readonly string[]): Promise<Status> {
  const settings: Settings = {};
  const operands = parseOptions(args, ROWS, settings);
  if (settings.info) return printInfo(settings, "spirv-ts-val", USAGE, [{ title: "Options", rows: ROWS }]);
  let status: Status = 0;
  const inputs = collectInputs(operands.length > 0 ? operands : [soleInput(operands)]);
  const paths = inputs.map(({ path }) => path);
  const noteDone = await tuneEngineForBatch(paths);
  for (const [index, path] of paths.entries()) {
    const result = validateFile(path, pickOptions(settings, VALIDATE_SHAPE));
    if (settings.json) writeOutput("-", `${jsonLine({ file: path, ...result })}\n`);
    else printDiagnostics(result.diagnostics, path);
    if (!result.valid) status = 1;
    noteDone(index);
  }
  return status;
}

function validateFile(path: string, options: ValidateOptions): ValidationResult {
  try {
    return validate(readInput(path), options);
  } catch (error) {
    return { valid: false, diagnostics: diagnosticsOf(error) };
  }
}

/** JSON leaves some control characters as they are, and a terminal would obey them. */
function jsonLine(value: unknown): string {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[^ -~]/g, (char) => (printable(char) === char ? char : escaped(char)));
}
