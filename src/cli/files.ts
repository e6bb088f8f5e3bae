import {
  closeSync,
  fchmodSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { decodeText } from "../format/text-encoding.js";
import { fail } from "../spirv/diagnostic.js";
import { MAX_TEXT_LENGTH } from "../spirv/limits.js";
import { STDIN, STDOUT, whenReady, writeFully } from "./streams.js";

/** A module found on the command line, and its path below the folder that was named, or else its base name. */
export interface InputFile {
  readonly path: string;
  readonly name: string;
}

const MODULE_FILE = /\.(spv|spvasm)$/i;
const MAX_LINKS = 40;

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "no such file or folder",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of the path is not a folder",
  EEXIST: "a file is in the way",
  EACCES: "permission denied",
  EPERM: "permission denied",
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
    const fd = path === "-" ? STDIN : openSync(path, "r");
    try {
      return readToEnd(fd, limit) ?? fail("limit/input-size", `${path} is larger than the limit of ${limit >> 20} MiB`);
    } finally {
      if (path !== "-") closeSync(fd);
    }
  });
}

/** A text file, however it was saved: with a byte order mark, or as UTF-16. */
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

/**
 * Writes to standard output for `-`. A file is replaced in one step, so it is never seen half written.
 * `beforeTemporary` is called if a temporary file is about to be made.
 */
export function writeOutput(path: string, data: Uint8Array | string, beforeTemporary?: () => void): void {
  attempt("write", path, () => (path === "-" ? writeFully(STDOUT, data) : replaceFile(path, data, beforeTemporary)));
}

function replaceFile(path: string, data: Uint8Array | string, beforeTemporary?: () => void): void {
  const link = lstatSync(path, { throwIfNoEntry: false });
  const old = link?.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : link;
  // A device or a pipe cannot be replaced, only written to.
  if (old && !old.isFile()) {
    writeAndClose(openSync(path, "w"), data);
    return;
  }
  const target = link?.isSymbolicLink() ? linkTarget(path) : path;
  const temporary = join(dirname(target), `.spirv-ts-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  beforeTemporary?.();
  const fd = openSync(temporary, "wx");
  try {
    writeAndClose(fd, data, old?.mode);
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Where a chain of links ends. That file need not exist. */
function linkTarget(path: string): string {
  let target = path;
  for (let hop = 0; hop < MAX_LINKS && lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink(); hop++) {
    target = resolve(realpathSync(dirname(target)), readlinkSync(target));
  }
  return target;
}

function writeAndClose(fd: number, data: Uint8Array | string, mode?: number): void {
  try {
    if (mode !== undefined) fchmodSync(fd, mode);
    writeFully(fd, data);
  } finally {
    closeSync(fd);
  }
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

/** The named files, and every .spv and .spvasm file under the named folders, in order. `skip` is a folder to leave out. */
export function collectInputs(paths: readonly string[], skip?: string): InputFile[] {
  const files: InputFile[] = [];
  const skipped = skip === undefined ? undefined : resolve(skip);
  const walk = (root: string, below: string): void => {
    const folder = join(root, below);
    const entries = attempt("read", folder, () => readdirSync(folder, { withFileTypes: true }));
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const name = join(below, entry.name);
      if (entry.isDirectory()) {
        if (resolve(root, name) !== skipped) walk(root, name);
      } else if (MODULE_FILE.test(name)) files.push({ path: join(root, name), name });
    }
  };
  for (const path of paths) {
    const before = files.length;
    if (isFolder(path)) walk(path, "");
    else files.push({ path, name: basename(path) });
    if (files.length === before) fail("io/no-modules", `the folder ${path} holds no .spv or .spvasm files`);
  }
  return files;
}
