import type { Command } from "commander";
import { type Ablation, ablate } from "../../lab/ablate.js";
import { optimizingRecipes } from "../../lab/space.js";
import { formatNumber, type Table } from "../../lab/table.js";
import { readExperiment, readSubjects } from "./experiment.js";
import { loadObjective, OBJECTIVE_HELP } from "./objective.js";
import { type ExperimentFlags, experimentCommand } from "./options.js";
import { printResult } from "./presentation.js";

interface AblateFlags extends ExperimentFlags {
  readonly objective: string;
  readonly pairs?: boolean;
}

const PAIRS_SHOWN = 15;

export function addAblateCommand(program: Command): void {
  const description = "Show what each pass of a pipeline (by default -O) contributes, and which passes enable which.";
  experimentCommand(program, "ablate", description)
    .option("--objective <NAME>", OBJECTIVE_HELP, "bytes")
    .option("--pairs", "print only the pairs, and all of them")
    .action(ablateCommand);
}

async function ablateCommand(flags: AblateFlags, command: Command): Promise<void> {
  const experiment = await readExperiment(command, flags.loadPass);
  const pipeline = experiment.pipeline.length > 0 ? experiment.pipeline : optimizingRecipes()[0].pipeline;
  const objective = await loadObjective(flags.objective);
  const subjects = await readSubjects(experiment, objective);
  if (subjects.length === 0) return;
  const result = ablate(subjects, pipeline, { registry: experiment.registry, options: experiment.options, objective });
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
