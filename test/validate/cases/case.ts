import { readFileSync } from "node:fs";
import type { ValidateOptions } from "../../../src/validate/options.js";
import { withPrelude } from "../../support/fixture.js";

/** A module as text, and the code of a fault that it has: "" if it is valid. */
export interface Case {
  readonly name: string;
  readonly code: string;
  readonly text: string;
  readonly options: ValidateOptions;
}

export const VALID = "";

export function moduleText(name: string): string {
  return readFileSync(new URL(`../modules/${name}.spvasm`, import.meta.url), "utf8");
}

/** A body for the compute prelude. Semicolons separate instructions, and `a:` is short for `%a = OpLabel`. */
export function snippet(code: string, name: string, body: string, options: ValidateOptions = {}): Case {
  const lines = body
    .replaceAll(";", "\n")
    .replace(/\b(\w+):/g, "%$1 = OpLabel\n")
    .replace("FUNCTIONS", "\n; functions:\n");
  return { name, code, text: `; Version: 1.3\n${withPrelude("compute", lines)}`, options };
}

/** One of the valid modules in ../modules, with a piece of its text replaced. */
export function edited(code: string, module: string, from: string, to: string, options: ValidateOptions = {}): Case {
  const text = moduleText(module);
  if (!text.includes(from)) throw new Error(`${module} has no "${from}"`);
  return { name: `${module}: ${from} -> ${to}`, code, text: text.replace(from, to), options };
}
