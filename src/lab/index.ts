// The laboratory's part of the library's public surface.

export type { Ablation, Contribution, Enabling } from "./ablate.js";
export * from "./api.js";
export type { CompareOptions, Contender, ModuleResults, PipelineResult } from "./compare/measure.js";
export type { PipelineComparison, PipelineSummary } from "./compare/summary.js";
export type { Cost, CostOptions } from "./cost/cost.js";
export type { Patch, PipelineDraft, PipelineEdit } from "./edit.js";
export type { ExperimentSettings, Measurement, Subject } from "./evaluator.js";
export type { Metrics } from "./metrics.js";
export {
  BYTES,
  COMPILE_TIME,
  compressedBytes,
  EXECUTED,
  INSTRUCTIONS,
  type Objective,
  objective,
  type Scorer,
} from "./objectives.js";
export type { Failure } from "./reduce/failure.js";
export type { ReduceOptions, Reduction } from "./reduce/reduce.js";
export type { Report, ReportStep } from "./report/data.js";
export type { ReportSettings } from "./report/record.js";
export type { SearchOptions } from "./search/plan.js";
export type { Rejection, WinnerCheck } from "./search/referee.js";
export type { Outcome, SearchResult } from "./search/search.js";
export type { Trial } from "./search/trial.js";
export type { SearchControl } from "./search/trial-loop.js";
export type { NamedPipeline } from "./space.js";
export type { Table } from "./table.js";
export { Workbench, type WorkbenchOptions } from "./workbench.js";
