// The laboratory's part of the library's public surface.

export { type Ablation, ablate, type Contribution, type Enabling } from "./ablate.js";
export { type Cost, type CostOptions, measureCosts } from "./cost/cost.js";
export { applyPipelinePatches, editPipeline, type Patch, type PipelineDraft, type PipelineEdit } from "./edit.js";
export { Evaluator, type ExperimentSettings, type Measurement, type Subject } from "./evaluator.js";
export { type Metrics, metricsOf } from "./metrics.js";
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
export type { Report, ReportStep } from "./report/data.js";
export { type ReportSettings, recordReport } from "./report/record.js";
export { reportPage } from "./report/report-page.js";
export type { SearchOptions } from "./search/plan.js";
export { type Outcome, type SearchResult, search } from "./search/search.js";
export type { Trial } from "./search/trial.js";
export type { SearchControl } from "./search/trial-loop.js";
export { defaultSearchPasses, type NamedPipeline } from "./space.js";
export { formatCsv, formatTable, type Table } from "./table.js";
export { Workbench, type WorkbenchOptions } from "./workbench.js";
