import type { Command } from "commander";
import { type Ablation, checkAblationObjective, sumAblations } from "../../lab/ablate.js";
import { formatNumber, type Table } from "../../lab/table.js";
import { givenOrRecipes, readExperiment, readSubjects } from "./experiment.js";
import { loadObjective, OBJECTIVE_HELP } from "./objective.js";
import { type ExperimentFlags, experimentCommand, type JobFlags, withJobs } from "./options.js";
import { printResult } from "./presentation.js";
import { performAll, valuesOf } from "./tasks.js";

interface AblateFlags extends ExperimentFlags, JobFlags {
  readonly objective: string;
  readonly pairs?: boolean;
}

const PAIRS_SHOWN = 15;

export function addAblateCommand(program: Command): void {
  const description = "Show what each pass of a pipeline (by default -O) contributes, and which passes enable which.";
  withJobs(experimentCommand(program, "ablate", description))
    .option("--objective <NAME>", OBJECTIVE_HELP, "bytes")
    .option("--pairs", "print only the pairs, and all of them")
    .action(ablateCommand);
}

async function ablateCommand(flags: AblateFlags, command: Command): Promise<void> {
  const experiment = await readExperiment(command, flags.loadPass);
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
