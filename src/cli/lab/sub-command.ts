import type { Pass } from "../../passes/pass.js";
import { builtInPasses, type PassRegistry } from "../../passes/registry.js";
import { type ParsedFlags, parseCommandLine } from "../../pipeline/flags.js";
import { type Mutable, type OptionRow, parseOptions, switchRow } from "../../pipeline/option-table.js";
import { type OptimizeSettings, VALIDATOR_ROWS } from "../../pipeline/settings.js";
import { fail } from "../../spirv/diagnostic.js";
import { INFO_ROWS, type InfoRequest, printInfo } from "../help.js";
import { loadPasses } from "../load-passes.js";
import { passFilesIn, readConfig } from "../opt-arguments.js";
import { LOAD_PASS_ROW } from "./options.js";

export interface SubCommand<Flags extends object> {
  readonly name: string;
  readonly summary: string;
  /** What follows its own options in the usage line. */
  readonly usage: string;
  readonly notes?: string;
  /** Whose flags it takes beside its own. */
  readonly alsoTakes?: "optimizer" | "validator";
  readonly rows: readonly OptionRow<Mutable<Flags>>[];
  readonly defaults: Flags;
  /** It fails by throwing, or sets `process.exitCode`. */
  run(flags: Flags, line: CommandLine): Promise<void>;
}

/** What a command line holds beside a sub-command's own options. */
export interface CommandLine extends ParsedFlags {
  readonly name: string;
  readonly operands: readonly string[];
  readonly passFiles: readonly string[];
  /** Those of `passFiles`. */
  readonly passes: readonly Pass[];
  readonly registry: PassRegistry;
}

const VALIDATION_ROWS = [...VALIDATOR_ROWS, switchRow("--skip-validation", "skipValidation", "Do not validate.")];

export async function runSubCommand(command: SubCommand<object>, args: readonly string[]): Promise<void> {
  const { name, alsoTakes } = command;
  const flags: InfoRequest = { ...command.defaults };
  const rows: readonly OptionRow<InfoRequest>[] = [...command.rows, ...INFO_ROWS];
  const passFiles = command.rows.includes(LOAD_PASS_ROW) ? passFilesIn(args) : [];
  const passes = await loadPasses(passFiles);
  const registry = builtInPasses.with(...passes);
  const operands: string[] = [];
  const settings: OptimizeSettings = {};
  let parsed: ParsedFlags = { pipeline: [], settings };
  if (alsoTakes === "optimizer")
    parsed = parseCommandLine(args, { rows, settings: flags, operands }, { registry, readConfig });
  else operands.push(...parseOptions(args, [...rows, ...(alsoTakes ? rowsFor(settings) : [])], flags));
  if (flags.info) printHelp(command, flags);
  else await command.run(flags, { ...parsed, name, operands, passFiles, passes, registry });
}

/** The validator's options, as rows that fill `settings` whatever they are applied to. */
function rowsFor(settings: OptimizeSettings): OptionRow<object>[] {
  return VALIDATION_ROWS.map((row) => ({ ...row, apply: (_, value, flag) => row.apply(settings, value, flag) }));
}

function printHelp(
  { name, summary, usage, notes, alsoTakes, rows, defaults }: SubCommand<object>,
  request: InfoRequest,
): void {
  const own = rows.map((row) => {
    const value = row.read?.(defaults);
    return value === undefined ? row : { ...row, summary: `${row.summary} The default is ${value}.` };
  });
  const others =
    alsoTakes && `A FLAG is any of those that spirv-ts-${alsoTakes.slice(0, 3)} --help lists, but for files.`;
  const text = [`Usage: spirv-ts-lab ${name} [OPTION...] ${usage}\n`, summary, others, notes]
    .filter(Boolean)
    .join("\n");
  printInfo(request, "spirv-ts-lab", text, [{ title: "Options", rows: [...own, ...INFO_ROWS] }]);
}

export function expectFiles({ name, operands }: CommandLine, count: number): readonly string[] {
  if (operands.length === count) return operands;
  fail("usage/inputs", `${name} takes ${count === 1 ? "one module" : "two modules"}, not ${operands.length}`);
}
