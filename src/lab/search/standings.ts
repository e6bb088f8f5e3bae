import { objectionTo, type Rejection } from "./referee.js";
import { compareTrials, type Trial } from "./trial.js";

/** What is kept of every trial, for the charts. */
export type TrialPoint = Pick<Trial, "index" | "score" | "bytes" | "milliseconds" | "seconds">;

const LEADERS = 8;

/** The state of a search as its trials come in. Of most trials it keeps only the figures. */
export class Standings {
  /** The trials that ran to their end and were not rejected, in the order in which they were added. */
  points: TrialPoint[] = [];
  readonly starts: Trial[] = [];
  /** The best trials, best first. */
  leaders: Trial[] = [];
  trials = 0;
  failures = 0;
  firstFailure: Trial | undefined = undefined;
  /** The starts and each trial that has been in the lead, to fall back on when leaders are rejected. */
  private reserves: Trial[] = [];

  constructor(private readonly startCount: number) {}

  wouldLead(trial: Trial): boolean {
    return isScored(trial) && (this.leaders.length === 0 || compareTrials(trial, this.leaders[0]) < 0);
  }

  /** Gives the trial as it counts: out of the running, if one of the `rejections` is against it. */
  add(measured: Trial, rejections: readonly Rejection[]): Trial {
    const objection = measured.error === undefined ? objectionTo(measured, rejections) : undefined;
    const trial =
      objection === undefined ? measured : { ...measured, score: Number.POSITIVE_INFINITY, error: objection };
    const isStart = trial.index < this.startCount;
    this.trials++;
    if (isStart) this.starts.push(trial);
    if (measured.error !== undefined) {
      this.failures++;
      this.firstFailure ??= trial;
    }
    if (trial.error !== undefined) return trial;
    const { index, score, bytes, milliseconds, seconds } = trial;
    this.points.push({ index, score, bytes, milliseconds, seconds });
    if (!isScored(trial)) return trial;
    if (isStart || this.wouldLead(trial)) this.reserves.push(trial);
    if (this.leaders.length < LEADERS || compareTrials(trial, this.leaders[LEADERS - 1]) < 0) {
      this.leaders = best([...this.leaders, trial]);
    }
    return trial;
  }

  /** Takes out the earlier trials that the `rejections` are against. */
  withdraw(rejections: readonly Rejection[]): void {
    const known = [...new Set([...this.leaders, ...this.reserves])];
    const out = new Set(
      known.filter((trial) => objectionTo(trial, rejections) !== undefined).map(({ index }) => index),
    );
    const stays = ({ index }: TrialPoint): boolean => !out.has(index);
    this.leaders = best(known.filter(stays));
    this.reserves = this.reserves.filter(stays);
    this.points = this.points.filter(stays);
  }
}

function isScored({ error, score }: Trial): boolean {
  return error === undefined && Number.isFinite(score);
}

function best(trials: Trial[]): Trial[] {
  return trials.sort(compareTrials).slice(0, LEADERS);
}
