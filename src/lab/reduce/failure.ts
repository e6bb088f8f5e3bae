import { Optimizer } from "../../api.js";
import { decode } from "../../format/decode.js";
import type { InputSpec } from "../../interpret/inputs.js";
import { BRISK, type Effort, planTrials } from "../../interpret/plan.js";
import { Subject } from "../../interpret/subject.js";
import type { Pass } from "../../passes/pass.js";
import { OPTIMIZE_SHAPE } from "../../pipeline/optimize-options.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import type { Reproducer } from "../../pipeline/reproducer.js";
import type { OptimizeSettings } from "../../pipeline/settings.js";
import { Verifier } from "../../pipeline/verify-hook.js";
import { SpirvError } from "../../spirv/diagnostic.js";
import { pickOptions } from "../../spirv/shape.js";

export interface FailureOptions extends OptimizeSettings {
  /** Passes of your own, which steps can then name. */
  readonly passes?: readonly Pass[];
  readonly verifyInputs?: InputSpec;
}

export interface Failure {
  /** The pass and the rule that it broke. It stays the same while the module shrinks. */
  readonly kind: string;
  readonly message: string;
  readonly reproducer: Reproducer;
}

/** The first pass that fails, or leaves the module invalid or different. `effort` is spent on seeing a difference. */
export function findFailure(
  module: Uint8Array,
  pipeline: Pipeline,
  options: FailureOptions = {},
  effort: Effort = BRISK,
): Failure | undefined {
  let reproducer: Reproducer | undefined;
  const onFailure = (found: Reproducer): void => {
    reproducer = found;
  };
  const hooks = options.verifyAfterAll === false ? [] : [new Verifier(options, effort)];
  try {
    const checks = { validateAfterAll: true, verifyAfterAll: false, hooks };
    new Optimizer({ ...pickOptions(options, OPTIMIZE_SHAPE), ...checks, pipeline, onFailure, print() {} }).run(module);
    return undefined;
  } catch (error) {
    if (!(error instanceof SpirvError) || !reproducer) throw error;
    const codes = error.diagnostics.slice(0, 2).map(({ code }) => code);
    return { kind: [`--${reproducer.step.name}`, ...codes].join(" "), message: error.message, reproducer };
  }
}

/** The inputs that showed a difference and a few seeds, with little patience for a version that does not end. */
const REPLAY: Effort = { ...BRISK, candidates: 4, trials: 4, slowdown: 4, slack: 1000 };

/** Enough to see a known difference again in a smaller module, which seldom runs longer unless an edit made it endless. */
export function replayEffort({ module, inputs }: Reproducer): Effort {
  const subject = new Subject(decode(module));
  const { trials } = planTrials(subject, { ...BRISK, candidates: 1 }, inputs);
  const longest = trials.reduce((most, trial) => Math.max(most, subject.outcome(trial, BRISK.stepLimit).executed), 0);
  subject.ir.dispose();
  const stepLimit = REPLAY.slowdown * longest + REPLAY.slack;
  return { ...REPLAY, stepLimit, work: stepLimit };
}
