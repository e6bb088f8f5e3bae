import { builtInPasses, type PassRegistry } from "../../passes/registry.js";
import { parseFlags } from "../../pipeline/flags.js";
import { fail } from "../../spirv/diagnostic.js";
import { type LoggedTrial, type LogRecord, type LogSetup, setupDifference } from "./log.js";
import { Standings } from "./standings.js";

/** Gathers the records of the shards of one search. Their order makes no difference to the best result. */
export class LogMerger {
  readonly shards = new Set<string>();
  private firstSetup: LogSetup | undefined = undefined;
  private readonly trials = new Map<number, LoggedTrial>();
  private readonly rejections = new Map<number, string>();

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
    if (record.type === "rejection") this.rejections.set(record.index, record.reason);
  }

  trial(index: number): LoggedTrial | undefined {
    return this.trials.get(index);
  }

  standings(registry: PassRegistry = builtInPasses): Standings {
    const standings = new Standings(this.setup.starts.length);
    for (const logged of [...this.trials.values()].sort((a, b) => a.index - b.index)) {
      const error = logged.error ?? this.rejections.get(logged.index);
      standings.add({ ...logged, error, pipeline: parseFlags(logged.flags, { registry }).pipeline });
    }
    return standings;
  }
}
