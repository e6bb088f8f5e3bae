// Starts and stops resident processes.
import { spawn } from "node:child_process";
import { closeSync, constants, mkdirSync, openSync, readdirSync, rmSync, statSync, writeSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fail } from "../../spirv/diagnostic.js";
import {
  bellOf,
  hasReader,
  isPrivate,
  packageStamp,
  privateFolder,
  SERVER_SCRIPT,
  STOP,
  startingMark,
} from "./endpoint.js";

const START_MILLISECONDS = 5000;
const STOP_MILLISECONDS = 5000;
const POLL_MILLISECONDS = 5;

/**
 * Starts a process for a client that found none, unless another client just has. It resolves when that is ready.
 * A failure is not the caller's concern: the client then goes on running the plain command.
 */
export async function wakeServer(named: string, command: string): Promise<void> {
  try {
    const endpoint = resolve(named);
    const folder = privateFolder();
    if (dirname(endpoint) !== folder) return;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!isPrivate(folder) || isStarting(endpoint) || hasReader(bellOf(endpoint))) return;
    mkdirSync(startingMark(endpoint));
    const args = [SERVER_SCRIPT, endpoint, command, packageStamp(command)];
    // In a session of its own, it neither gets the build's Ctrl-C nor holds the pipes that the build waits on.
    const server = spawn(process.execPath, args, { cwd: "/", detached: true, stdio: ["ignore", "pipe", "ignore"] });
    await new Promise((ready) => {
      server.on("error", ready).stdout.on("data", ready).on("close", ready);
      setTimeout(ready, START_MILLISECONDS);
    });
  } catch {
    return;
  }
}

function isStarting(endpoint: string): boolean {
  const mark = statSync(startingMark(endpoint), { throwIfNoEntry: false });
  if (mark && Math.abs(Date.now() - mark.mtimeMs) < START_MILLISECONDS) return true;
  if (mark) rmSync(startingMark(endpoint), { recursive: true, force: true });
  return false;
}

/** Ends the user's resident processes, and waits until they are gone. */
export async function stopServers(): Promise<void> {
  const folder = privateFolder();
  if (!isPrivate(folder)) return;
  const names = new Set(readdirSync(folder).map((name) => name.split(".")[0]));
  await Promise.all([...names].map((name) => stopServer(join(folder, name))));
}

async function stopServer(endpoint: string): Promise<void> {
  while (isStarting(endpoint)) await pause(POLL_MILLISECONDS);
  let bell: number | undefined;
  try {
    bell = openSync(bellOf(endpoint), constants.O_WRONLY | constants.O_NONBLOCK);
    // The write fails once the process is gone.
    for (const start = Date.now(); Date.now() - start < STOP_MILLISECONDS; await pause(POLL_MILLISECONDS)) {
      writeSync(bell, `${STOP}\n`);
    }
  } catch {
    return;
  } finally {
    if (bell !== undefined) closeSync(bell);
  }
  fail("io/server", `the resident process does not answer; its id is in ${join(endpoint, "pid")}`);
}
