import type { Pass } from "../passes/pass.js";
import type { JobPool } from "./pool.js";

const HOSTED_FLAG = /^--(load-pass|make-client|stop-server|persistent_worker)/;

export type CommandName = "opt" | "val" | "as" | "dis" | "lab";

/** Whether a command line of spirv-ts-opt has a flag that only a host can carry out. */
export function needsHost(args: readonly string[]): boolean {
  const isThreaded = (arg: string, next: string): boolean =>
    arg === "--jobs" ? next !== "1" : arg.startsWith("--jobs=") && arg !== "--jobs=1";
  return args.some((arg, index) => HOSTED_FLAG.test(arg) || isThreaded(arg, args[index + 1]));
}

/** What loads other code at run time, which the cached bundle of the commands cannot do. */
export interface Host {
  readonly cores: number;
  loadPasses(paths: readonly string[]): Promise<Pass[]>;
  startPool(threads: number): JobPool;
  makeClient(path: string): Promise<void>;
  stopServers(): Promise<void>;
  serveBazel(startup: readonly string[]): Promise<void>;
}
