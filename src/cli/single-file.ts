import { fail } from "../spirv/diagnostic.js";
import { tuneEngineFor } from "./engine.js";
import { checkWritable, holdsText, readInput, writeOutput } from "./files.js";
import { highlight } from "./highlight.js";
import { printableLines, reportingErrors, type Status } from "./messages.js";
import { deferStopSignals, isTerminal, STDIN, STDOUT, wantsColour } from "./streams.js";

/** The one input of a command. With none it is standard input, unless that would wait on a terminal. */
export function soleInput(operands: readonly string[], hint = ""): string {
  if (operands.length > 1) fail("usage/inputs", `expected one input, but found ${operands.join(", ")}${hint}`);
  if (operands.length === 0 && isTerminal(STDIN)) fail("usage/inputs", "no input file was given; see --help");
  return operands[0] ?? "-";
}

export function refuseBinaryAsText(output: string): void {
  if (holdsText(output))
    fail("usage/output", `a binary cannot go to ${output}: a name that ends in .spvasm holds text`);
}

/** Reads a file, converts it and writes the result, as the last act of a command. Nothing is written after a failure. */
export function convertFile(
  input: string,
  output: string,
  convert: (bytes: Uint8Array) => Uint8Array | string,
  colour?: boolean,
): Promise<Status> {
  return reportingErrors(async () => {
    const bytes = readInput(input);
    checkWritable(output);
    await tuneEngineFor(bytes.length);
    const result = convert(bytes);
    const data = typeof result === "string" ? displayed(result, output, colour) : result;
    writeOutput(output, data, deferStopSignals);
    return 0 as const;
  }, input);
}

/** Assembly text for its destination: a terminal gets it harmless and, unless `colour` says otherwise, in colour. */
function displayed(text: string, output: string, colour: boolean | undefined): string {
  const safe = output === "-" && isTerminal(STDOUT) ? printableLines(text) : text;
  return (colour ?? (output === "-" && wantsColour(STDOUT))) ? highlight(safe) : safe;
}
