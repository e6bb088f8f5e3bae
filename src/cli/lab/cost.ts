import { DEFAULT_COST_SAMPLES, measureCosts } from "../../lab/cost/cost.js";
import { measurablePasses } from "../../lab/cost/items.js";
import type { Table } from "../../lab/table.js";
import { countRow } from "../../pipeline/option-table.js";
import { Progress } from "../messages.js";
import { readExperiment, readSubjects, withoutSkipped } from "./experiment.js";
import { COMMON_ROWS, EXPERIMENT, type ExperimentFlags } from "./options.js";
import { printResult } from "./presentation.js";
import type { CommandLine, SubCommand } from "./sub-command.js";

interface CostFlags extends ExperimentFlags {
  readonly samples: number;
}

export const COST: SubCommand<CostFlags> = {
  ...EXPERIMENT,
  name: "cost",
  summary: "Time each pass (or those of the FLAGs) and each analysis, and show how its time grows with size.",
  rows: [countRow("--samples", "samples", 1, "Time N rounds of each.", 10_000), ...COMMON_ROWS],
  defaults: { samples: DEFAULT_COST_SAMPLES },
  run: costCommand,
};

async function costCommand(flags: CostFlags, line: CommandLine): Promise<void> {
  const experiment = readExperiment(line);
  const subjects = await readSubjects(experiment);
  if (subjects.length === 0) return;
  const { hasPasses, pipeline, registry, options } = experiment;
  const progress = new Progress();
  const costs = measureCosts(subjects, {
    pipeline: hasPasses ? pipeline : withoutSkipped(measurablePasses(registry), experiment),
    registry,
    options,
    samples: flags.samples,
    onProgress: (done, total) => progress.show(`${done} of ${total} measured`),
  });
  progress.clear();
  const table: Table = {
    title: "CPU time of one run over the input. Growth is k in time ~ instructions^k. Intervals are at 95% confidence.",
    columns: [
      "name",
      "kind",
      "median ms",
      "low ms",
      "high ms",
      "quartile 1",
      "quartile 3",
      "ns/instruction",
      "growth",
      "growth +/-",
      "refusals",
    ],
    rows: costs
      .toSorted((a, b) => b.medianMilliseconds - a.medianMilliseconds)
      .map((cost) => [
        cost.name,
        cost.kind,
        cost.medianMilliseconds,
        cost.lowMilliseconds,
        cost.highMilliseconds,
        cost.lowerQuartileMilliseconds,
        cost.upperQuartileMilliseconds,
        cost.nanosecondsPerInstruction,
        cost.growth,
        cost.growthError,
        cost.refusals,
      ]),
  };
  printResult(flags, { json: costs, csv: table });
}
