import type { Pipeline } from "../../pipeline/pipeline.js";
import { hashStep, Random, scramble } from "../../spirv/random.js";
import type { Measurement } from "../evaluator.js";
import type { SearchPlan } from "./plan.js";
import { objectionTo, type Referee, type Rejection } from "./referee.js";
import { Standings } from "./standings.js";
import { STRATEGIES, type Strategy, type StrategySetup } from "./strategies.js";
import type { Candidate, Trial } from "./trial.js";

/** Whoever measures the trials: this thread, or a pool of workers. */
export interface Measurer {
  /** How many pipelines it is worth being given at once. */
  readonly concurrency: number;
  /** The total over the modules that the search tunes on. */
  measure(pipeline: Pipeline): Promise<Measurement>;
}

export interface SearchControl {
  /** The number of trials over all shards, starts included. */
  readonly trials?: number;
  readonly seconds?: number;
  /** Ends the search early, with the best so far. */
  readonly signal?: AbortSignal;
  /** The result of a trial that an earlier run has made, so that this one resumes it. */
  recall?(index: number, pipeline: Pipeline): (Measurement & { readonly seconds: number }) | undefined;
  /** Gets each trial that is not recalled, in order and as it was measured. */
  onTrial?(trial: Trial, standings: Standings): void;
  onRejection?(rejection: Rejection): void;
}

/**
 * A strategy learns of a trial this many proposals after it proposed it, however soon the result is in. So several
 * trials can run at once, and yet the course of a search depends on its seed alone.
 */
const LEARNING_DELAY = 8;

export class TrialLoop {
  private readonly standings: Standings;
  private readonly running: Promise<{ trial: Trial; isNew: boolean }>[] = [];
  /** A trial that got a pass barred comes with the setup from which the strategy begins again. */
  private readonly unlearned: { trial: Trial; restart?: StrategySetup }[] = [];
  private readonly startTime = performance.now();
  /** The running time of the earlier runs that this one resumes. */
  private earlierSeconds = 0;

  constructor(
    private readonly plan: SearchPlan,
    private readonly measurer: Measurer,
    private readonly referee: Referee,
    private readonly control: SearchControl,
  ) {
    this.standings = new Standings(plan.starts.length);
  }

  async run(): Promise<Standings> {
    const { plan, standings } = this;
    // Every shard needs the starts, whatever its limits.
    for (const [index, { pipeline }] of plan.starts.entries()) this.launch(index, { pipeline });
    while (this.running.length > 0) await this.finishOldest();
    this.unlearned.length = 0;

    const whole = STRATEGIES[plan.strategy]({ starts: standings.starts, space: plan.space, depth: plan.depth });
    let strategy = this.referee.rejections.length > 0 ? this.restarted(whole, this.cleanSetup()) : whole;
    const width = Math.min(this.measurer.concurrency, strategy.learn ? LEARNING_DELAY : Number.POSITIVE_INFINITY);
    for (let number = plan.shard.index - 1; ; number += plan.shard.count) {
      while (this.running.length >= width) await this.finishOldest();
      const index = plan.starts.length + number;
      if (this.mustStop(index)) break;
      strategy = this.teach(strategy);
      const candidate = strategy.propose(number, new Random(scramble(hashStep(scramble(plan.seed), index))));
      if (!candidate) break;
      this.launch(index, candidate);
    }
    while (this.running.length > 0) await this.finishOldest();
    return standings;
  }

  private get seconds(): number {
    return (performance.now() - this.startTime) / 1000;
  }

  private mustStop(index: number): boolean {
    const { trials = Number.POSITIVE_INFINITY, seconds = Number.POSITIVE_INFINITY, signal } = this.control;
    return index >= trials || this.seconds >= seconds || signal?.aborted === true;
  }

  private teach(current: Strategy): Strategy {
    let strategy = current;
    const due = this.unlearned.length + this.running.length + 1 - LEARNING_DELAY;
    for (const { trial, restart } of this.unlearned.splice(0, Math.max(due, 0))) {
      if (restart) strategy = this.restarted(strategy, restart);
      else strategy.learn?.(trial);
    }
    return strategy;
  }

  /** A strategy that does not learn keeps its course, so that its shards still add up to the whole search. */
  private restarted(strategy: Strategy, setup: StrategySetup): Strategy {
    if (!strategy.learn) return strategy;
    return setup.space.passes.length > 0 ? STRATEGIES[this.plan.strategy](setup) : { propose: () => undefined };
  }

  /** What is left to build on without the barred passes. */
  private cleanSetup(): StrategySetup {
    const { leaders, starts } = this.standings;
    const { space, depth } = this.plan;
    const passes = space.passes.filter(({ name }) => this.referee.rejections.every(({ barred }) => barred !== name));
    return { starts: leaders.length > 0 ? leaders : starts, space: { ...space, passes }, depth };
  }

  private launch(index: number, candidate: Candidate): void {
    const recalled = this.control.recall?.(index, candidate.pipeline);
    if (recalled) this.earlierSeconds = Math.max(this.earlierSeconds, recalled.seconds);
    const measuring = recalled ? Promise.resolve(recalled) : this.measurer.measure(candidate.pipeline);
    const finishing = measuring.then((measurement) => ({
      trial: { seconds: this.earlierSeconds + this.seconds, ...measurement, ...candidate, index },
      isNew: !recalled,
    }));
    // A failure surfaces when its turn comes; until then it must not count as unhandled.
    finishing.catch(() => {});
    this.running.push(finishing);
  }

  private async finishOldest(): Promise<void> {
    const { trial: measured, isNew } = await this.running[0];
    this.running.shift();
    const trial = this.isTooLarge(measured) ? { ...measured, score: Number.POSITIVE_INFINITY } : measured;
    const { standings, referee } = this;
    const isContender = standings.wouldLead(trial) && objectionTo(trial, referee.rejections) === undefined;
    const isBarring = isContender && referee.screen(trial)?.barred !== undefined;
    if (isBarring) standings.withdraw(referee.rejections);
    const counted = standings.add(trial, referee.rejections);
    this.unlearned.push({ trial: counted, restart: isBarring ? this.cleanSetup() : undefined });
    if (isNew) this.control.onTrial?.(trial, standings);
  }

  private isTooLarge(trial: Trial): boolean {
    const [first] = this.standings.starts;
    return !this.plan.settings.objective.scorerFor && first !== undefined && trial.bytes > first.bytes;
  }
}
