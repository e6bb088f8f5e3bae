// The script behind each entry of `bin`. The build makes one copy for each command.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import type * as Full from "./full.js";
import type { CommandName } from "./host.js";
import type * as Main from "./main.js";

declare const COMMAND: CommandName;

/** The bundle is a function expression, compiled with the code that a warm-up run at build time left. */
function loadBundle(): typeof Main {
  const filename = join(__dirname, "commands.bundle");
  let cachedData: Buffer | undefined;
  try {
    cachedData = readFileSync(join(__dirname, "commands.cache"));
  } catch {
    // Without the cache, as when another version of V8 rejects it, the bundle is simply compiled.
  }
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  return script.runInThisContext()(require);
}

async function launch(args: readonly string[]): Promise<number> {
  const workerScript = join(__dirname, "worker.cjs");
  if (COMMAND !== "lab" && !args.some((arg) => arg.startsWith("--load-pass"))) {
    return loadBundle().runCommand(COMMAND, args, { workerScript, loadPasses: async () => [] });
  }
  const full: typeof Full = await import(pathToFileURL(join(__dirname, "full.js")).href);
  return full.run(COMMAND, args, workerScript);
}

void launch(process.argv.slice(2)).then((status) => {
  if (status !== 0) process.exitCode = status;
  // These commands write synchronously, so there is nothing to wait for, and taking down the heap would take time.
  if (COMMAND !== "lab" && COMMAND !== "worker") process.exit();
});
