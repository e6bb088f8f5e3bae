import type { Job, Outcome, Progress, Reply } from "./job.js";

// The build defines this, since a page that is opened from the disk may not start a worker from another file.
declare const WORKER_SCRIPT: string;

/** Enough to switch between two orders, and to undo, without running them again. */
const KEPT_OUTCOMES = 4;

/** Has a worker do one job at a time. */
export class Runner {
  private readonly url = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
  private worker: Worker | undefined = undefined;
  private finish: ((outcome: Outcome | undefined) => void) | undefined = undefined;
  private done: { readonly job: Job; readonly outcome: Outcome }[] = [];

  /** Gives undefined if the job is stopped, by `stop` or by the next one. */
  run(job: Job, onProgress: (progress: Progress) => void): Promise<Outcome | undefined> {
    this.stop();
    this.done = this.done.filter((each) => each.job.input === job.input);
    const known = this.done.find((each) => each.job.flags === job.flags && each.job.sourceText === job.sourceText);
    if (known) return Promise.resolve(known.outcome);
    this.worker ??= new Worker(this.url);
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) return onProgress(data.progress);
      this.done = [...this.done, { job, outcome: data.outcome }].slice(-KEPT_OUTCOMES);
      this.settle(data.outcome);
    };
    this.worker.onerror = ({ message = "it could not start, or ran out of memory" }) => {
      this.endWorker();
      this.settle({ errors: [`The worker stopped: ${message}`], messages: [] });
    };
    this.worker.postMessage(job);
    return new Promise((resolve) => {
      this.finish = resolve;
    });
  }

  /** A pass cannot be interrupted, so a busy worker is ended. An idle one stays, with its code compiled. */
  stop(): void {
    if (this.finish) this.endWorker();
    this.settle(undefined);
  }

  private endWorker(): void {
    if (this.worker) Object.assign(this.worker, { onmessage: null, onerror: null }).terminate();
    this.worker = undefined;
  }

  private settle(outcome: Outcome | undefined): void {
    this.finish?.(outcome);
    this.finish = undefined;
  }
}
