// The commands as an ES module that shares its code with the library, for all that loads other code at run time.
import type { CommandName } from "./host.js";
import { loadPasses } from "./load-passes.js";
import { runCommand } from "./main.js";
import type { Status } from "./messages.js";

export async function run(name: CommandName, args: readonly string[], workerScript: string): Promise<Status> {
  if (name === "lab") return (await import("./lab.js")).labCommand(args);
  return runCommand(name, args, { workerScript, loadPasses });
}
