// How an output gets into its file. The system's errors pass through, for the caller to word.
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, sep } from "node:path";
import { writeFully } from "./streams.js";

const MAX_LINKS = 40;
const WRITE_BITS = 0o222;
/** The refusals to make or rename a file after which the old file may still be writable. */
const CANNOT_REPLACE = ["EACCES", "EPERM", "EROFS", "EBUSY", "EINVAL"];

/** Where a path leads: a file that need not exist, or a descriptor of this process, as /dev/stdout does. */
export type Destination =
  | { readonly descriptor: number }
  | { readonly descriptor?: undefined; readonly path: string; readonly old: Stats | undefined };

export function destinationOf(named: string): Destination {
  let path = named;
  for (let hop = 0; hop < MAX_LINKS; hop++) {
    const old = lstatSync(path, { throwIfNoEntry: false });
    if (!old?.isSymbolicLink() && !path.startsWith("/dev/fd/")) return { path, old };
    const folder = realpathSync.native(dirname(path));
    if (folder === "/dev/fd" || folder === `/proc/${process.pid}/fd`) return { descriptor: Number(basename(path)) };
    if (!statSync(path, { throwIfNoEntry: false })?.isFile() && folder.startsWith("/proc/")) break;
    const target = readlinkSync(path);
    // Joining would take a ".." back over a link by its spelling, which is not where the system goes.
    path = /^([/\\]|\w:)/.test(target) ? target : folder + sep + target;
  }
  return { path, old: statSync(path) };
}

function refusal(code: string): Error {
  return Object.assign(new Error(code), { code });
}

/** Throws what writing would, as far as that can be told without writing. */
export function checkDestination(destination: Destination): void {
  if (destination.descriptor !== undefined) return;
  const { path, old } = destination;
  if (old?.isDirectory()) throw refusal("EISDIR");
  // Renaming asks only the folder, and the superuser is asked nothing.
  if (old?.isFile() && !(old.mode & WRITE_BITS)) throw refusal("READ_ONLY");
  accessSync(old ? path : dirname(path), constants.W_OK);
}

/** `beforeChange` is called when a regular file is about to change, from when an interruption could do harm. */
export function writeTo(destination: Destination, data: Uint8Array | string, beforeChange?: () => void): void {
  if (destination.descriptor !== undefined) {
    writeFully(destination.descriptor, data);
    return;
  }
  const { path, old } = destination;
  if (old) checkDestination(destination);
  // A device or a pipe cannot be replaced, only written to.
  if (old && !old.isFile()) {
    withFile(path, "w", (fd) => writeFully(fd, data));
    return;
  }
  beforeChange?.();
  try {
    // Replacing a file would part it from its other names.
    if (old && old.nlink > 1) throw refusal("EBUSY");
    replace(path, data, old);
  } catch (error) {
    if (!old || !CANNOT_REPLACE.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    overwrite(path, data);
  }
}

/** In one step, so that the file is never seen half written. */
function replace(path: string, data: Uint8Array | string, old: Stats | undefined): void {
  const temporary = `${dirname(path)}${sep}.spirv-ts-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    withFile(temporary, "wx", (fd) => {
      if (old) takeOver(fd, old);
      writeFully(fd, data);
    });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

function takeOver(fd: number, old: Stats): void {
  const { uid, gid, mode } = fstatSync(fd);
  if (uid !== old.uid || gid !== old.gid) fchownSync(fd, old.uid, old.gid);
  if (mode !== old.mode) fchmodSync(fd, old.mode);
}

/** Keeps the file itself, with its names and its owner. If the write fails, the old content is put back. */
function overwrite(path: string, data: Uint8Array | string): void {
  const fill = (content: Uint8Array | string): void =>
    withFile(path, "r+", (fd) => {
      writeFully(fd, content);
      ftruncateSync(fd, Buffer.byteLength(content));
    });
  const before = readFileSync(path);
  try {
    fill(data);
  } catch (error) {
    fill(before);
    throw error;
  }
}

function withFile(path: string, flags: string, use: (fd: number) => void): void {
  const fd = openSync(path, flags);
  try {
    use(fd);
  } finally {
    closeSync(fd);
  }
}
