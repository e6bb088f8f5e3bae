import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../src/spirv/diagnostic.js";
import type { ValidateOptions } from "../../src/validate/options.js";

/** The given files, and the matching ones in the given folders. The variable EVERY=n keeps every nth. */
export function filesUnder(paths: readonly string[], pattern: RegExp = /\.spv$/): string[] {
  const within = (folder: string): string[] =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => pattern.test(name))
      .sort()
      .map((name) => join(folder, name));
  const files = paths.flatMap((path) => (statSync(path).isDirectory() ? within(path) : [path]));
  return files.filter((_, index) => index % Number(process.env.EVERY ?? 1) === 0);
}

/** Runs a check that throws on failure for each name, and ends with the tally. No items at all is a failure too. */
export function checkEach(names: readonly string[], check: (name: string) => void): void {
  let failed = 0;
  for (const name of names) {
    try {
      check(name);
    } catch (error) {
      failed++;
      console.log(`FAIL ${name}: ${messageOf(error)}`);
    }
  }
  console.log(`${names.length - failed} passed, ${failed} failed`);
  process.exitCode = failed > 0 || names.length === 0 ? 1 : 0;
}

/** spirv-val's flags for a target and the options that are switches. */
export function referenceFlags({ targetEnv = "spv1.6", ...switches }: ValidateOptions): string[] {
  const flag = (name: string): string =>
    `--${name
      .replace("LocalSizeId", "Localsizeid")
      .replace(/[A-Z]|\d+/g, "-$&")
      .toLowerCase()}`;
  return ["--target-env", targetEnv, ...Object.keys(switches).map(flag)];
}
