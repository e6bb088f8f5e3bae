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
  readonly steps: readonly ReportStep[];
  readonly versions: readonly FunctionGraph[];
  readonly lines: readonly string[];
}

export function isFaulty({ faults, error }: ReportStep): boolean {
  return faults.length > 0 || error !== undefined;
}

export function isEventful(step: ReportStep): boolean {
  return step.changes.length > 0 || isFaulty(step);
}
