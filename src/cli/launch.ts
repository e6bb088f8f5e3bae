// The script behind each entry of `bin`. The build makes one copy for each command.
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import type * as Full from "./full.js";
import type { CommandName } from "./host.js";
import type * as Main from "./main.js";

declare const COMMAND: CommandName;

/** Address space only: a page takes memory once it is written. */
const BUFFER_BYTES = 4 << 20;

/** The bundle is a function expression, compiled with the code that a warm-up run at build time left. */
function loadBundle(): typeof Main {
  const filename = `${__dirname}/commands.bundle`;
  // Fresh memory costs more than reading does, so the cache takes the place of the source.
  const buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);
  const source = readInto(buffer, filename).toString("latin1");
  let cachedData: Buffer | undefined;
  try {
    cachedData = readInto(buffer, `${__dirname}/commands.cache`);
  } catch {
    // Without the cache, as when another version of V8 rejects it, the bundle is simply compiled.
  }
  return new Script(source, { filename, cachedData }).runInThisContext()(require);
}

function readInto(buffer: Buffer, path: string): Buffer {
  const fd = openSync(path, "r");
  let length = 0;
  for (let count = 1; count > 0; length += count) count = readSync(fd, buffer, length, buffer.length - length, null);
  closeSync(fd);
  return length < buffer.length ? buffer.subarray(0, length) : readFileSync(path);
}

function loadFull(): Promise<typeof Full> {
  return import(pathToFileURL(join(__dirname, "full.js")).href);
}

async function launch(args: readonly string[]): Promise<number> {
  if (COMMAND === "lab") return (await loadFull()).runLab(args);
  // The path as it was typed, through any links, still leads to the package after an upgrade.
  const command = process.argv[1];
  // A client that found no resident process names its endpoint.
  const { SPIRV_TS_WAKE: endpoint } = process.env;
  if (endpoint) delete process.env.SPIRV_TS_WAKE;
  const woken = endpoint && !args.includes("--stop-server") && (await loadFull()).wakeServer(endpoint, command);
  const runHosted = async (expanded: readonly string[]) => (await loadFull()).runOpt(expanded, command);
  const status = await loadBundle().runCommand(COMMAND, args, runHosted);
  await woken;
  return status;
}

void launch(process.argv.slice(2)).then((status) => {
  if (status !== 0) process.exitCode = status;
  // These commands write synchronously, so there is nothing to wait for, and taking down the heap would take time.
  if (COMMAND !== "lab") process.exit();
});
