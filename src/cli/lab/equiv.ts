import { describeDifference } from "../../interpret/compare.js";
import type { Comparison } from "../../interpret/index.js";
import { THOROUGH } from "../../interpret/plan.js";
import type { Table } from "../../lab/table.js";
import { countRow, switchRow, valueRow } from "../../pipeline/option-table.js";
import { fail } from "../../spirv/diagnostic.js";
import { printable } from "../../spirv/strings.js";
import { isFolder } from "../files.js";
import { diagnosticsOf, printableLines, printDiagnostics } from "../messages.js";
import { readInputSpec } from "../reproducer.js";
import { compareFiles, type FilePair, matchFolders, type PairResult, unusable } from "./equiv-files.js";
import { FORMAT_ROWS, JOBS_ROW, type JobFlags } from "./options.js";
import { type FormatFlags, printResult } from "./presentation.js";
import { type CommandLine, expectFiles, type SubCommand } from "./sub-command.js";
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

export const EQUIV: SubCommand<EquivFlags> = {
  name: "equiv",
  summary: "Test whether module B behaves as module A does, by running both; or each module of two folders.",
  usage: "[FLAG...] A B",
  notes: "This is testing, not proof. The exit status is 1 if any is different, or else 2 if it cannot tell of any.",
  alsoTakes: "validator",
  rows: [
    switchRow("--strict-float", "strictFloat", "Compare floats bit for bit, instead of allowing for legal rewrites."),
    valueRow("--inputs FILE", "inputs", "Try the inputs in a JSON file before the seeded ones."),
    countRow("--seed", "seed", 0, "The first seed for the inputs. The default is 0.", 2 ** 30),
    countRow(
      "--trials",
      "trials",
      1,
      "Try exactly N seeds, instead of searching for inputs that reach more blocks.",
      1e5,
    ),
    countRow("--step-limit", "stepLimit", 1, "Give up a run of A after N instructions."),
    JOBS_ROW,
    ...FORMAT_ROWS,
  ],
  defaults: { stepLimit: THOROUGH.stepLimit, jobs: 1 },
  run: equivCommand,
};

async function equivCommand(flags: EquivFlags, line: CommandLine): Promise<void> {
  let pair: FilePair;
  try {
    pair = readPair(flags, line);
  } catch (error) {
    return presentOne(flags, "", unusable(diagnosticsOf(error)));
  }
  if (isFolder(pair.files[0])) presentAll(flags, await compareFolders(pair, flags.jobs));
  else presentOne(flags, pair.files[0], compareFiles(pair));
}

function readPair({ strictFloat, seed, trials, stepLimit, ...flags }: EquivFlags, line: CommandLine): FilePair {
  const files = expectFiles(line, 2);
  const [folder, ...more] = files.filter(isFolder);
  if (folder !== undefined && more.length === 0) {
    fail("usage/inputs", `equiv takes two modules or two folders, but only ${folder} is a folder`);
  }
  const inputs = flags.inputs === undefined ? undefined : readInputSpec(flags.inputs);
  return { files, settings: line.settings, options: { strictFloat, seed, trials, stepLimit, inputs } };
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
