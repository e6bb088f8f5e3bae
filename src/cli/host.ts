import type { Pass } from "../passes/pass.js";

export type CommandName = "opt" | "val" | "as" | "dis" | "lab" | "worker";

/** What the commands need that depends on how they were built and loaded. */
export interface Host {
  /** The script that a worker thread of a batch starts with. */
  readonly workerScript: string;
  loadPasses(paths: readonly string[]): Promise<Pass[]>;
}
