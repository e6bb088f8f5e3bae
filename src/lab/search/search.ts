import { fail } from "../../spirv/diagnostic.js";
import { Evaluator, type Measurement, type Subject, totalOf } from "../evaluator.js";
import { optimizingRecipes } from "../space.js";
import { planSearch, type SearchOptions, type SearchPlan } from "./plan.js";
import { objectionTo, Referee, type Rejection, type WinnerCheck } from "./referee.js";
import type { Standings } from "./standings.js";
import type { Trial } from "./trial.js";
import { type Measurer, type SearchControl, TrialLoop } from "./trial-loop.js";

export const DEFAULT_TRIALS = 500;

/** How one order did when it was run afresh, as `-Oconfig` would run it. */
export interface Outcome {
  readonly name: string;
  readonly trial: Trial;
  readonly tuning: Measurement;
  /** On each module that was held out, in order. */
  readonly heldOut: readonly Measurement[];
}

/** What the best order's gain is measured against: the input as it is, or -Os. Totals over the modules tuned on. */
export interface Baseline extends Pick<Measurement, "score" | "bytes"> {
  readonly name: string;
}

export interface SearchResult {
  readonly standings: Standings;
  readonly best: Outcome;
  readonly starts: readonly Outcome[];
  readonly rejections: readonly Rejection[];
  readonly baselines: readonly Baseline[];
  /** Undefined only in the result of logs that hold no check of their best trial. */
  readonly check: WinnerCheck | undefined;
}

/** Looks for the best order of passes for some modules, on this thread. */
export function search(
  subjects: readonly Subject[],
  options: SearchOptions & SearchControl = {},
): Promise<SearchResult> {
  const plan = planSearch(subjects, options);
  return runSearch(plan, localMeasurer(plan), options);
}

export function localMeasurer({ tuning, settings }: SearchPlan): Measurer {
  const evaluator = new Evaluator(settings);
  let lastPause = performance.now();
  return {
    concurrency: 1,
    async measure(pipeline) {
      // Signals and clicks are handled only while the event loop turns.
      if (performance.now() - lastPause > 50) {
        await new Promise((resume) => setTimeout(resume));
        lastPause = performance.now();
      }
      return totalOf(tuning.map((subject) => evaluator.measure(subject, pipeline)));
    },
  };
}

/** Given no limit, exhaustive search runs to its end and the others make `DEFAULT_TRIALS` trials. */
export function trialLimit(plan: SearchPlan, { trials, seconds }: SearchControl): number | undefined {
  return trials ?? (seconds === undefined && plan.strategy !== "exhaustive" ? DEFAULT_TRIALS : undefined);
}

export async function runSearch(plan: SearchPlan, measurer: Measurer, control: SearchControl): Promise<SearchResult> {
  const referee = new Referee(plan, control.onRejection);
  const { rejections } = referee;
  const limits = { ...control, trials: trialLimit(plan, control) };
  const standings = await new TrialLoop(plan, measurer, referee, limits).run();
  const replayedStarts = standings.starts.map((trial) => replay(plan, plan.starts[trial.index].name, trial));
  for (; standings.leaders.length > 0; standings.withdraw(rejections)) {
    const [trial] = standings.leaders;
    const check = referee.confirm(trial);
    if (!check) continue;
    const best = replayedStarts[trial.index] ?? replay(plan, `trial ${trial.index}`, trial);
    const reason = totalOf([best.tuning, ...best.heldOut]).error;
    const starts = replayedStarts.map((start) => withoutScoreIfRejected(start, rejections));
    if (reason === undefined) return { standings, best, starts, rejections, check, baselines: baselinesOf(plan) };
    referee.reject({ index: trial.index, reason });
  }
  fail("search/no-result", `no order gave a result: ${rejections[0]?.reason ?? standings.firstFailure?.error}`);
}

function replay(plan: SearchPlan, name: string, trial: Trial): Outcome {
  const evaluator = new Evaluator({ ...plan.settings, memoryBytes: 0 });
  const measure = (subject: Subject): Measurement => evaluator.measure(subject, trial.pipeline);
  return { name, trial, tuning: totalOf(plan.tuning.map(measure)), heldOut: plan.heldOut.map(measure) };
}

function baselinesOf({ settings, tuning }: SearchPlan): Baseline[] {
  const evaluator = new Evaluator({ ...settings, memoryBytes: 0 });
  const orders = [{ name: "input", pipeline: [] }, ...optimizingRecipes().filter(({ name }) => name === "-Os")];
  return orders.flatMap(({ name, pipeline }) => {
    const { score, bytes } = totalOf(tuning.map((subject) => evaluator.measure(subject, pipeline)));
    return Number.isFinite(score) ? [{ name, score, bytes }] : [];
  });
}

function withoutScoreIfRejected(outcome: Outcome, rejections: readonly Rejection[]): Outcome {
  const error = objectionTo(outcome.trial, rejections);
  if (error === undefined) return outcome;
  const out = { score: Number.POSITIVE_INFINITY, error };
  return {
    name: outcome.name,
    trial: { ...outcome.trial, ...out },
    tuning: { ...outcome.tuning, ...out },
    heldOut: outcome.heldOut.map((each) => ({ ...each, ...out })),
  };
}
