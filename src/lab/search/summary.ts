import { configText, pipelineFlags } from "../../pipeline/config-text.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { fail } from "../../spirv/diagnostic.js";
import { totalOf } from "../evaluator.js";
import type { Table } from "../table.js";
import type { LogSetup } from "./log.js";
import type { Outcome, SearchResult } from "./search.js";
import type { Standings } from "./standings.js";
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
}

export function summarize(setup: LogSetup, result: Omit<SearchResult, "rejections">): SearchSummary {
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
  };
}

/** The result that standings imply, for logs whose modules are not at hand to replay the orders on. */
export function resultFromStandings(setup: LogSetup, standings: Standings): Omit<SearchResult, "rejections"> {
  const leader = standings.leaders[0] ?? fail("log/empty", "the logs hold no successful trial");
  const [best, ...starts] = [leader, ...standings.starts].map((trial) => ({
    name: setup.starts[trial.index]?.name ?? `trial ${trial.index}`,
    trial,
    tuning: trial,
    heldOut: [],
  }));
  return { standings, best, starts };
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

/** The file for `-Oconfig` that replays an order, with the options that it was found under. */
export function replayConfig(setup: LogSetup, pipeline: Pipeline): string {
  const comment = `The best order by ${setup.objective} of a ${setup.strategy} search with seed ${setup.seed}.`;
  return configText(pipeline, [comment]) + setup.optionFlags.map((flag) => `${flag}\n`).join("");
}
