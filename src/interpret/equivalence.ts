import type { ReadonlyIr } from "../ir/ir.js";
import { type Comparison, compare } from "./compare.js";
import { checkInputSpec } from "./input-spec.js";
import type { InputSpec } from "./inputs.js";
import { planTrials, THOROUGH } from "./plan.js";
import { checkInputsAreRead } from "./readable-inputs.js";
import { Subject } from "./subject.js";

export interface EquivOptions {
  /** Compare floats bit for bit, instead of allowing for legal rewrites. */
  readonly strictFloat?: boolean;
  /** Inputs to try before the seeded ones. */
  readonly inputs?: InputSpec;
  /** The first seed for the inputs. */
  readonly seed?: number;
  /** How many sets of inputs to try on each entry point. Giving it lifts the limit on the total work. */
  readonly trials?: number;
  /** The most instructions in one run of the original. */
  readonly stepLimit?: number;
}

/** Tests whether `other` behaves as `original` does. It may define what the original leaves undefined. */
export function equivIr(original: ReadonlyIr, other: ReadonlyIr, options: EquivOptions = {}): Comparison {
  const { seed = THOROUGH.seed, stepLimit = THOROUGH.stepLimit, trials } = options;
  const amount = trials === undefined ? {} : { trials, candidates: trials, work: trials * stepLimit };
  if (options.inputs) checkInputsAreRead([original, other], checkInputSpec(options.inputs));
  const subject = new Subject(original);
  const plan = planTrials(subject, { ...THOROUGH, ...amount, seed, stepLimit }, options.inputs);
  return compare(subject, new Subject(other), plan, options.strictFloat ?? false);
}
