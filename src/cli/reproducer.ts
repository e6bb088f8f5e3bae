import { join } from "node:path";
import { checkInputSpec } from "../interpret/input-spec.js";
import type { InputSpec } from "../interpret/inputs.js";
import { pipelineFlags } from "../pipeline/config-text.js";
import type { Reproducer } from "../pipeline/reproducer.js";
import { type OptimizeSettings, settingFlags } from "../pipeline/settings.js";
import { fail, SpirvError } from "../spirv/diagnostic.js";
import { printable } from "../spirv/strings.js";
import { makeFolder, readText, writeOutput } from "./files.js";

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

/** Saves a reproducer in files of `folder` that begin with `name`, and gives the command that repeats the failure. */
export function saveReproducer(
  folder: string,
  name: string,
  { module, step, inputs }: Reproducer,
  settings: OptimizeSettings,
  passFiles: readonly string[],
): string {
  const stem = join(folder, name);
  makeFolder(folder);
  writeOutput(`${stem}.before.spv`, module);
  const flags = pipelineFlags([step]);
  if (inputs) {
    writeOutput(`${stem}.inputs.json`, `${JSON.stringify(inputs)}\n`);
    flags.push(`--verify-inputs=${stem}.inputs.json`);
  }
  const command = shellCommand(optCommand(`${stem}.before.spv`, flags, settings, passFiles));
  writeOutput(`${stem}.command.sh`, `${command}\n`);
  return command;
}
