// The commands as an ES module that shares its code with the library, for all that loads other code at run time.
import { availableParallelism } from "node:os";
import type { Host } from "./host.js";
import { reportingErrors, type Status } from "./messages.js";

export async function runLab(args: readonly string[]): Promise<Status> {
  return (await import("./lab.js")).labCommand(args);
}

export async function runOpt(args: readonly string[]): Promise<Status> {
  const [{ optimizeCommand }, { JobPool }] = await Promise.all([import("./opt.js"), import("./pool.js")]);
  const host: Host = {
    cores: availableParallelism(),
    loadPasses: async (paths) => (await import("./load-passes.js")).loadPasses(paths),
    startPool: (threads) => new JobPool(threads),
  };
  return reportingErrors(() => optimizeCommand(args, host));
}
