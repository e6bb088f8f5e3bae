import { pipelineFlags } from "../../pipeline/config-text.js";
import { type Estimate, geometricMeanOf } from "../statistics.js";
import type { Table } from "../table.js";
import type { Contender, Figures, ModuleResults } from "./measure.js";

export type Metric = keyof Figures;

export const METRICS: readonly Metric[] = ["bytes", "executed", "milliseconds"];

/** A geometric mean of ratios, over the modules that have the figure on both sides. */
export interface MeanRatio extends Estimate {
  readonly modules: number;
  readonly better: number;
  readonly worse: number;
}

export interface Regression {
  readonly module: string;
  readonly metric: Metric;
  readonly baseline: number;
  readonly value: number;
  readonly ratio: number;
}

export interface PipelineSummary {
  readonly name: string;
  readonly flags: readonly string[];
  readonly failures: number;
  readonly notChecked: number;
  readonly againstInput: Readonly<Partial<Record<Metric, MeanRatio>>>;
  /** Empty for the baseline itself. */
  readonly againstBaseline: Readonly<Partial<Record<Metric, MeanRatio>>>;
  /** Every figure that is higher than the baseline's: by metric, and the worst first. */
  readonly regressions: readonly Regression[];
}

export interface PipelineComparison {
  /** The name of the first pipeline, or "input" if there is only one. */
  readonly baseline: string;
  readonly pipelines: readonly PipelineSummary[];
  readonly modules: readonly ModuleResults[];
}

export const INPUT_NAME = "input";

export function summarizeComparison(
  contenders: readonly Contender[],
  modules: readonly ModuleResults[],
): PipelineComparison {
  const pipelines = contenders.map(({ name, pipeline }, index): PipelineSummary => {
    const count = (wanted: string): number => modules.filter(({ results }) => results[index].verdict === wanted).length;
    return {
      name,
      flags: pipelineFlags(pipeline),
      failures: count("failed"),
      notChecked: count("unknown"),
      againstInput: meansOf((metric) => ratiosOf(modules, index, metric, ({ input }) => input)),
      againstBaseline: meansOf((metric) => baselineRatios(modules, index, metric)),
      regressions: METRICS.flatMap((metric) =>
        baselineRatios(modules, index, metric)
          .filter(({ ratio }) => ratio > 1)
          .sort((a, b) => b.ratio - a.ratio),
      ),
    };
  });
  return { baseline: contenders.length > 1 ? contenders[0].name : INPUT_NAME, pipelines, modules };
}

/** One pipeline's figures against the baseline's, module by module. */
export function baselineRatios(modules: readonly ModuleResults[], index: number, metric: Metric): Regression[] {
  return ratiosOf(modules, index, metric, ({ input, results }) =>
    results.length === 1 ? input : index > 0 ? results[0] : {},
  );
}

function ratiosOf(
  modules: readonly ModuleResults[],
  index: number,
  metric: Metric,
  baselineOf: (row: ModuleResults) => Figures,
): Regression[] {
  return modules.flatMap((row) => {
    const [baseline, value] = [baselineOf(row)[metric], row.results[index][metric]];
    return baseline && value ? [{ module: row.module, metric, baseline, value, ratio: value / baseline }] : [];
  });
}

function meansOf(pairsOf: (metric: Metric) => readonly Regression[]): Partial<Record<Metric, MeanRatio>> {
  const means: Partial<Record<Metric, MeanRatio>> = {};
  for (const metric of METRICS) {
    const ratios = pairsOf(metric).map(({ ratio }) => ratio);
    const [better, worse] = [ratios.filter((ratio) => ratio < 1).length, ratios.filter((ratio) => ratio > 1).length];
    if (ratios.length > 0) means[metric] = { ...geometricMeanOf(ratios), modules: ratios.length, better, worse };
  }
  return means;
}

/** One row for each module and pipeline. */
export function moduleTable({ pipelines, modules }: PipelineComparison): Table {
  const cells = (figures: Figures) => METRICS.map((metric) => figures[metric]);
  return {
    columns: ["module", "pipeline", "bytes", "executed", "ms", "verdict"],
    rows: modules.flatMap(({ module, input, results }) => [
      [module, INPUT_NAME, ...cells(input), ""],
      ...results.map((result, index) => [module, pipelines[index].name, ...cells(result), result.verdict]),
    ]),
  };
}

export function meanTable({ baseline, pipelines }: PipelineComparison): Table {
  const rowsAgainst = (other: string, key: "againstInput" | "againstBaseline") =>
    METRICS.flatMap((metric) =>
      pipelines.flatMap((pipeline) => {
        const mean = pipeline[key][metric];
        if (!mean) return [];
        return [[metric, pipeline.name, other, mean.value, mean.low, mean.high, mean.modules, mean.better, mean.worse]];
      }),
    );
  return {
    title: "Geometric means of the ratios, with 95% confidence intervals",
    columns: ["metric", "pipeline", "against", "ratio", "low", "high", "modules", "better", "worse"],
    rows: [
      ...rowsAgainst(INPUT_NAME, "againstInput"),
      ...(pipelines.length > 1 ? rowsAgainst(baseline, "againstBaseline") : []),
    ],
  };
}

/** The `most` worst of each pipeline and metric. */
export function regressionTable({ baseline, pipelines }: PipelineComparison, most: number): Table {
  const rows = METRICS.flatMap((wanted) =>
    pipelines.flatMap(({ name, regressions }) =>
      regressions
        .filter(({ metric }) => metric === wanted)
        .slice(0, most)
        .map((each) => [wanted, name, each.module, each.baseline, each.value, each.ratio]),
    ),
  );
  return {
    title: rows.length > 0 ? `Worst regressions against ${baseline}` : `No regressions against ${baseline}`,
    columns: ["metric", "pipeline", "module", "before", "after", "ratio"],
    rows,
  };
}
