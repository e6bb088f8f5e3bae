import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../src/spirv/diagnostic.js";
import type { ValidateOptions } from "../../src/validate/options.js";

/** The given files, and the matching ones in the given folders, each of which must have some. EVERY=n keeps every nth. */
export function filesUnder(paths: readonly string[], pattern: RegExp = /\.spv$/): string[] {
  const within = (folder: string): string[] => {
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => pattern.test(name));
    if (names.length === 0) throw new Error(`no file in ${folder} matches ${pattern}`);
    return names.sort().map((name) => join(folder, name));
  };
  const files = paths.flatMap((path) => (statSync(path).isDirectory() ? within(path) : [path]));
  const every = countOf("EVERY", process.env.EVERY ?? "1");
  return files.filter((_, index) => index % every === 0);
}

/** A mistyped count would make a loop run no times, and its check pass. */
export function countOf(name: string, text: string, least = 1): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`${name} takes a whole number from ${least} up, not "${text}"`);
}

export function rangeOf(text: string): [first: number, last: number] {
  const [, first, last = first] = /^(\d+)(?:\.\.(\d+))?$/.exec(text) ?? [];
  if (Number(first) <= Number(last)) return [Number(first), Number(last)];
  throw new Error(`a range is FIRST..LAST, not "${text}"`);
}

/** For a check that lets some cases off: it must not let off nearly all of them. */
export function expectShare(what: string, part: number, whole: number, least: number): void {
  if (part > 0 && part >= least * whole) return;
  throw new Error(`the share of ${what} must be ${100 * least}% at least, but it is ${part} of ${whole}`);
}

/** Runs a check that throws on failure for each name, and ends with the tally. No items at all is a failure too. */
export function checkEach(names: readonly string[], check: (name: string) => void): void {
  let failed = 0;
  for (const name of names) {
    try {
      const result: unknown = check(name);
      if (result instanceof Promise) throw new Error("a check that is asynchronous would fail unseen");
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
