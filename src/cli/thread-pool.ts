import { type Options, Tinypool } from "tinypool";

/** Threads that each run the default export of a script. One that dies fails its own job, and is replaced. */
export class ThreadPool<Job, Result> {
  private readonly threads: Tinypool;

  /** `died` gives the result of a job whose thread did not. */
  constructor(
    script: URL,
    options: Options,
    private readonly died: (error: unknown, job: Job) => Result,
  ) {
    this.threads = new Tinypool({ ...options, filename: script.href });
    // A thread that dies between jobs has nothing to fail.
    this.threads.on("error", () => {});
  }

  /** Aborting ends the thread that has the job. */
  run(job: Job, signal?: AbortSignal): Promise<Result> {
    return this.threads.run(job, { signal }).catch((error: unknown) => this.died(error, job));
  }

  close(): Promise<void> {
    return this.threads.destroy();
  }
}

/** For a pool's script. The pool does not notice a thread that exits, and would wait for it for ever. */
export function refuseExit(): void {
  process.exit = (status) => {
    throw new Error(`process.exit(${status ?? ""}) was called`);
  };
}
