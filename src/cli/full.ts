// The commands as an ES module that shares its code with the library, for all that loads other code at run time.
import { availableParallelism } from "node:os";
import type { Host } from "./host.js";
import { reportingErrors, type Status } from "./messages.js";

export { wakeServer } from "./resident/control.js";

export async function runLab(args: readonly string[]): Promise<Status> {
  return (await import("./lab.js")).labCommand(args);
}

/** `command` is the script of spirv-ts-opt. */
export async function runOpt(args: readonly string[], command: string): Promise<Status> {
  const [{ optimizeCommand }, { JobPool }] = await Promise.all([import("./opt.js"), import("./pool.js")]);
  const host: Host = {
    cores: availableParallelism(),
    loadPasses: async (paths) => (await import("./load-passes.js")).loadPasses(paths),
    startPool: (threads) => new JobPool(threads),
    makeClient: async (path) => (await import("./resident/client.js")).makeClient(path, command),
    stopServers: async () => (await import("./resident/control.js")).stopServers(),
    serveBazel: async (startup) => (await import("./resident/bazel-worker.js")).serveBazel(startup, command),
  };
  return reportingErrors(() => optimizeCommand(args, host));
}
