import { dirname, join } from "node:path";
import { fail } from "../../spirv/diagnostic.js";
import { type InputFile, isFolder, makeFolder, writeOutput } from "../files.js";
import type { Experiment } from "./experiment.js";

/** Writes one file for each input: to `output` itself for a single module, and into that folder for several. */
export function outputWriter(
  { operands, inputs }: Experiment,
  output: string,
  extension: string,
): (input: InputFile, text: string) => void {
  if (operands.length === 1 && !isFolder(operands[0])) return (_, text) => writeOutput(output, text);
  if (output === "-") fail("usage/output", "several modules need -o FOLDER");
  if (new Set(inputs.map(({ name }) => name)).size < inputs.length) {
    fail("usage/name-clash", `two inputs have the same name, and would be written to the same file in ${output}`);
  }
  return ({ name }, text) => {
    const path = join(output, `${name}.${extension}`);
    makeFolder(dirname(path));
    writeOutput(path, text);
  };
}
