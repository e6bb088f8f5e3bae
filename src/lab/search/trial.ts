import type { Pipeline } from "../../pipeline/pipeline.js";
import type { Patch } from "../edit.js";
import type { Measurement } from "../evaluator.js";

/** An order that a strategy wants tried. */
export interface Candidate {
  readonly pipeline: Pipeline;
  /** The index of the trial that it was derived from, and the patches that turn that trial's pipeline into this one. */
  readonly origin?: { readonly parent: number; readonly patches: readonly Patch[] };
}

export interface Trial extends Candidate, Measurement {
  /** Its number in the whole search, over all shards. The starts come first. */
  readonly index: number;
  /** When it ended, counted in running time from the start of the search. */
  readonly seconds: number;
}

export function passCount(pipeline: Pipeline): number {
  return pipeline.reduce((count, step) => count + (step.kind === "pass" ? 1 : passCount(step.steps)), 0);
}

/** Best first: by score, then by fewest passes, then by age. */
export function compareTrials(a: Trial, b: Trial): number {
  if (a.score !== b.score) return a.score < b.score ? -1 : 1;
  return passCount(a.pipeline) - passCount(b.pipeline) || a.index - b.index;
}
