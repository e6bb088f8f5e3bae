import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { checkInputSpec } from "../interpret/input-spec.js";
import type { InputSpec } from "../interpret/inputs.js";
import { pipelineFlags } from "../pipeline/config-text.js";
import type { Reproducer } from "../pipeline/reproducer.js";
import { type OptimizeSettings, settingFlags } from "../pipeline/settings.js";
import { fail, SpirvError } from "../spirv/diagnostic.js";
import { printable } from "../spirv/strings.js";
import { attempt, makeFolder, readInput, readText, writeOutput } from "./files.js";

/** A command as a POSIX shell would need it typed. */
export function shellCommand(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** Reads the JSON file of a run's inputs. */
export function readInputSpec(path: string): InputSpec {
  const text = readText(path);
  try {
    return checkInputSpec(JSON.parse(text));
  } catch (error) {
    const cause = error instanceof SpirvError ? error.message : `this is not JSON: ${printable(String(error))}`;
    fail("io/inputs", `${path}: ${cause}`);
  }
}

/** The words of the spirv-ts-opt command that runs `flags` on a module with the given settings. */
export function optCommand(
  module: string,
  flags: readonly string[],
  settings: OptimizeSettings,
  passFiles: readonly string[],
): string[] {
  const checks = { ...settings, converge: false, passLimit: undefined, printAll: false, timeReport: false };
  const loads = passFiles.map((file) => `--load-pass=${file}`);
  return ["spirv-ts-opt", ...loads, ...settingFlags(checks), ...flags, module, "-o", `${module}.out`];
}

/**
 * Saves a reproducer in files of `folder` that begin with `name`, and gives the command that repeats the failure.
 * If another failure has that name, from this run or any other, a number is added.
 */
export function saveReproducer(
  folder: string,
  name: string,
  { module, step, inputs }: Reproducer,
  settings: OptimizeSettings,
  passFiles: readonly string[],
): string {
  makeFolder(folder);
  for (let count = 1; ; count++) {
    const stem = join(folder, count === 1 ? name : `${name}-${count}`);
    const flags = [...pipelineFlags([step]), ...(inputs ? [`--verify-inputs=${stem}.inputs.json`] : [])];
    const command = shellCommand(optCommand(`${stem}.before.spv`, flags, settings, passFiles));
    const isClaimed =
      claim(`${stem}.before.spv`, module) &&
      claim(`${stem}.command.sh`, `${command}\n`) &&
      (!inputs || claim(`${stem}.inputs.json`, `${JSON.stringify(inputs)}\n`));
    if (isClaimed) return command;
  }
}

/** Makes a file, and tells whether it now has this content. Of two processes that try at once, only one makes it. */
function claim(path: string, content: Uint8Array | string): boolean {
  const isNew = attempt("write", path, () => {
    try {
      closeSync(openSync(path, "wx"));
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    }
  });
  if (isNew) writeOutput(path, content);
  return isNew || Buffer.from(content).equals(readInput(path));
}
