import { printable } from "../spirv/strings.js";
import type { InputSpec } from "./inputs.js";
import { type Mismatch, mismatchesOf, unexplained } from "./mismatches.js";
import { literalOf } from "./numbers.js";
import type { Coverage, Plan } from "./plan.js";
import type { Subject, Trial } from "./subject.js";

export interface Difference {
  readonly entryPoint: string;
  /** All that the two versions read. `run` accepts it. */
  readonly inputs: InputSpec;
  /** The first output that differs, and its two values. */
  readonly output: string;
  readonly expected: string;
  readonly actual: string;
}

/** "same" is the result of testing, not a proof. */
export type Comparison =
  | { readonly verdict: "same"; readonly trials: number; readonly coverage: Coverage }
  | { readonly verdict: "different"; readonly difference: Difference }
  | { readonly verdict: "unknown"; readonly reason: string };

/** Whether `other` does, on the planned trials, something that `original` is allowed to do. */
export function compare(original: Subject, other: Subject, plan: Plan, strictFloat: boolean): Comparison {
  const compared = new Map<Trial["entry"], number>();
  let obstacle = "its results are too sensitive to float rounding";
  for (const trial of plan.trials) {
    const result = compareOn(trial, original, other, plan, strictFloat);
    if (typeof result === "object") return { verdict: "different", difference: result };
    if (typeof result === "string") obstacle = result;
    compared.set(trial.entry, (compared.get(trial.entry) ?? 0) + Number(result === true));
  }
  if (plan.gap) return { verdict: "unknown", reason: plan.gap };
  let trials = 0;
  for (const [{ name }, count] of compared) {
    if (count === 0)
      return { verdict: "unknown", reason: `entry point "${printable(name)}" could not be compared: ${obstacle}` };
    trials += count;
  }
  return { verdict: "same", trials, coverage: plan.coverage };
}

/** For an original that the plan was not made on, and that has not run yet. */
const UNPLANNED_STEP_LIMIT = 1_600_000;

/** True if the two agree. False, or the reason, if the trial shows nothing. */
function compareOn(
  trial: Trial,
  original: Subject,
  other: Subject,
  { slowdown, slack }: Plan,
  strictFloat: boolean,
): Difference | boolean | string {
  const { name } = trial.entry;
  if (!original.entryFor(trial)) return "it is missing";
  if (!other.entryFor(trial)) {
    return { entryPoint: name, inputs: {}, output: "the entry point", expected: "present", actual: "missing" };
  }
  const expected = original.outcome(trial, UNPLANNED_STEP_LIMIT);
  if (expected.halt) return expected.halt.detail;
  const limit = slowdown * expected.executed + slack;
  const actual = other.outcome(trial, limit);
  if (actual.halt?.reason === "unsupported") return actual.halt.detail;

  let mismatches: readonly Mismatch[] | undefined = actual.halt ? [] : mismatchesOf(expected, actual);
  if (!strictFloat) {
    mismatches = unexplained(
      mismatches,
      (noise) => original.noisyOutcome(trial, limit, noise),
      (noise) => other.noisyOutcome(trial, limit, noise),
      actual.halt !== undefined,
    );
  }
  if (!mismatches) return false;
  if (!actual.halt && mismatches.length === 0) return true;

  const inputs = trial.inputs.recording();
  for (const subject of [original, other]) subject.outcome({ entry: trial.entry, inputs }, limit);
  const what = actual.halt
    ? { output: "the end of the run", expected: "normal", actual: actual.halt.detail }
    : describe(mismatches[0]);
  return { entryPoint: name, inputs: inputs.recorded(), ...what };
}

function describe({ name, surface, place, type, expected, actual }: Mismatch) {
  return {
    output: `${name}, ${surface.describe(place)}`,
    expected: String(literalOf(expected, type)),
    actual: actual === undefined ? "undefined" : String(literalOf(actual, type)),
  };
}

/** A difference in one line, without its inputs. */
export function describeDifference({ entryPoint, output, expected, actual }: Difference): string {
  return `in entry point "${printable(entryPoint)}", ${output} was ${expected} and is now ${actual}`;
}
