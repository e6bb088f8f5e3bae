import { type Ablation, checkAblationObjective, sumAblations } from "../../lab/ablate.js";
import { formatNumber, type Table } from "../../lab/table.js";
import { switchRow } from "../../pipeline/option-table.js";
import { givenOrRecipes, readExperiment, readSubjects } from "./experiment.js";
import { loadObjective, OBJECTIVE_ROW } from "./objective.js";
import { COMMON_ROWS, EXPERIMENT, type ExperimentFlags, JOBS_ROW, type JobFlags } from "./options.js";
import { printResult } from "./presentation.js";
import type { CommandLine, SubCommand } from "./sub-command.js";
import { performAll, valuesOf } from "./tasks.js";

interface AblateFlags extends ExperimentFlags, JobFlags {
  readonly objective: string;
  readonly pairs?: boolean;
}

const PAIRS_SHOWN = 15;

export const ABLATE: SubCommand<AblateFlags> = {
  ...EXPERIMENT,
  name: "ablate",
  summary: "Show what each pass of a pipeline (by default -O) contributes, and which passes enable which.",
  rows: [
    OBJECTIVE_ROW,
    switchRow("--pairs", "pairs", "Print only the pairs, and all of them."),
    JOBS_ROW,
    ...COMMON_ROWS,
  ],
  defaults: { objective: "bytes", jobs: 1 },
  run: ablateCommand,
};

async function ablateCommand(flags: AblateFlags, line: CommandLine): Promise<void> {
  const experiment = readExperiment(line);
  const [{ pipeline }] = givenOrRecipes(experiment);
  const objective = await loadObjective(flags.objective);
  checkAblationObjective(objective);
  const subjects = await readSubjects(experiment, objective);
  const setup = { passFiles: flags.loadPass, objective: flags.objective, settings: { options: experiment.options } };
  const items = subjects.map((subject) => ({ subject, pipeline }));
  const parts = valuesOf(await performAll("ablate", items, setup, flags.jobs), subjects);
  if (parts.length === 0) return;
  const result = sumAblations(parts);
  const [steps, pairs] = [stepTable(result), pairTable(result)];
  if (flags.pairs) printResult(flags, { json: result.pairs, csv: pairs });
  else
    printResult(flags, {
      json: result,
      csv: steps,
      text: [steps, { ...pairs, rows: pairs.rows.slice(0, PAIRS_SHOWN) }],
    });
}

function stepTable({ objective, inputScore, finalScore, steps }: Ablation): Table {
  return {
    title: `${objective}: ${formatNumber(inputScore)} before, ${formatNumber(finalScore)} after`,
    columns: ["step", "pass", "modules changed", "gain", "loss without step", "loss without pass", "ms"],
    rows: steps.map((step) => [
      step.position,
      step.flag.slice(2),
      step.modulesChanged,
      step.gain,
      step.lossWithoutStep,
      step.lossWithoutPass,
      step.milliseconds,
    ]),
  };
}

function pairTable({ pairs }: Ablation): Table {
  return {
    title: `Pairs in which one pass makes work for another: ${pairs.length}`,
    columns: ["pass", "enables", "modules", "gain"],
    rows: pairs.map(({ enabler, enabled, modules, gain }) => [enabler.slice(2), enabled.slice(2), modules, gain]),
  };
}
