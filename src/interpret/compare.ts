import { printable } from "../spirv/strings.js";
import { type Budget, budgetAfter } from "./budget.js";
import { type Lapse, lapsesOf } from "./conduct.js";
import type { InputSpec } from "./inputs.js";
import { type Mismatch, mismatchesOf, persistent, type Rerun, unexplained } from "./mismatches.js";
import { literalOf } from "./numbers.js";
import type { Coverage, Plan } from "./plan.js";
import type { Subject, Trial } from "./subject.js";
import { filledLane, type Outcomes } from "./unwritten-lanes.js";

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
  const agreed = new Map<Trial["entry"], { trial: Trial; outcomes: Outcomes }[]>();
  let obstacle = "its results are too sensitive to float rounding";
  for (const trial of plan.trials) {
    const result = compareOn(trial, original, other, plan, strictFloat);
    const ofEntry = agreed.get(trial.entry) ?? [];
    agreed.set(trial.entry, ofEntry);
    if (typeof result === "string") obstacle = result;
    else if (result && "output" in result) return { verdict: "different", difference: result };
    else if (result) ofEntry.push({ trial, outcomes: result });
  }
  for (const ofEntry of agreed.values()) {
    const filled = filledLane(ofEntry.map(({ outcomes }) => outcomes));
    if (!filled) continue;
    const { trial, outcomes } = ofEntry[filled.trial];
    const difference = differenceOn(trial, [original, other], budgetAfter(outcomes[0], plan), {
      output: `${filled.name}, component ${filled.component}`,
      expected: "never written",
      actual: `a copy of component ${filled.twin}`,
    });
    return { verdict: "different", difference };
  }
  if (plan.gap) return { verdict: "unknown", reason: plan.gap };
  let trials = 0;
  for (const [{ name }, { length: count }] of agreed) {
    if (count === 0)
      return { verdict: "unknown", reason: `entry point "${printable(name)}" could not be compared: ${obstacle}` };
    trials += count;
  }
  return { verdict: "same", trials, coverage: plan.coverage };
}

/** For an original that the plan was not made on, and that has not run yet. */
const UNPLANNED_STEP_LIMIT = 1_600_000;

/** Both outcomes if they agree. False, or the reason, if the trial shows nothing. */
function compareOn(
  trial: Trial,
  original: Subject,
  version: Subject,
  plan: Plan,
  strictFloat: boolean,
): Difference | Outcomes | false | string {
  const { name } = trial.entry;
  if (!original.entryFor(trial)) return "it is missing";
  if (!version.entryFor(trial)) {
    return { entryPoint: name, inputs: {}, output: "the entry point", expected: "present", actual: "missing" };
  }
  const expected = original.outcome(trial, UNPLANNED_STEP_LIMIT);
  if (expected.halt) return expected.halt.detail;
  const budget = budgetAfter(expected, plan);
  const other = expected.conduct.turns.size > 0 ? version.watchingStores() : version;
  const actual = other.outcome(trial, budget);
  if (actual.halt?.reason === "unsupported") return actual.halt.detail;

  let mismatches: readonly Mismatch[] | undefined = actual.halt ? [] : mismatchesOf(expected, actual);
  let lapses: readonly Lapse[] = actual.halt ? [] : lapsesOf(expected.conduct, actual.conduct);
  if (!strictFloat) {
    const [again, otherAgain] = [original, other].map(
      (subject): Rerun =>
        (noise) =>
          subject.noisyOutcome(trial, budget, noise),
    );
    mismatches = unexplained(mismatches, again, otherAgain, actual.halt !== undefined);
    if (mismatches?.length === 0) lapses = persistent(lapses, again, otherAgain);
  }
  if (!mismatches) return false;
  const finding = actual.halt
    ? { output: "the end of the run", expected: "normal", actual: actual.halt.detail }
    : mismatches.length > 0
      ? describe(mismatches[0])
      : lapses.at(0);
  return finding ? differenceOn(trial, [original, other], budget, finding) : [expected, actual];
}

type Finding = Pick<Difference, "output" | "expected" | "actual">;

function differenceOn(trial: Trial, subjects: readonly Subject[], budget: Budget, finding: Finding): Difference {
  const { entry } = trial;
  const inputs = trial.inputs.recording();
  for (const subject of subjects) subject.outcome({ entry, inputs }, budget);
  const { output, expected, actual } = finding;
  return { entryPoint: entry.name, inputs: inputs.recorded(), output, expected, actual };
}

function describe({ name, surface, place, type, expected, actual }: Mismatch): Finding {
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
