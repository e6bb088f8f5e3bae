import { type EntryPoint, entryPoints } from "../ir/entry-points.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { fail } from "../spirv/diagnostic.js";
import { printable } from "../spirv/strings.js";
import { Code } from "./code.js";
import { dictionaryOf } from "./dictionary.js";
import { execute } from "./execute.js";
import type { HaltReason } from "./halt.js";
import { checkInputSpec } from "./input-spec.js";
import { type InputSpec, Inputs } from "./inputs.js";
import type { Surface } from "./memory.js";
import { type Literal, literalOf } from "./numbers.js";
import { type Coverage, coverageOf } from "./plan.js";
import { checkInputsAreRead } from "./readable-inputs.js";

export const DEFAULT_STEP_LIMIT = 100_000_000;

export interface RunOptions {
  /** The name of the entry point; by default, the first. */
  readonly entryPoint?: string;
  readonly inputs?: InputSpec;
  readonly stepLimit?: number;
}

/** One scalar that was written. */
export interface Output {
  /** A byte offset in a buffer, or the number of a component. */
  readonly offset: number;
  readonly place: string;
  /** Null if it is undefined. */
  readonly value: Literal | null;
}

export interface RunResult {
  readonly entryPoint: string;
  readonly status: "finished" | HaltReason;
  /** Why it did not finish. */
  readonly reason?: string;
  /** Labels, merge instructions and debug information are not counted. */
  readonly executed: number;
  readonly coverage: Coverage;
  /** All that was read. */
  readonly inputs: InputSpec;
  /** The names under `values` in the given inputs that the module can read, but this run did not. */
  readonly unreadInputs: readonly string[];
  /** By buffer, image or stage output. */
  readonly outputs: Readonly<Record<string, readonly Output[]>>;
}

/** Runs one entry point of a valid module. */
export function runIr(ir: ReadonlyIr, options: RunOptions = {}): RunResult {
  const entry = chooseEntryPoint(ir, options.entryPoint);
  const spec = checkInputSpec(options.inputs ?? {});
  checkInputsAreRead([ir], spec);
  const inputs = new Inputs(spec, dictionaryOf(ir), true);
  const { halt, executed, reached, surfaces } = execute(
    new Code(ir),
    entry,
    inputs,
    options.stepLimit ?? DEFAULT_STEP_LIMIT,
  );
  const read = inputs.recorded();
  const written = [...surfaces].filter(([, surface]) => surface.written.size > 0);
  return {
    entryPoint: entry.name,
    status: halt?.reason ?? "finished",
    ...(halt && { reason: halt.detail }),
    executed,
    coverage: coverageOf(reached),
    inputs: read,
    unreadInputs: Object.keys(spec.values ?? {}).filter(
      (name) => !read.values?.[name] && !surfaces.has(name) && !spec.optional?.includes(name),
    ),
    outputs: Object.fromEntries(written.map(([name, surface]) => [name, outputsOf(surface)])),
  };
}

function chooseEntryPoint(ir: ReadonlyIr, name: string | undefined): EntryPoint {
  const all = entryPoints(ir);
  if (all.length === 0) fail("run/entry-point", "the module has no entry point");
  const names = printable(all.map((entry) => `"${entry.name}"`).join(", "));
  return (
    all.find((entry) => entry.name === (name ?? entry.name)) ??
    fail("run/entry-point", `the module has no entry point "${printable(name ?? "")}", only ${names}`)
  );
}

function outputsOf(surface: Surface): Output[] {
  const places = [...surface.written].sort(([a], [b]) => a - b);
  return places.map(([offset, type]) => {
    const lane = surface.read(offset, type);
    return { offset, place: surface.describe(offset), value: lane === undefined ? null : literalOf(lane, type) };
  });
}
