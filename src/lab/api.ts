// The laboratory as the library offers it. These check a caller's arguments, which the rest of it takes on trust.
import { decodeSource, type ModuleInput, readModule } from "../format/read-module.js";
import type { Ir } from "../ir/ir.js";
import { checkIr } from "../ir-api.js";
import { type Pipeline, passStepsOf } from "../pipeline/pipeline.js";
import { type RunSettings, resolveStep } from "../pipeline/runner.js";
import { PIPELINE } from "../pipeline/shapes.js";
import { fail, SpirvError } from "../spirv/diagnostic.js";
import { checkOptions, FUNCTION, listOf, OBJECT, refuseValue, STRING, wholeNumber } from "../spirv/shape.js";
import * as ablation from "./ablate.js";
import { type CompareOptions, type Contender, compareOn } from "./compare/measure.js";
import { type PipelineComparison, summarizeComparison } from "./compare/summary.js";
import * as cost from "./cost/cost.js";
import * as edit from "./edit.js";
import type { ExperimentSettings, Measurement, Subject } from "./evaluator.js";
import * as evaluation from "./evaluator.js";
import * as generator from "./generate/generate.js";
import * as metrics from "./metrics.js";
import * as reducer from "./reduce/reduce.js";
import type { Report } from "./report/data.js";
import * as recorder from "./report/record.js";
import * as reportPages from "./report/report-page.js";
import type { SearchOptions } from "./search/plan.js";
import * as searching from "./search/search.js";
import type { SearchControl } from "./search/trial-loop.js";
import { checkInput } from "./settings.js";
import {
  COMPARE_SHAPE,
  CONTENDERS,
  COST_SHAPE,
  EXPERIMENT_SHAPE,
  REDUCE_SHAPE,
  REPORT_SHAPE,
  SEARCH_SHAPE,
  TABLE,
} from "./shapes.js";
import * as tables from "./table.js";

/** A module that an experiment works on: a binary or assembly text. */
export interface NamedModule {
  readonly name: string;
  readonly bytes: ModuleInput;
}

/** Refuses a module on which a pass might never end. Whether it is valid depends on rules that only a check is given. */
function subjectOf(place: string, given: NamedModule): Subject {
  if (Object(given).bytes === undefined) refuseValue(place, "a module with its name, as { name, bytes }", given);
  STRING(given.name, `${place}.name`);
  try {
    const source = readModule(given.bytes);
    const ir = decodeSource(source);
    checkInput(ir, source, { skipValidation: true });
    ir.dispose();
    return { name: given.name, bytes: source.bytes };
  } catch (error) {
    if (!(error instanceof SpirvError)) throw error;
    throw new SpirvError(error.diagnostics.map((each) => ({ ...each, message: `${given.name}: ${each.message}` })));
  }
}

function subjectsOf(owner: string, modules: readonly NamedModule[]): Subject[] {
  if (!Array.isArray(modules)) refuseValue(`${owner}: modules`, "an array of { name, bytes }", modules);
  if (modules.length === 0) fail("usage/inputs", `${owner} needs a module`);
  return modules.map((each, index) => subjectOf(`${owner}: modules[${index}]`, each));
}

function checkPipeline(owner: string, pipeline: Pipeline, { registry }: RunSettings): void {
  PIPELINE(pipeline, `${owner}: pipeline`);
  for (const step of passStepsOf(pipeline)) resolveStep(step, registry);
}

/** Measures many pipelines on the same modules, with shared work. */
export class Evaluator {
  private readonly evaluator: evaluation.Evaluator;
  private readonly subjects = new WeakMap<NamedModule, Subject>();

  constructor(private readonly settings: ExperimentSettings = {}) {
    checkOptions("Evaluator", settings, EXPERIMENT_SHAPE);
    this.evaluator = new evaluation.Evaluator(settings);
  }

  /** Work is shared between calls with the same `module` object. A pass that fails gives a result with an `error`. */
  measure(module: NamedModule, pipeline: Pipeline): Measurement {
    checkPipeline("Evaluator.measure", pipeline, this.settings);
    const subject = this.subjects.get(module) ?? subjectOf("Evaluator.measure: module", module);
    this.subjects.set(module, subject);
    return this.evaluator.measure(subject, pipeline);
  }
}

/** Looks for the best order of passes for some modules, and verifies it. */
export function search(
  modules: readonly NamedModule[],
  options: SearchOptions & SearchControl = {},
): Promise<searching.SearchResult> {
  checkOptions("search", options, SEARCH_SHAPE);
  return searching.search(subjectsOf("search", modules), options);
}

