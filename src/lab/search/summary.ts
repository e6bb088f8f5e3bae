import { configText, pipelineFlags } from "../../pipeline/config-text.js";
import { printable } from "../../spirv/strings.js";
import { totalOf } from "../evaluator.js";
import type { Table } from "../table.js";
import type { LogSetup } from "./log.js";
import type { Rejection, WinnerCheck } from "./referee.js";
import type { Baseline, Outcome, SearchResult } from "./search.js";
import { compareTrials, passCount } from "./trial.js";

/** One order in a summary. Figures are totals over the modules that were tuned on, unless they say otherwise. */
export interface OrderSummary {
  readonly name: string;
  readonly trial: number;
  readonly score: number;
  readonly bytes: number;
  readonly milliseconds: number;
  readonly passes: number;
  readonly flags: readonly string[];
  /** Its total on the modules that were held out, and on how many of them it beats or trails the best start. */
  readonly heldOut?: { readonly score: number; readonly better: number; readonly worse: number };
}

/** The result of a search as plain data. */
export interface SearchSummary extends Pick<LogSetup, "objective" | "strategy" | "seed"> {
  readonly trials: number;
  readonly failures: number;
  readonly seconds: number;
  readonly best: OrderSummary;
  readonly starts: readonly OrderSummary[];
  /** The flags of the settings, without which an order would not replay. */
  readonly settings: readonly string[];
  readonly baselines: readonly Baseline[];
  /** Null if the logs of a merged search hold no check of the best order. */
  readonly check: WinnerCheck | null;
  readonly rejections: readonly Pick<Rejection, "index" | "reason" | "barred">[];
}

export function summarize(setup: LogSetup, result: SearchResult): SearchSummary {
  const { standings, best, starts } = result;
  const rival = starts.toSorted((a, b) => compareTrials(a.trial, b.trial))[0] ?? best;
  const { objective, strategy, seed } = setup;
  return {
    objective,
    strategy,
    seed,
    trials: standings.trials,
    failures: standings.failures,
    seconds: standings.points.reduce((latest, { seconds }) => Math.max(latest, seconds), 0),
    best: { ...summarizeOrder(best, rival), name: "best" },
    starts: starts.map((start) => summarizeOrder(start, rival)),
    settings: replayFlags(setup),
    baselines: result.baselines,
    check: result.check ?? null,
    rejections: result.rejections.map(({ index, reason, barred }) => ({ index, reason, barred })),
  };
}

function replayFlags({ optionFlags, inputFlags = [] }: LogSetup): string[] {
  return [...new Set([...optionFlags, ...inputFlags])];
}

function summarizeOrder({ name, trial, tuning, heldOut }: Outcome, rival: Outcome): OrderSummary {
  const count = (sign: number): number =>
    heldOut.filter(({ score }, index) => Math.sign(score - rival.heldOut[index].score) === sign).length;
  return {
    name,
    trial: trial.index,
    score: tuning.score,
    bytes: tuning.bytes,
    // Either run may have been the first on its thread, and so have paid for compilation.
    milliseconds: Math.min(trial.milliseconds, tuning.milliseconds),
    passes: passCount(trial.pipeline),
    flags: pipelineFlags(trial.pipeline),
    heldOut: heldOut.length > 0 ? { score: totalOf(heldOut).score, better: count(-1), worse: count(1) } : undefined,
  };
}

export function summaryTable({ best, starts }: SearchSummary): Table {
  const held = best.heldOut ? ["held-out score", "modules better", "modules worse"] : [];
  return {
    columns: ["order", "trial", "score", "bytes", "ms", "passes", ...held],
    rows: [...starts, best].map(({ name, trial, score, bytes, milliseconds, passes, heldOut }) => [
      ...[name, trial, score, bytes, milliseconds, passes],
      ...(heldOut ? [heldOut.score, heldOut.better, heldOut.worse] : []),
    ]),
  };
}

/** One sentence on how far the best order is known to be right. */
export function checkSummary(check: WinnerCheck | null | undefined): string {
  if (!check) return "not checked: the logs hold no check of this order; run its search again to finish it";
  const { tested, coverage, notChecked } = check;
  const [first] = notChecked;
  const gap = first ? `${first.module}: ${first.reason}` : "";
  if (tested === 0) return `not checked: ${gap}`;
  const reach = coverage.blocks > 0 ? `, on inputs that reach ${coverage.reached} of ${coverage.blocks} blocks` : "";
  const rest = first ? `; ${notChecked.length} not checked, such as ${gap}` : "";
  return `verified: valid and the same in ${tested} of ${tested + notChecked.length} modules${reach}${rest}`;
}

export function describeRejection({ index, reason, barred }: Rejection): string {
  return `trial ${index} is rejected${barred === undefined ? "" : `, and so is every order with --${barred}`}: ${reason}`;
}

/** The file for `-Oconfig` that replays an order, with the options that it was found under. */
export function replayConfig(setup: LogSetup, { best, check }: SearchResult): string {
  const comment = `The best order by ${setup.objective} of a ${setup.strategy} search with seed ${setup.seed}.`;
  return (
    configText(best.trial.pipeline, [comment, printable(checkSummary(check))]) +
    replayFlags(setup)
      .map((flag) => `${flag}\n`)
      .join("")
  );
}
