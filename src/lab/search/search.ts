import { decode } from "../../format/decode.js";
import { withOutputForm } from "../../pipeline/output.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { fail, SpirvError } from "../../spirv/diagnostic.js";
import { validateIr } from "../../validate/validate.js";
import { Evaluator, failedMeasurement, type Measurement, runAndMeasure, type Subject, totalOf } from "../evaluator.js";
import { planSearch, type SearchOptions, type SearchPlan } from "./plan.js";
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

/** A leading order that gave an invalid module, or failed, when it was run afresh. */
export interface Rejection {
  readonly index: number;
  readonly reason: string;
}

export interface SearchResult {
  readonly standings: Standings;
  readonly best: Outcome;
  readonly starts: readonly Outcome[];
  readonly rejections: readonly Rejection[];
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
  const standings = await new TrialLoop(plan, measurer, { ...control, trials: trialLimit(plan, control) }).run();
  const rejections: Rejection[] = [];
  const starts = standings.starts.map((trial) => replay(plan, plan.starts[trial.index].name, trial));
  for (const trial of new Set([...standings.leaders, ...standings.starts])) {
    const best = starts[trial.index] ?? replay(plan, `trial ${trial.index}`, trial);
    const reason = totalOf([best.tuning, ...best.heldOut]).error;
    if (reason === undefined) return { standings, best, starts, rejections };
    rejections.push({ index: trial.index, reason });
  }
  fail("search/no-result", `no order gave a result: ${rejections[0].reason}`);
}

function replay(plan: SearchPlan, name: string, trial: Trial): Outcome {
  const measure = (subject: Subject): Measurement => measureAndValidate(plan, subject, trial.pipeline);
  return { name, trial, tuning: totalOf(plan.tuning.map(measure)), heldOut: plan.heldOut.map(measure) };
}

function measureAndValidate({ settings }: SearchPlan, subject: Subject, pipeline: Pipeline): Measurement {
  const ir = decode(subject.bytes);
  const options = { targetEnv: settings.options?.targetEnv?.name };
  // An input that only relaxed rules let in says nothing about the passes.
  const wasValid = validateIr(ir, options).length === 0;
  try {
    const measurement = runAndMeasure(ir, pipeline, settings);
    const faults = wasValid ? withOutputForm(ir, (output) => validateIr(output, options)) : [];
    if (faults.length > 0) throw new SpirvError(faults, `the output is invalid: ${faults[0].message}`);
    return measurement;
  } catch (error) {
    return failedMeasurement(subject, error);
  } finally {
    ir.dispose();
  }
}
