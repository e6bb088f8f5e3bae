// Where a resident process is found. In the user's private folder, the endpoint is a link to a folder that one
// process made and owns. That holds its `pid`, the named pipe `bell`, and the slots that slots.ts describes.
import { closeSync, constants, lstatSync, openSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const SERVER_SCRIPT: string = fileURLToPath(new URL("./server.js", import.meta.url));
export const WORKER_SCRIPT: string = fileURLToPath(new URL("./opt-worker.js", import.meta.url));

/** Calls beyond this many at once run the plain command. */
export const SLOT_COUNT = 64;

/** The line on the bell that ends the process. Any other is the number of a slot. */
export const STOP = "stop";

export const PRIVATE_FOLDER_NAME: string = `spirv-ts-opt-${process.getuid?.()}`;

/** The client spells out the same path. */
export function privateFolder(): string {
  return resolve(process.env.TMPDIR || "/tmp", PRIVATE_FOLDER_NAME);
}

/** Whether this is a real folder of the user's own, which nobody else may enter or change. */
export function isPrivate(folder: string): boolean {
  const found = lstatSync(folder, { throwIfNoEntry: false });
  return found?.isDirectory() === true && found.uid === process.getuid?.() && (found.mode & 0o777) === 0o700;
}

/** While this folder is there, a process is on its way. */
export function startingMark(endpoint: string): string {
  return `${endpoint}.starting`;
}

export function bellOf(endpoint: string): string {
  return join(endpoint, "bell");
}

/** Whether any process has a named pipe open for reading. The system keeps this true, however a process ends. */
export function hasReader(pipe: string): boolean {
  try {
    closeSync(openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch {
    return false;
  }
}

/** Changes when the package behind `command` is replaced. The scripts name the rest of the code by its hashes. */
export function packageStamp(command: string): string {
  const stampOf = (path: string): string => {
    const found = statSync(path, { throwIfNoEntry: false });
    return `${found?.ino}:${found?.size}:${found?.ctimeMs}`;
  };
  return [command, SERVER_SCRIPT, WORKER_SCRIPT].map(stampOf).join();
}
