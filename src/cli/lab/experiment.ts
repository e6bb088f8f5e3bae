import { type Command, Option } from "commander";
import { decodeSource, locate, type ModuleSource, readModule } from "../../format/read-module.js";
import type { Subject } from "../../lab/evaluator.js";
import type { Objective } from "../../lab/objectives.js";
import { pipelineWithSettings } from "../../lab/settings.js";
import { formatCsv, formatTable, type Table } from "../../lab/table.js";
import type { PassOptions } from "../../passes/pass.js";
import { builtInPasses, type PassRegistry } from "../../passes/registry.js";
import { parseCommandLine } from "../../pipeline/flags.js";
import { parseCount } from "../../pipeline/option-table.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { type OptimizeSettings, passOptionsOf } from "../../pipeline/settings.js";
import { fail, SpirvError } from "../../spirv/diagnostic.js";
import { validateIr } from "../../validate/validate.js";
import { collectInputs, type InputFile, readInput, writeOutput } from "../files.js";
import { loadPasses } from "../load-passes.js";
import { diagnosticsOf, printDiagnostics } from "../messages.js";
import { readConfig } from "../opt-arguments.js";

export interface FormatFlags {
  readonly json?: boolean;
  readonly csv?: boolean;
}

export interface ExperimentFlags extends FormatFlags {
  readonly loadPass?: readonly string[];
}

/** What the optimizer's own flags, and the operands among them, ask of a sub-command. */
export interface Experiment {
  readonly operands: readonly string[];
  readonly inputs: readonly InputFile[];
  readonly pipeline: Pipeline;
  readonly settings: OptimizeSettings;
  readonly options: PassOptions;
  readonly registry: PassRegistry;
}

/** Adds the options that every sub-command here has. */
export function withCommonOptions(command: Command): Command {
  const collect = (path: string, paths: readonly string[] = []): string[] => [...paths, path];
  return command
    .option("--load-pass <FILE>", "make each pass that the JavaScript module FILE exports a flag", collect)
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

export async function loadRegistry(passFiles: readonly string[] = []): Promise<PassRegistry> {
  return builtInPasses.with(...(await loadPasses(passFiles)));
}

export async function readExperiment(command: Command, passFiles?: readonly string[]): Promise<Experiment> {
  const registry = await loadRegistry(passFiles);
  const operands: string[] = [];
  // Commander has taken its own options. They are listed only so that a mistyped one gets a suggestion.
  const rows = command.options.map(({ long = "" }) => ({ flags: [long], summary: "", apply() {} }));
  const parsed = parseCommandLine(command.args, { rows, settings: {}, operands }, { registry, readConfig });
  if (operands.length === 0) fail("usage/inputs", `${command.name()} needs a module or a folder`);
  const { settings } = parsed;
  const pipeline = pipelineWithSettings(parsed.pipeline, settings);
  return { operands, inputs: collectInputs(operands), pipeline, settings, options: passOptionsOf(settings), registry };
}

/** Calls `use` on each input. One that fails is reported, makes the exit status 1, and does not stop the rest. */
export async function mapInputs<Result>(
  { inputs, settings }: Experiment,
  use: (source: ModuleSource, input: InputFile) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const input of inputs) {
    try {
      results.push(await use(readModule(readInput(input.path), settings), input));
    } catch (error) {
      printDiagnostics(diagnosticsOf(error), input.path);
      process.exitCode = 1;
    }
  }
  return results;
}

/** The inputs that are valid, and that the objective can score. The others are reported. */
export function readSubjects(experiment: Experiment, objective?: Objective): Promise<Subject[]> {
  return mapInputs(experiment, (source, { name }) => {
    const ir = decodeSource(source);
    const faults = experiment.settings.skipValidation ? [] : validateIr(ir, experiment.settings);
    if (faults.some(({ severity }) => severity === "error")) throw new SpirvError(locate(faults, source));
    objective?.scorerFor?.(ir);
    ir.dispose();
    return { name, bytes: source.bytes };
  });
}

export interface Presentation {
  readonly json: unknown;
  readonly csv: Table;
  /** Tables and paragraphs. By default, the table of `csv`. */
  readonly text?: readonly (Table | string)[];
}

export function printResult(flags: FormatFlags, { json, csv, text = [csv] }: Presentation): void {
  const readable = (part: Table | string): string => (typeof part === "string" ? `${part}\n` : formatTable(part));
  writeOutput(
    "-",
    flags.json ? `${JSON.stringify(json)}\n` : flags.csv ? formatCsv(csv) : text.map(readable).join("\n"),
  );
}

/** Tables with the same columns as one, each row led by its table's title. */
export function joinTables(heading: string, tables: readonly Table[]): Table {
  return {
    columns: [heading, ...(tables[0]?.columns ?? [])],
    rows: tables.flatMap(({ title, rows }) => rows.map((row) => [title, ...row])),
  };
}
