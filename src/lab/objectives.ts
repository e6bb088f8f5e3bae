import type { Ir } from "../ir/ir.js";
import { outputBytes, outputWords } from "../pipeline/output.js";
import { fail } from "../spirv/diagnostic.js";
import { metricsOf } from "./metrics.js";

/** What an experiment minimizes. */
export interface Objective {
  readonly name: string;
  /** Scores an optimized module, which it must not edit. Without it, the score is the compile time. */
  readonly score?: (ir: Ir) => number;
}

export const BYTES: Objective = { name: "bytes", score: (ir) => 4 * outputWords(ir) };

export const INSTRUCTIONS: Objective = { name: "instructions", score: (ir) => metricsOf(ir).instructions };

/** In milliseconds. Doing nothing would always win, so a search also demands output as small as its first start's. */
export const COMPILE_TIME: Objective = { name: "time" };

/** The size after `compress`, such as `deflateSync` of `node:zlib`. */
export function compressedBytes(compress: (bytes: Uint8Array) => Uint8Array): Objective {
  return { name: "compressed", score: (ir) => compress(outputBytes(ir)).length };
}

/** A user's own objective: lower is better. */
export function objective(name: string, score: (ir: Ir) => number): Objective {
  return {
    name,
    score(ir) {
      const clock = ir.clock;
      const value: unknown = score(ir);
      if (ir.clock !== clock) fail("usage/objective", `the objective ${name} edited the module`);
      if (typeof value === "number" && Number.isFinite(value)) return value;
      fail("usage/objective", `the objective ${name} must return a finite number, but it returned ${String(value)}`);
    },
  };
}
