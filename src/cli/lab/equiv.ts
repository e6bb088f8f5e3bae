import type { Command } from "commander";
import { describeDifference } from "../../interpret/compare.js";
import type { Comparison } from "../../interpret/index.js";
import { THOROUGH } from "../../interpret/plan.js";
import type { Table } from "../../lab/table.js";
import { fail } from "../../spirv/diagnostic.js";
import { printable } from "../../spirv/strings.js";
import { isFolder } from "../files.js";
import { diagnosticsOf, printableLines, printDiagnostics } from "../messages.js";
import { readInputSpec } from "../reproducer.js";
import { compareFiles, type FilePair, matchFolders, type PairResult, unusable } from "./equiv-files.js";
import { readValidatorFlags } from "./module-flags.js";
import { countOption, type JobFlags, withFormats, withJobs } from "./options.js";
import { type FormatFlags, printResult } from "./presentation.js";
import { performAll } from "./tasks.js";

interface EquivFlags extends FormatFlags, JobFlags {
  readonly strictFloat?: boolean;
  readonly inputs?: string;
  readonly seed?: number;
  readonly trials?: number;
  readonly stepLimit: number;
}

type ModuleComparison = Comparison & { readonly module: string };

/** Status 1 means "different" and nothing else. */
export const EQUIV_STATUS = { same: 0, different: 1, unknown: 2 } as const;

export function addEquivCommand(program: Command): void {
  const command = program
    .command("equiv")
    .description(
      "Test whether module B behaves as module A does, by running both; or each module of two folders. This is testing, not proof.",
    )
    .usage("[options] [VALIDATOR_FLAG...] A B")
    .allowUnknownOption()
    .allowExcessArguments()
    .option("--strict-float", "compare floats bit for bit, instead of allowing for legal rewrites")
    .option("--inputs <FILE>", "try the inputs in a JSON file before the seeded ones")
    .option("--seed <N>", "the first seed for the inputs (default: 0)", countOption("--seed", 0, 2 ** 30))
    .option(
      "--trials <N>",
      "try exactly N seeds, instead of searching for inputs that reach more blocks",
      countOption("--trials", 1, 1e5),
    )
    .option(
      "--step-limit <N>",
      "give up a run of A after N instructions",
      countOption("--step-limit", 1),
      THOROUGH.stepLimit,
    )
    .addHelpText("after", "\nThe exit status is 1 if any is different, or else 2 if it cannot tell of any, or else 0.");
  withFormats(withJobs(command)).action(equivCommand);
}

async function equivCommand(flags: EquivFlags, command: Command): Promise<void> {
  let pair: FilePair;
  try {
    pair = readPair(flags, command);
  } catch (error) {
    return presentOne(flags, "", unusable(diagnosticsOf(error)));
  }
  if (isFolder(pair.files[0])) presentAll(flags, await compareFolders(pair, flags.jobs));
  else presentOne(flags, pair.files[0], compareFiles(pair));
}

function readPair({ strictFloat, seed, trials, stepLimit, ...flags }: EquivFlags, command: Command): FilePair {
  const { files, settings } = readValidatorFlags(command, 2);
  const [folder, ...more] = files.filter(isFolder);
  if (folder !== undefined && more.length === 0) {
    fail("usage/inputs", `equiv takes two modules or two folders, but only ${folder} is a folder`);
  }
  const inputs = flags.inputs === undefined ? undefined : readInputSpec(flags.inputs);
  return { files, settings, options: { strictFloat, seed, trials, stepLimit, inputs } };
}

async function compareFolders(folders: FilePair, jobs: number): Promise<ModuleComparison[]> {
  const matches = matchFolders(folders.files[0], folders.files[1]);
  const pairs = matches.flatMap(({ original, other }) =>
    original && other ? [{ ...folders, files: [original, other] }] : [],
  );
  const responses = await performAll("equiv", pairs, {}, jobs);
  let next = 0;
  return matches.map(({ name: module, original, other }) => {
    if (!original || !other)
      return { module, verdict: "unknown", reason: `it is not in ${folders.files[original ? 1 : 0]}` };
    const { value, diagnostics } = responses[next++];
    const result = diagnostics ? unusable(diagnostics) : value;
    printDiagnostics(result.diagnostics ?? [], result.file ?? original);
    return { module, ...result.comparison };
  });
}

function presentOne(flags: EquivFlags, module: string, { comparison, diagnostics = [], file }: PairResult): void {
  printDiagnostics(diagnostics, file);
  const text = [printableLines(comparisonText(comparison))];
  printResult(flags, { json: comparison, csv: tableOf([{ module, ...comparison }]), text });
  process.exitCode = EQUIV_STATUS[comparison.verdict];
}

function presentAll(flags: EquivFlags, rows: readonly ModuleComparison[]): void {
  const [same, different, unknown] = Object.keys(EQUIV_STATUS).map(
    (wanted) => rows.filter(({ verdict }) => verdict === wanted).length,
  );
  const lines = rows.map((row) => `${printable(row.module)}: ${printableLines(comparisonText(row))}`);
  const text = [lines.join("\n"), `${same} same, ${different} different, ${unknown} cannot tell`];
  printResult(flags, { json: rows, csv: tableOf(rows), text });
  process.exitCode = EQUIV_STATUS[different > 0 ? "different" : unknown > 0 ? "unknown" : "same"];
}

function tableOf(rows: readonly ModuleComparison[]): Table {
  return {
    columns: ["module", "verdict", "input sets", "blocks reached", "blocks", "detail"],
    rows: rows.map((row) => {
      if (row.verdict === "same")
        return [row.module, row.verdict, row.trials, row.coverage.reached, row.coverage.blocks, ""];
      const detail = row.verdict === "unknown" ? row.reason : describeDifference(row.difference);
      return [row.module, row.verdict, undefined, undefined, undefined, detail];
    }),
  };
}

function comparisonText(comparison: Comparison): string {
  switch (comparison.verdict) {
    case "same": {
      const { reached, blocks } = comparison.coverage;
      const sets = `${comparison.trials} ${comparison.trials === 1 ? "set" : "sets"} of inputs`;
      return `same, on ${sets} that reach ${reached} of ${blocks} blocks (this is testing, not proof)`;
    }
    case "different":
      return `different: ${describeDifference(comparison.difference)}\ninput: ${JSON.stringify(comparison.difference.inputs)}`;
    case "unknown":
      return `cannot tell: ${comparison.reason}`;
  }
}
