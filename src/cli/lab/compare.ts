import { type Contender, DEFAULT_TIMING_SAMPLES, type ModuleResults } from "../../lab/compare/measure.js";
import { comparisonPage, comparisonPlot } from "../../lab/compare/plot.js";
import {
  INPUT_NAME,
  meanTable,
  moduleTable,
  type PipelineComparison,
  regressionTable,
  summarizeComparison,
} from "../../lab/compare/summary.js";
import { pipelineWithSettings } from "../../lab/settings.js";
import { optimizingRecipes } from "../../lab/space.js";
import { splitConfig } from "../../pipeline/config-text.js";
import { parseFlags } from "../../pipeline/flags.js";
import { countRow, listRow, valueRow } from "../../pipeline/option-table.js";
import { type OptimizeSettings, passOptionsOf } from "../../pipeline/settings.js";
import { fail } from "../../spirv/diagnostic.js";
import { pickOptions } from "../../spirv/shape.js";
import { quoted } from "../../spirv/strings.js";
import { VALIDATE_SHAPE } from "../../validate/options.js";
import { printDiagnostics } from "../messages.js";
import { readConfig } from "../opt-arguments.js";
import { type Experiment, readExperiment, readSubjects } from "./experiment.js";
import { COMMON_ROWS, EXPERIMENT, JOBS_ROW, type JobFlags } from "./options.js";
import { checkOutputs, writeThenPrint } from "./outputs.js";
import { printResult, warn } from "./presentation.js";
import { type CheckFlags, checkRows, checkSettingsOf, Reproducers } from "./reproducers.js";
import type { CommandLine, SubCommand } from "./sub-command.js";
import { performAll, valuesOf } from "./tasks.js";

interface CompareFlags extends CheckFlags, JobFlags {
  readonly pipeline?: readonly string[];
  readonly output?: string;
  readonly samples: number;
  readonly worst: number;
}

/** A contender, and the settings that repeat one of its failures. */
interface Side {
  readonly contender: Contender;
  readonly settings: OptimizeSettings;
}

export const COMPARE: SubCommand<CompareFlags> = {
  ...EXPERIMENT,
  name: "compare",
  summary: "Compare pipelines by size, executed instructions and time, on each module and in the mean.",
  rows: [
    {
      ...listRow(
        "-p --pipeline [NAME=]FLAGS",
        "pipeline",
        "One side, such as -O or 'mine=-O --my-pass'. The first is the baseline. The default is -O, -Os and -Oz.",
      ),
      takesFlags: true,
    },
    valueRow(
      "-o --output FILE",
      "output",
      "Write a page with a plot and the tables, or the plot alone to a .svg file.",
    ),
    countRow("--samples", "samples", 1, "Take the least time of N runs.", 1000),
    countRow("--worst", "worst", 1, "List N regressions for each pipeline and metric."),
    JOBS_ROW,
    ...checkRows("each output"),
    ...COMMON_ROWS,
  ],
  defaults: { samples: DEFAULT_TIMING_SAMPLES, worst: 5, jobs: 1 },
  run: compareCommand,
};

async function compareCommand(flags: CompareFlags, line: CommandLine): Promise<void> {
  const experiment = readExperiment(line);
  const sides = readSides(flags, experiment);
  checkOutputs([flags.output], [...experiment.sources, flags.verifyInputs]);
  const settings = { ...checkSettingsOf(flags, experiment), samples: flags.samples };
  const reproducers = new Reproducers(flags);
  const subjects = await readSubjects(experiment);
  const contenders = sides.map(({ contender }) => contender);
  const items = subjects.map((subject) => ({ subject, contenders }));
  const rows = valuesOf(
    await performAll("compare", items, { passFiles: flags.loadPass, settings }, flags.jobs),
    subjects,
  );
  if (rows.length === 0) return;
  for (const [index, side] of sides.entries()) reportFaults(side, index, rows, reproducers);
  present(flags, experiment.operands.join(" "), summarizeComparison(contenders, rows));
}

function readSides({ pipeline: texts }: CompareFlags, experiment: Experiment): Side[] {
  if (experiment.hasPasses) {
    fail(
      "usage/compare",
      "compare takes the passes of each side after --pipeline, as in: --pipeline -O --pipeline -Os",
    );
  }
  const sides = (texts ?? optimizingRecipes().map(({ name }) => name)).map((text) => readSide(text, experiment));
  const names = [INPUT_NAME, ...sides.map(({ contender }) => contender.name)];
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined)
    fail("usage/compare", `the name ${quoted(repeated)} is taken: give another, as NAME=FLAGS`);
  return sides;
}

function readSide(text: string, { registry, settings: shared }: Experiment): Side {
  const [, name, flags = text] = /^\s*([^-\s=][^=]*?)\s*=(.*)$/s.exec(text) ?? [];
  const words = splitConfig(flags).map((word) => word.text);
  const parsed = parseFlags(words, { registry, readConfig });
  const limits = { ...shared.limits, ...parsed.settings.limits };
  const skipPasses = [...(shared.skipPasses ?? []), ...(parsed.settings.skipPasses ?? [])];
  const settings = { ...shared, ...parsed.settings, limits, skipPasses };
  const hasOwnSettings = Object.keys(parsed.settings).length > 0;
  const contender = {
    name: name ?? (words.join(" ") || "no passes"),
    pipeline: pipelineWithSettings(parsed.pipeline, settings, registry),
    ...(hasOwnSettings && { options: passOptionsOf(settings), validation: pickOptions(settings, VALIDATE_SHAPE) }),
  };
  return { contender, settings };
}

function reportFaults(side: Side, index: number, rows: readonly ModuleResults[], reproducers: Reproducers): void {
  const { name } = side.contender;
  const results = rows.map(({ module, results }) => ({ module, ...results[index] }));
  for (const { module, reason, reproducer } of results.filter(({ verdict }) => verdict === "failed")) {
    printDiagnostics([{ severity: "error", code: "compare/failed", message: `${name}: ${reason}` }], module);
    if (reproducer) reproducers.save(module, reproducer, side.settings);
    process.exitCode = 1;
  }
  const unchecked = results.filter(({ verdict }) => verdict === "unknown");
  if (unchecked.length === 0) return;
  const [{ module, reason }] = unchecked;
  const share = `${unchecked.length} of ${rows.length} outputs of ${name}`;
  warn("verify/not-checked", `the behaviour of ${share} is not checked; ${module}: ${reason}`);
}

function present(flags: CompareFlags, title: string, comparison: PipelineComparison): void {
  const { output, worst } = flags;
  const modules = comparison.modules.map((row) => ({
    ...row,
    results: row.results.map(({ reproducer, ...result }) => result),
  }));
  const [csv, regressions] = [moduleTable(comparison), regressionTable(comparison, worst)];
  const text = [csv, meanTable(comparison), regressions.rows.length > 0 ? regressions : (regressions.title ?? "")];
  const picture = (path: string): string =>
    /\.svg$/i.test(path) ? comparisonPlot(comparison) : comparisonPage(title, comparison, worst);
  writeThenPrint([[output, picture]], () => printResult(flags, { json: { ...comparison, modules }, csv, text }));
}
