import { builtInPasses, type PassRegistry } from "../../passes/registry.js";
import { parseFlags } from "../../pipeline/flags.js";
import { fail } from "../../spirv/diagnostic.js";
import { type LoggedTrial, type LogRecord, type LogSetup, setupDifference } from "./log.js";
import type { Rejection, WinnerCheck } from "./referee.js";
import type { Baseline, Outcome, SearchResult } from "./search.js";
import { Standings } from "./standings.js";
import { compareTrials, type Trial } from "./trial.js";

/** Gathers the records of the shards of one search. Their order makes no difference to the best result. */
export class LogMerger {
  readonly shards = new Set<string>();
  private firstSetup: LogSetup | undefined = undefined;
  private readonly trials = new Map<number, LoggedTrial>();
  private readonly rejections = new Map<number, Rejection>();
  private readonly checks = new Map<number, WinnerCheck>();
  private baselines: readonly Baseline[] = [];

  get setup(): LogSetup {
    return this.firstSetup ?? fail("log/header", "the log does not begin with a header");
  }

  add(record: LogRecord): void {
    if (record.type === "header") {
      this.firstSetup ??= record.setup;
      this.shards.add(record.shard);
    }
    const { setup } = this;
    const difference = record.type === "header" && setupDifference(setup, record.setup);
    if (difference) fail("log/mismatch", `this log is of another search: it differs in "${difference}"`);
    // Every shard has the starts.
    if (record.type === "trial" && !this.trials.has(record.index)) this.trials.set(record.index, record);
    if (record.type === "rejection") this.rejections.set(record.index, record);
    if (record.type === "winner") this.checks.set(record.index, record.check);
    if (record.type === "winner") this.baselines = record.baselines ?? this.baselines;
  }

  trial(index: number): LoggedTrial | undefined {
    return this.trials.get(index);
  }

  isRejected(index: number): boolean {
    return this.rejections.has(index);
  }

  /** The result that the logs imply. The modules are not at hand to replay the orders on. */
  result(registry: PassRegistry = builtInPasses): SearchResult {
    const byIndex = (a: { index: number }, b: { index: number }): number => a.index - b.index;
    const rejections = [...this.rejections.values()].sort(byIndex);
    const standings = new Standings(this.setup.starts.length);
    const confirmed: Trial[] = [];
    for (const logged of [...this.trials.values()].sort(byIndex)) {
      const trial = standings.add({ ...logged, pipeline: parseFlags(logged.flags, { registry }).pipeline }, rejections);
      if (this.checks.has(trial.index) && trial.error === undefined) confirmed.push(trial);
    }
    // Where leaders were wrong, the unchecked trials just behind them are likely to be wrong too.
    const [leader] = rejections.length > 0 && confirmed.length > 0 ? confirmed.sort(compareTrials) : standings.leaders;
    if (!leader) fail("log/empty", "the logs hold no successful trial");
    const outcomeOf = (trial: Trial): Outcome => {
      const name = this.setup.starts[trial.index]?.name ?? `trial ${trial.index}`;
      return { name, trial, tuning: trial, heldOut: [] };
    };
    const starts = standings.starts.map(outcomeOf);
    const { baselines, checks } = this;
    return { standings, best: outcomeOf(leader), starts, rejections, baselines, check: checks.get(leader.index) };
  }
}
