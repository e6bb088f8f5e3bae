import { type Command, Option } from "commander";
import { parseCount } from "../../pipeline/option-table.js";
import type { FormatFlags } from "./presentation.js";

export interface ExperimentFlags extends FormatFlags {
  readonly loadPass?: readonly string[];
}

export interface JobFlags {
  readonly jobs: number;
}

const MAX_JOBS = 64;

/** For an option that may be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function withJobs(command: Command): Command {
  return command.option(
    "--jobs <N>",
    "use N threads; 0 means one for each core",
    countOption("--jobs", 0, MAX_JOBS),
    1,
  );
}

export function withLoadPass(command: Command): Command {
  return command.option("--load-pass <FILE>", "make each pass that the module FILE exports a flag", collect);
}

/** Adds the options of `ExperimentFlags`. */
export function withCommonOptions(command: Command): Command {
  return withFormats(withLoadPass(command));
}

export function withFormats(command: Command): Command {
  return command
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
