import type { Fn } from "../ir/handles.js";
import type { Ir, ReadonlyIr } from "../ir/ir.js";
import { fail } from "../spirv/diagnostic.js";
import { UNIVERSAL_LIMITS } from "../spirv/limits.js";
import { type TargetEnv, targetEnv } from "../spirv/target-env.js";
import { VERSION } from "../version.js";

/** The settings that every pass of a pipeline shares. */
export interface PassOptions {
  readonly targetEnv: TargetEnv;
  /** Grant no float liberties: results stay the same bit for bit. */
  readonly strictFloat: boolean;
  /** Keep unused variables that have a descriptor set and binding. */
  readonly preserveBindings: boolean;
  /** Keep every variable on an entry point's interface. */
  readonly preserveInterface: boolean;
  /** Keep unused specialization constants. */
  readonly preserveSpecConstants: boolean;
  readonly maxIdBound: number;
  /** How much code, in instructions, loop peeling may add. */
  readonly loopPeelingThreshold: number;
}

export const DEFAULT_PASS_OPTIONS: PassOptions = {
  targetEnv: targetEnv(),
  strictFloat: false,
  preserveBindings: false,
  preserveInterface: false,
  preserveSpecConstants: false,
  maxIdBound: UNIVERSAL_LIMITS.idBound,
  loopPeelingThreshold: 1000,
};

export interface PassContext<Argument = unknown> {
  readonly options: PassOptions;
  /** What the pass's `argument.parse` made of the text after `=`. */
  readonly argument: Argument;
  warn(code: string, message: string): void;
}

export interface PassArgument<Argument> {
  /** How help shows it, such as "N" or "ENTRY:EXIT". */
  readonly syntax: string;
  readonly required: boolean;
  /** A valid value, for docs and tests. */
  readonly example: string;
  /** Gets undefined when an optional argument is absent. Refuses bad text with `badArgument`. */
  parse(text: string | undefined): Argument;
}

export interface PassInfo<Argument = unknown> {
  /** The flag, without its dashes. */
  readonly name: string;
  /** One or two sentences, for `--help` and the docs. */
  readonly summary: string;
  readonly argument?: PassArgument<Argument>;
  /** Its purpose is to change behaviour or the interface, so verification and searches leave it out. */
  readonly changesMeaning?: boolean;
  /** A build relies on its work being whole: where it cannot be, the pass calls `refuse`, and never skips. */
  readonly guarantees?: boolean;
  /** Checks the guarantee on the pipeline's result, for a pass whose work later passes may still complete. */
  checkResult?(ir: ReadonlyIr): void;
}

export interface FunctionPass<Argument = unknown> extends PassInfo<Argument> {
  readonly scope: "function";
  run(ir: Ir, fn: Fn, context: PassContext<Argument>): void;
}

export interface ModulePass<Argument = unknown> extends PassInfo<Argument> {
  readonly scope: "module";
  run(ir: Ir, context: PassContext<Argument>): void;
}

/**
 * A pass takes any valid module to a valid module. It reports no changes and invalidates nothing: the IR sees to both.
 * Afterwards the runner puts blocks and globals back into a legal order.
 */
export type Pass = (FunctionPass | ModulePass) & {
  /** That of the library whose functions it calls. They work only on the modules of the same version. */
  readonly libraryVersion?: string;
};

/** A pass that runs on each editable function, and edits no other. It may add types and constants. */
export function functionPass<Argument = undefined>(info: PassInfo<Argument>, run: FunctionPass<Argument>["run"]): Pass {
  return { ...info, scope: "function", run, libraryVersion: VERSION };
}

/** A pass over the whole module. It must leave alone the functions that `ir.isEditable` refuses. */
export function modulePass<Argument = undefined>(info: PassInfo<Argument>, run: ModulePass<Argument>["run"]): Pass {
  return { ...info, scope: "module", run, libraryVersion: VERSION };
}

/** Refuses a pass's argument. */
export function badArgument(expected: string): never {
  fail("usage/argument", `expected ${expected}`);
}

/** A whole-number argument: optional if it has a default. */
export function countArgument(syntax: string, example: number, byDefault?: number): PassArgument<number> {
  return {
    syntax,
    required: byDefault === undefined,
    example: String(example),
    parse(text) {
      if (text === undefined && byDefault !== undefined) return byDefault;
      return /^\s*\+?\d{1,15}\s*$/.test(text ?? "") ? Number(text) : badArgument("a whole number");
    },
  };
}

export function positiveArgument(example: number): PassArgument<number> {
  const count = countArgument("N", example);
  return { ...count, parse: (text) => count.parse(text) || badArgument("a whole number above 0") };
}
