import { compareTrials, type Trial } from "./trial.js";

/** What is kept of every trial, for the charts. */
export type TrialPoint = Pick<Trial, "index" | "score" | "bytes" | "milliseconds" | "seconds">;

const LEADERS = 8;

/** The state of a search as its trials come in. Of most trials it keeps only the figures. */
export class Standings {
  /** The trials that ran to their end, in the order in which they were added. */
  readonly points: TrialPoint[] = [];
  readonly starts: Trial[] = [];
  /** The best trials, best first. */
  leaders: Trial[] = [];
  trials = 0;
  failures = 0;
  firstFailure: Trial | undefined = undefined;

  constructor(private readonly startCount: number) {}

  add(trial: Trial): void {
    this.trials++;
    if (trial.index < this.startCount) this.starts.push(trial);
    if (trial.error !== undefined) {
      this.failures++;
      this.firstFailure ??= trial;
      return;
    }
    const { index, score, bytes, milliseconds, seconds } = trial;
    this.points.push({ index, score, bytes, milliseconds, seconds });
    if (
      Number.isFinite(score) &&
      (this.leaders.length < LEADERS || compareTrials(trial, this.leaders[LEADERS - 1]) < 0)
    ) {
      this.leaders = [...this.leaders, trial].sort(compareTrials).slice(0, LEADERS);
    }
  }
}
