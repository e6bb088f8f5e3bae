import { fail } from "../spirv/diagnostic.js";
import { readInput, writeOutput } from "./files.js";
import { printableLines, reportingErrors, type Status } from "./messages.js";
import { isTerminal, STDIN, STDOUT, uninterrupted } from "./streams.js";

/** The one input of a command. With none it is standard input, unless that would wait on a terminal. */
export function soleInput(operands: readonly string[], hint = ""): string {
  if (operands.length > 1) fail("usage/inputs", `expected one input, but found ${operands.join(", ")}${hint}`);
  if (operands.length === 0 && isTerminal(STDIN)) fail("usage/inputs", "no input file was given; see --help");
  return operands[0] ?? "-";
}

/** Reads a file, converts it and writes the result. Nothing is written after a failure. */
export function convertFile(
  input: string,
  output: string,
  convert: (bytes: Uint8Array) => Uint8Array | string,
): Promise<Status> {
  return reportingErrors(async () => {
    const result = convert(readInput(input));
    if (output !== "-") await uninterrupted(() => writeOutput(output, result));
    else writeOutput(output, typeof result === "string" && isTerminal(STDOUT) ? printableLines(result) : result);
    return 0 as const;
  }, input);
}
