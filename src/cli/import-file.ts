import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { fail, messageOf } from "../spirv/diagnostic.js";
import { readInput } from "./files.js";

export const CODE_FILE = /\.[cm]?[jt]s$/;

/** Runs a user's JavaScript or TypeScript file, and gives what `read` makes of its exports. `code` is that of a failure. */
export async function importFile<Result>(
  path: string,
  code: string,
  read: (exported: Readonly<Record<string, unknown>>) => Result | Promise<Result>,
): Promise<Result> {
  // A missing file gets the usual message, not the module loader's.
  readInput(path);
  try {
    return await read(await import(pathToFileURL(resolve(path)).href));
  } catch (error) {
    fail(code, `cannot load ${path}: ${causeOf(path, error)}`);
  }
}

function causeOf(path: string, error: unknown): string {
  const compiled = path.replace(/\.[cm]?ts$/, ".mjs");
  const compile = `compile it, as with "npx esbuild ${path} --bundle --packages=external --format=esm --outfile=${compiled}"`;
  const message = messageOf(error);
  switch ((error as NodeJS.ErrnoException | undefined)?.code) {
    case "ERR_UNKNOWN_FILE_EXTENSION":
      if (!/\.[cm]?ts"/.test(message)) return "its name must end in .js, .mjs, .cjs or .ts";
      return `Node ${process.versions.node} does not run TypeScript: use Node 22.18 or later, or ${compile}`;
    case "ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING":
      return "Node does not run TypeScript inside node_modules: copy the file out";
    case "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX":
      return `${message.split("\n")[0]}: write it in another way, or ${compile}`;
    case "ERR_MODULE_NOT_FOUND":
      if (!message.includes("'spirv-ts-opt'")) return message;
      return "it imports spirv-ts-opt, which is not installed beside it: install it there, or use the library that a default export is given";
    default:
      return String(error);
  }
}
