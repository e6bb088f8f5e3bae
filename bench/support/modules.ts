import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, sep } from "node:path";
import { bytesToWords } from "../../src/format/binary.js";
import { HEADER_WORDS } from "../../src/ir/traversal.js";
import { Op } from "../../src/spirv/enums.js";

export const BUNDLED_SHADERS = "bench/shaders";

export interface BenchModule {
  /** Its path within the folder that was named, with dashes for slashes. */
  readonly name: string;
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** The given files and the `.spv` files under the given folders, in a fixed order; with `every`, each nth of them. */
export function readModules(inputs: readonly string[], every = 1): BenchModule[] {
  const modules = inputs.flatMap((input) => {
    const isFolder = statSync(input).isDirectory();
    const names = isFolder ? readdirSync(input, { recursive: true, encoding: "utf8" }) : [];
    const paths = isFolder ? names.filter((name) => name.endsWith(".spv")).map((name) => join(input, name)) : [input];
    const root = isFolder ? input : join(input, "..");
    return paths.sort().map((path) => ({ name: relative(root, path).replaceAll(sep, "-"), path }));
  });
  if (modules.length === 0) throw new Error(`no .spv file in ${inputs.join(", ") || "the arguments"}`);
  return modules.filter((_, index) => index % every === 0).map((file) => ({ ...file, bytes: readFileSync(file.path) }));
}

/** A new empty folder, removed when the process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "spirv-ts-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const DEBUG_OPS: ReadonlySet<Op> = new Set([
  Op.SourceContinued,
  Op.Source,
  Op.SourceExtension,
  Op.Name,
  Op.MemberName,
  Op.String,
  Op.Line,
  Op.NoLine,
  Op.ModuleProcessed,
]);

/** The size without names, source text and line information, so that stripping them gains nothing. */
export function codeBytes(bytes: Uint8Array): number {
  const { words } = bytesToWords(bytes);
  let total = HEADER_WORDS;
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16 || 1) {
    if (!DEBUG_OPS.has(words[at] & 0xffff)) total += words[at] >>> 16;
  }
  return 4 * total;
}
