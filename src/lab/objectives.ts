import { BRISK, type Effort, planTrials } from "../interpret/plan.js";
import { Subject } from "../interpret/subject.js";
import type { Ir } from "../ir/ir.js";
import { outputBytes, outputWords, withOutputForm } from "../pipeline/output.js";
import { fail } from "../spirv/diagnostic.js";
import { FUNCTION, STRING } from "../spirv/shape.js";
import { metricsOf } from "./metrics.js";

/** Scores an optimized module, which it must not edit. Lower is better. */
export type Scorer = (ir: Ir) => number;

/** What an experiment minimizes. */
export interface Objective {
  readonly name: string;
  /** How to score what becomes of one input. Without it, the score is the compile time. */
  readonly scorerFor?: (input: Ir) => Scorer;
}

export const BYTES: Objective = { name: "bytes", scorerFor: () => (ir) => 4 * outputWords(ir) };

export const INSTRUCTIONS: Objective = { name: "instructions", scorerFor: () => (ir) => metricsOf(ir).instructions };

/** In milliseconds. Doing nothing would always win, so a search also demands output as small as its first start's. */
export const COMPILE_TIME: Objective = { name: "time" };

const COUNTING: Effort = { ...BRISK, candidates: 8, trials: 4, work: 100_000, probes: false };

/** The instructions that the interpreter executes, in total over a few seeded runs that are chosen on the input. */
export const EXECUTED: Objective = {
  name: "executed",
  scorerFor(input) {
    const { trials, gap } = planTrials(new Subject(input), COUNTING);
    if (trials.length === 0) fail("usage/objective", `instructions executed cannot be counted: ${gap}`);
    const count = (ir: Ir): number => {
      const subject = new Subject(ir);
      let total = 0;
      for (const trial of trials) {
        const { halt, executed } = subject.outcome(trial, 4 * COUNTING.stepLimit);
        if (halt) fail("run/halted", `the optimized module did not run to its end: ${halt.detail}`);
        total += executed;
      }
      return total;
    };
    return (ir) => withOutputForm(ir, count);
  },
};

/** The size after `compress`, such as `gzipSync` of `node:zlib`. */
export function compressedBytes(compress: (bytes: Uint8Array) => Uint8Array): Objective {
  FUNCTION(compress, "compressedBytes: compress");
  return { name: "compressed", scorerFor: () => (ir) => compress(outputBytes(ir)).length };
}

/** A user's own objective. */
export function objective(name: string, score: Scorer): Objective {
  STRING(name, "objective: name");
  FUNCTION(score, "objective: score");
  const checked = (ir: Ir): number => {
    const clock = ir.history.clock;
    const value: unknown = score(ir);
    if (ir.history.clock !== clock) fail("usage/objective", `the objective ${name} edited the module`);
    if (typeof value === "number" && Number.isFinite(value)) return value;
    fail("usage/objective", `the objective ${name} must return a finite number, but it returned ${String(value)}`);
  };
  return { name, scorerFor: () => checked };
}
