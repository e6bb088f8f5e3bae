import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fail } from "../../spirv/diagnostic.js";
import { checkWritable, type InputFile, identityOf, isFolder, makeFolder, writeOutput } from "../files.js";
import { diagnosticsOf, printDiagnostics } from "../messages.js";
import type { Experiment } from "./experiment.js";

type Paths = readonly (string | undefined)[];

/** An output that cannot be written, or would destroy an input or another output, must show before the work. */
export function checkOutputs(outputs: Paths, inputs: Paths): void {
  const named = (paths: Paths): string[] => paths.filter((path) => path !== undefined && path !== "-") as string[];
  const fileOf = (path: string): string => identityOf(path) ?? resolve(path);
  const taken = new Map(named(inputs).map((path) => [fileOf(path), `the input ${path}`]));
  for (const path of named(outputs)) {
    checkWritable(path);
    if (path.startsWith("/dev/") && statSync(path, { throwIfNoEntry: false })?.isFile() === false) continue;
    const owner = taken.get(fileOf(path));
    if (owner) fail("usage/output", `writing ${path} would overwrite ${owner}`);
    taken.set(fileOf(path), "another output");
  }
}

/** Whatever goes wrong with one result of a long run, the others still come out. One on standard output is alone there. */
export function writeThenPrint(
  files: readonly (readonly [path: string | undefined, content: (path: string) => string])[],
  print: () => void,
): void {
  for (const [path, content] of files) {
    try {
      if (path !== undefined) writeOutput(path, content(path));
    } catch (error) {
      printDiagnostics(diagnosticsOf(error));
      process.exitCode = 1;
    }
  }
  if (files.every(([path]) => path !== "-")) print();
}

/** Writes one file for each input: to `output` itself for a single module, and into that folder for several. */
export function outputWriter(
  { operands, inputs, sources }: Experiment,
  output: string,
  extension: string,
): (input: InputFile, text: string) => void {
  if (operands.length === 1 && !isFolder(operands[0])) {
    checkOutputs([output], sources);
    return (_, text) => writeOutput(output, text);
  }
  if (output === "-") fail("usage/output", "several modules need -o FOLDER");
  if (new Set(inputs.map(({ name }) => name)).size < inputs.length) {
    fail("usage/name-clash", `two inputs have the same name, and would be written to the same file in ${output}`);
  }
  const pathOf = ({ name }: InputFile): string => join(output, `${name}.${extension}`);
  for (const folder of new Set(inputs.map((input) => dirname(pathOf(input))))) makeFolder(folder);
  checkOutputs(inputs.map(pathOf), sources);
  return (input, text) => writeOutput(pathOf(input), text);
}
