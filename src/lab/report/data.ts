import type { Diagnostic } from "../../spirv/diagnostic.js";
import type { FunctionGraph } from "../graph/model.js";
import type { Metrics } from "../metrics.js";

/** A function that a step changed, added or removed, as indexes into the report's `versions`. */
export interface Change {
  readonly before?: number;
  readonly after?: number;
}

export interface ReportStep extends Metrics {
  /** The pass's flag; "input" for the first step, and "undo" where `--converge` took a round back. */
  readonly label: string;
  readonly milliseconds: number;
  readonly changes: readonly Change[];
  /** What the validator finds after this step. */
  readonly faults: readonly Diagnostic[];
  /** What the pass threw. */
  readonly error?: string;
}

/** The record of one pipeline on one module: plain data, in which ids stay the same from step to step. */
export interface Report {
  readonly title: string;
  /** The pipeline and its settings, as flags. */
  readonly order: string;
  /** Whether `lines` and the faults quote the source text that the module carries. */
  readonly hasSourceText: boolean;
  /** The input's id bound: results with this id or a higher one were made by passes. */
  readonly firstNewId: number;
  readonly steps: readonly ReportStep[];
  readonly versions: readonly FunctionGraph[];
  readonly lines: readonly string[];
}

/** What a page shows: one order, or two on the same module. */
export type Reports = readonly [Report] | readonly [Report, Report];

/** How a page calls two orders. */
export const ORDER_NAMES = ["A", "B"] as const;

export function lastStep({ steps }: Report): ReportStep {
  return steps[steps.length - 1];
}

export function isFaulty({ faults, error }: ReportStep): boolean {
  return faults.length > 0 || error !== undefined;
}

export function isEventful(step: ReportStep): boolean {
  return step.changes.length > 0 || isFaulty(step);
}

/** The bytes that a step added. */
export function growthAt(steps: readonly ReportStep[], index: number): number {
  return index === 0 ? 0 : steps[index].bytes - steps[index - 1].bytes;
}

/** The name of a step in a page, such as "B12". */
export function stepKey(order: number, index: number): string {
  return ORDER_NAMES[order] + index;
}

/** The same for the view that compares what two orders ended with. */
export const RESULTS_KEY = "results";
