import { Halt } from "./halt.js";

export interface Work {
  /** Instructions. */
  readonly executed: number;
  /** Rounds of all loops together. */
  readonly rounds: number;
}

/** How long a run may take. */
export interface Budget {
  readonly steps: number;
  /** If given, the run may exceed `steps` for as long as no one loop has had more rounds than this. */
  readonly rounds?: number;
}

/** What another version of a module may take beyond the original's work. */
export interface Allowance {
  readonly slowdown: number;
  readonly slack: number;
}

/** Rotating or peeling a loop adds a round to each entry, and a pass may wrap code in a loop of one round. */
const ROUNDS_FACTOR = 2;
const ROUNDS_SLACK = 1024;

/**
 * Instructions alone cannot tell an endless run: a correct pass may put thousands of phis or speculated instructions in
 * a loop. But it gives no loop more rounds than all the original's loops had.
 */
export function budgetAfter(original: Work, { slowdown, slack }: Allowance): Budget {
  return { steps: slowdown * original.executed + slack, rounds: ROUNDS_FACTOR * original.rounds + ROUNDS_SLACK };
}

/** Counts the work of one run, and halts it when its budget is spent. */
export class Meter implements Work {
  executed = 0;
  rounds = 0;
  private limit: number;
  private readonly roundsByHeader: Float64Array;
  private mostRounds = 0;

  constructor(
    private readonly budget: Budget,
    blockCount: number,
    private readonly instructionCount: number,
  ) {
    this.limit = budget.steps;
    this.roundsByHeader = new Float64Array(budget.rounds === undefined ? 0 : blockCount);
  }

  spend(instructions: number): void {
    this.executed += instructions;
    if (this.executed > this.limit) this.extend();
  }

  /** `header` is the index of a block. */
  beginRound(header: number): void {
    this.rounds++;
    if (this.roundsByHeader.length > 0) this.mostRounds = Math.max(this.mostRounds, ++this.roundsByHeader[header]);
  }

  private extend(): void {
    const { steps, rounds } = this.budget;
    // Calls alone can take exponential time, but no instruction has a reason to run more often than `steps`.
    if (rounds === undefined || this.mostRounds > rounds || this.executed > steps * this.instructionCount) {
      throw new Halt("step-limit", `it did not end within ${this.limit} instructions`);
    }
    this.limit = this.executed + steps;
  }
}
