/** A new thread needs a good part of this for its first job, so a shorter wait would start one after another. */
const STALL_MILLISECONDS = 500;

/**
 * Lets a few jobs run at a time: each thread has to warm up by itself, so there should be no more than cores.
 * When jobs are waiting and none has finished for a while, the oldest stops counting, and the rest go past it.
 */
export class Turns {
  /** The jobs that count, oldest first. */
  private readonly counted = new Set<() => void>();
  private readonly waiting: (() => void)[] = [];
  private stall: NodeJS.Timeout | undefined = undefined;

  constructor(private readonly limit: number) {}

  async take<Result>(job: () => Promise<Result>): Promise<Result> {
    const turn = await new Promise<() => void>((resolve) => {
      const start = (): void => resolve(start);
      this.waiting.push(start);
      this.admit();
    });
    try {
      return await job();
    } finally {
      this.release(turn);
    }
  }

  private release(turn: () => void): void {
    if (!this.counted.delete(turn)) return;
    clearTimeout(this.stall);
    this.stall = undefined;
    this.admit();
  }

  private admit(): void {
    for (const start of this.waiting.splice(0, this.limit - this.counted.size)) {
      this.counted.add(start);
      start();
    }
    const [oldest] = this.counted;
    if (this.waiting.length > 0) this.stall ??= setTimeout(() => this.release(oldest), STALL_MILLISECONDS);
  }
}