/** Runs several pipelines on each module, verifies their outputs, and compares them with the first pipeline's. */
export function comparePipelines(
  modules: readonly NamedModule[],
  pipelines: readonly Contender[],
  options: CompareOptions = {},
): PipelineComparison {
  checkOptions("comparePipelines", options, COMPARE_SHAPE);
  CONTENDERS(pipelines, "comparePipelines: pipelines");
  if (pipelines.length === 0) fail("usage/compare", "comparePipelines needs a pipeline");
  for (const { pipeline } of pipelines) checkPipeline("comparePipelines", pipeline, options);
  const rows = subjectsOf("comparePipelines", modules).map((subject) => compareOn(subject, pipelines, options));
  return summarizeComparison(pipelines, rows);
}

/** Measures what each step of a pipeline contributes, and which of its passes make work for which others. */
export function ablate(
  modules: readonly NamedModule[],
  pipeline: Pipeline,
  options: ExperimentSettings = {},
): ablation.Ablation {
  checkOptions("ablate", options, EXPERIMENT_SHAPE);
  checkPipeline("ablate", pipeline, options);
  return ablation.ablate(subjectsOf("ablate", modules), pipeline, options);
}

/** Measures each pass, analysis and stage: its CPU time, and how that grows with the module. */
export function measureCosts(modules: readonly NamedModule[], options: cost.CostOptions = {}): cost.Cost[] {
  checkOptions("measureCosts", options, COST_SHAPE);
  checkPipeline("measureCosts", options.pipeline ?? [], options);
  return cost.measureCosts(subjectsOf("measureCosts", modules), options);
}

/** Shrinks a valid module and a pipeline for as long as a failure persists. The module stays valid. */
export function reduce(input: ModuleInput, options: reducer.ReduceOptions = {}): reducer.Reduction {
  checkOptions("reduce", options, REDUCE_SHAPE);
  return reducer.reduce(input, options);
}

/** A valid compute shader with control flow that no GLSL compiler emits. `size` counts its main's statements. */
export function generateModule(seed: number, size?: number): Uint8Array {
  wholeNumber()(seed, "generateModule: seed");
  if (size !== undefined) wholeNumber()(size, "generateModule: size");
  return generator.generateModule(seed, size);
}

/** Runs a pipeline on a module in place, and records each step. It stops at a fault, which the last step then shows. */
export function recordReport(ir: Ir, pipeline: Pipeline, options: recorder.ReportSettings = {}): Report {
  checkIr("recordReport", ir);
  checkOptions("recordReport", options, REPORT_SHAPE);
  checkPipeline("recordReport", pipeline, options);
  return recorder.recordReport(ir, pipeline, options);
}

/** One page that works offline. `viewerScript` is the text of `spirv-ts-opt/report-viewer.js`. `against` is a second order to show. */
export function reportPage(report: Report, viewerScript: string, against?: Report): string {
  for (const each of against === undefined ? [report] : [report, against]) {
    if (!Array.isArray(each?.steps)) refuseValue("reportPage: a report", "a result of recordReport", each);
  }
  STRING(viewerScript, "reportPage: viewerScript");
  return reportPages.reportPage(report, viewerScript, against);
}

/** Edits a draft like any array. The original stays as it is, and shares its untouched steps with the result. */
export function editPipeline(original: Pipeline, change: (draft: edit.PipelineDraft) => unknown): edit.PipelineEdit {
  PIPELINE(original, "editPipeline: pipeline");
  FUNCTION(change, "editPipeline: edit");
  const result = edit.editPipeline(original, change);
  PIPELINE(result.pipeline, "editPipeline: the edited pipeline");
  return result;
}

/** Repeats or undoes an edit. */
export function applyPipelinePatches(pipeline: Pipeline, patches: readonly edit.Patch[]): Pipeline {
  PIPELINE(pipeline, "applyPipelinePatches: pipeline");
  listOf(OBJECT)(patches, "applyPipelinePatches: patches");
  return edit.applyPipelinePatches(pipeline, patches);
}

/** The size of a module as it would be written. */
export function metricsOf(ir: Ir): metrics.Metrics {
  checkIr("metricsOf", ir);
  return metrics.metricsOf(ir);
}

/** Aligned columns for a terminal, with a final newline. */
export function formatTable(table: tables.Table): string {
  TABLE(table, "formatTable: table");
  return tables.formatTable(table);
}

/** RFC 4180. Text that a spreadsheet would take for a formula gets a leading apostrophe. */
export function formatCsv(table: tables.Table): string {
  TABLE(table, "formatCsv: table");
  return tables.formatCsv(table);
}
