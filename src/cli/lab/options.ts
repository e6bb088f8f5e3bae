import { type Command, Option } from "commander";
import { parseCount } from "../../pipeline/option-table.js";
import type { FormatFlags } from "./presentation.js";

export interface ExperimentFlags extends FormatFlags {
  readonly loadPass?: readonly string[];
}

export function withLoadPass(command: Command): Command {
  const collect = (path: string, paths: readonly string[] = []): string[] => [...paths, path];
  return command.option("--load-pass <FILE>", "make each pass that the JavaScript module FILE exports a flag", collect);
}

/** Adds the options of `ExperimentFlags`. */
export function withCommonOptions(command: Command): Command {
  return withLoadPass(command)
    .option("--json", "print the result as JSON")
    .addOption(new Option("--csv", "print the result as CSV").conflicts("json"));
}

/** A sub-command that takes modules or folders, and any flags of spirv-ts-opt. */
export function experimentCommand(program: Command, name: string, description: string): Command {
  const command = program.command(name).description(description).usage("[options] [FLAG...] INPUT...");
  return withCommonOptions(command.allowUnknownOption().allowExcessArguments());
}

export function countOption(flag: string, least: number, most?: number): (text: string) => number {
  return (text) => parseCount(flag, text, least, most);
}
