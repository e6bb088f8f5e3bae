import * as library from "../index.js";
import type { Pass } from "../passes/pass.js";
import { isPass } from "../pipeline/shapes.js";
import { fail } from "../spirv/diagnostic.js";
import { importFile } from "./import-file.js";

/**
 * Runs the files of `--load-pass` and collects the passes that they export, alone or in arrays.
 * A default export may also be a function that is given the library, for files that cannot import the package.
 */
export async function loadPasses(paths: readonly string[]): Promise<Pass[]> {
  const passes: Pass[] = [];
  for (const path of paths) {
    const found = (await importFile(path, "usage/load-pass", candidatesIn)).flat().filter(isPass);
    if (found.length === 0) fail("usage/load-pass", `${path} exports no pass made with functionPass or modulePass`);
    passes.push(...new Set(found));
  }
  return passes;
}

async function candidatesIn(exported: Readonly<Record<string, unknown>>): Promise<unknown[]> {
  const main: unknown = typeof exported.default === "function" ? await exported.default(library) : exported.default;
  return [main, ...Object.values(main ?? {}), ...Object.values(exported)];
}
