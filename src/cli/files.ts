import { closeSync, fstatSync, mkdirSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { decodeText } from "../format/text-encoding.js";
import { fail } from "../spirv/diagnostic.js";
import { MAX_TEXT_LENGTH } from "../spirv/limits.js";
import { checkDestination, type Destination, destinationOf, writeTo } from "./replace-file.js";
import { STDIN, STDOUT, whenReady } from "./streams.js";

/** A module found on the command line, and its path below the folder that was named, or else its base name. */
export interface InputFile {
  readonly path: string;
  readonly name: string;
}

/** macOS keeps the attributes of `name.spv` in `._name.spv` on other file systems and in archives. */
const MODULE_FILE = /^(?!\._).*\.(spv|spvasm)$/is;

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "no such file or folder",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of the path is not a folder",
  EEXIST: "a file is in the way",
  EACCES: "permission denied",
  EPERM: "permission denied",
  READ_ONLY: "the file is read-only",
  ELOOP: "its links form a loop",
  EBADF: "it is not open",
  EROFS: "the file system is read-only",
  ENOSPC: "no space left on the device",
  EFBIG: "the file would be too large",
  EPIPE: "the pipe is closed",
};

/** Runs a file operation, and turns the system's refusal into a diagnostic. */
export function attempt<Result>(verb: "read" | "write", path: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    const name = path !== "-" ? path : verb === "read" ? "standard input" : "standard output";
    fail(`io/${verb}`, `cannot ${verb} ${name}: ${REASONS[code] ?? message}`);
  }
}

/** The bytes of a file, or of standard input for `-`. */
export function readInput(path: string, limit: number = MAX_TEXT_LENGTH): Uint8Array {
  return attempt("read", path, () => {
    // Opening /dev/stdin afresh would start a file again, and fails for a socket.
    const held = path === "-" ? STDIN : path.startsWith("/dev/") ? destinationOf(path).descriptor : undefined;
    const fd = held ?? openSync(path, "r");
    try {
      return readToEnd(fd, limit) ?? fail("limit/input-size", `${path} is larger than the limit of ${limit >> 20} MiB`);
    } finally {
      if (held === undefined) closeSync(fd);
    }
  });
}

/** A text file in UTF-8, or in UTF-16 with a byte order mark. */
export function readText(path: string, limit?: number): string {
  return decodeText(readInput(path, limit));
}

/** Undefined if there are more than `limit` bytes. Pipes and devices state no size, and may never end. */
function readToEnd(fd: number, limit: number): Uint8Array | undefined {
  const { size } = fstatSync(fd);
  if (size > limit) return undefined;
  let buffer = Buffer.allocUnsafe(size > 0 ? size + 1 : 1 << 16);
  for (let length = 0; length <= limit; ) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * length, limit + 1));
    const count = whenReady(() => readSync(fd, buffer, length, buffer.length - length, null));
    if (count === 0) return buffer.subarray(0, length);
    length += count;
  }
  return undefined;
}

/** Whether a file's name says that it holds assembly text. */
export function holdsText(path: string): boolean {
  return /\.spvasm$/i.test(path);
}

function outputNamed(path: string): Destination {
  return path === "-" ? { descriptor: STDOUT } : destinationOf(path);
}

/** Fails as `writeOutput` would for a missing folder or a protected file. Call it before long work. */
export function checkWritable(path: string): void {
  attempt("write", path, () => checkDestination(outputNamed(path)));
}

/**
 * Writes to standard output for `-`. A failure leaves a file as it was.
 * `beforeChange` is called if a regular file is about to be written.
 */
export function writeOutput(path: string, data: Uint8Array | string, beforeChange?: () => void): void {
  attempt("write", path, () => writeTo(outputNamed(path), data, beforeChange));
}

export function makeFolder(path: string): void {
  attempt("write", path, () => mkdirSync(path, { recursive: true }));
}

export function isFolder(path: string): boolean {
  try {
    return path !== "-" && statSync(path).isDirectory();
  } catch {
    // Reading it as a file will give the reason.
    return false;
  }
}

/** 0 for what has no size, or cannot be read. */
export function sizeOfFile(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

/** The same for every path that leads to one file or folder, and undefined for a path that leads to none. */
export function identityOf(path: string): string | undefined {
  try {
    const found = statSync(path, { bigint: true, throwIfNoEntry: false });
    // Some network file systems number no files.
    return found && (found.ino === 0n ? realpathSync(path) : `${found.dev}:${found.ino}`);
  } catch {
    return undefined;
  }
}

/**
 * The named files, and every .spv and .spvasm file under the named folders, in order. Links are followed.
 * `skips` gets the identity of each subfolder, and tells whether to leave it out.
 */
export function collectInputs(paths: readonly string[], skips?: (identity: string) => boolean): InputFile[] {
  const files: InputFile[] = [];
  const walk = (root: string, below: string, above: readonly string[]): void => {
    const folder = join(root, below);
    const identity = identityOf(folder) ?? folder;
    // A link back to a folder that is being read has nothing new.
    if (above.includes(identity) || (below !== "" && skips?.(identity))) return;
    const entries = attempt("read", folder, () => readdirSync(folder, { withFileTypes: true }));
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const name = join(below, entry.name);
      const path = join(root, name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path))) walk(root, name, [...above, identity]);
      else if (MODULE_FILE.test(entry.name)) files.push({ path, name });
    }
  };
  for (const path of paths) {
    const before = files.length;
    if (isFolder(path)) walk(path, "", []);
    else files.push({ path, name: basename(path) });
    if (files.length === before) fail("io/no-modules", `the folder ${path} holds no .spv or .spvasm files`);
  }
  return files;
}
