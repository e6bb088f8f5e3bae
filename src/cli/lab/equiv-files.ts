import {
  type Comparison,
  type EquivOptions,
  equivIr,
  type LoadOptions,
  loadValidModule,
} from "../../interpret/index.js";
import type { Ir } from "../../ir/ir.js";
import type { Diagnostic } from "../../spirv/diagnostic.js";
import { collectInputs, type InputFile, identityOf, readInput } from "../files.js";
import { diagnosticsOf, inputName } from "../messages.js";

export interface FilePair {
  readonly files: readonly string[];
  readonly settings: LoadOptions;
  readonly options: EquivOptions;
}

export interface PairResult {
  readonly comparison: Comparison;
  /** Why they could not be compared, and the file at fault if there is one. */
  readonly diagnostics?: readonly Diagnostic[];
  readonly file?: string;
}

/** "Different" must mean that and nothing else, so a file that cannot be used is a reason not to tell. */
export function compareFiles({ files, settings, options }: FilePair): PairResult {
  const modules: Ir[] = [];
  try {
    for (const file of files) modules.push(loadValidModule(readInput(file), settings));
    return { comparison: equivIr(modules[0], modules[1], options) };
  } catch (error) {
    return unusable(diagnosticsOf(error), files[modules.length]);
  } finally {
    for (const ir of modules) ir.dispose();
  }
}

export function unusable(diagnostics: readonly Diagnostic[], file?: string): PairResult {
  const reason = file === undefined ? diagnostics[0].message : `${inputName(file)} cannot be used`;
  return { comparison: { verdict: "unknown", reason }, diagnostics, file };
}

/** The paths of one module in two folders. One of them may lack it. */
export interface Match {
  readonly name: string;
  readonly original?: string;
  readonly other?: string;
}

/** By their paths below the folders. A binary also matches assembly text of its name, where it has no twin. */
export function matchFolders(originals: string, others: string): Match[] {
  // A folder of outputs is often inside that of the inputs.
  const [left, right] = [collectApart(originals, others), collectApart(others, originals)];
  const unmatched = new Map(right.map(({ name, path }) => [name, path]));
  const take = (name: string): string | undefined => {
    const path = unmatched.get(name);
    unmatched.delete(name);
    return path;
  };
  const twins = left.map(({ name }) => take(name));
  const otherForm = (name: string): string => (/asm$/i.test(name) ? name.slice(0, -3) : `${name}asm`);
  const matches = left.map(({ name, path }, index) => ({
    name,
    original: path,
    other: twins[index] ?? take(otherForm(name)),
  }));
  return [...matches, ...[...unmatched].map(([name, other]) => ({ name, other }))];
}

function collectApart(folder: string, from: string): InputFile[] {
  const skipped = identityOf(from);
  return collectInputs([folder], (identity) => identity === skipped);
}
