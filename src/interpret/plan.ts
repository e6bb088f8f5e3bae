import type { EntryPoint } from "../ir/entry-points.js";
import { ExecutionModel, StorageClass } from "../spirv/enums.js";
import { printable } from "../spirv/strings.js";
import { dictionaryOf } from "./dictionary.js";
import type { Halt } from "./halt.js";
import { type InputSpec, Inputs } from "./inputs.js";
import type { Subject, Trial } from "./subject.js";
import { SUBGROUP_SIZE } from "./thread.js";

/** How hard to test each entry point. */
export interface Effort {
  /** The first seed to try. */
  readonly seed: number;
  /** How many seeds to try. */
  readonly candidates: number;
  /** This many of the runs that end well are kept; after those, only the ones that reach a new block. */
  readonly trials: number;
  /** The most instructions in one run. */
  readonly stepLimit: number;
  /** No more seeds are tried after this many instructions in all; eight times as many while no run has ended well. */
  readonly work: number;
}

/** For one comparison of two modules. */
export const THOROUGH: Effort = { seed: 0, candidates: 64, trials: 64, stepLimit: 10_000_000, work: 4_000_000 };
/** For a comparison after every pass. */
export const BRISK: Effort = { seed: 0, candidates: 32, trials: 8, stepLimit: 5_000_000, work: 500_000 };

export interface Coverage {
  /** The blocks that the trials enter, and those that any path from an entry point reaches. */
  readonly reached: number;
  readonly blocks: number;
}

/** The trials on which a module ends with defined behaviour. */
export interface Plan {
  readonly trials: readonly Trial[];
  readonly coverage: Coverage;
  /** Why some entry point has no trial. */
  readonly gap: string | undefined;
}

/** While no seed has given a usable run, this many times more are tried. */
const PERSISTENCE = 8;
const MIN_STEP_LIMIT = 100_000;

/** `given` is tried before the seeds. */
export function planTrials(subject: Subject, effort: Effort, given?: InputSpec): Plan {
  const dictionary = dictionaryOf(subject.ir);
  const reached = new Uint8Array(subject.program.blockCount);
  const trials: Trial[] = [];
  let gap = subject.entryPoints.length === 0 ? "the module has no entry point" : undefined;
  for (const entry of subject.entryPoints) {
    const scope = invocationScope(subject, entry);
    const inputsOf = (attempt: number): Inputs =>
      new Inputs(
        attempt === 0 && given ? given : { seed: effort.seed + attempt - (given ? 1 : 0), ...scope },
        dictionary,
      );
    const found = trialsFor(subject, entry, inputsOf, effort, reached);
    if (Array.isArray(found)) trials.push(...found);
    else gap ??= `entry point "${printable(entry.name)}" could not be run: ${found.detail}`;
  }
  return { trials, gap, coverage: { reached: reached.reduce((sum, each) => sum + each, 0), blocks: reached.length } };
}

/** Some trials, or else why the last run halted. */
function trialsFor(
  subject: Subject,
  entry: EntryPoint,
  inputsOf: (attempt: number) => Inputs,
  effort: Effort,
  reached: Uint8Array,
): Trial[] | Halt {
  const trials: Trial[] = [];
  let halt: Halt | undefined;
  let [work, longest] = [0, 0];
  for (let tried = 0; ; tried++) {
    const patience = trials.length > 0 ? 1 : PERSISTENCE;
    if (tried > 0 && (tried >= effort.candidates * patience || work >= effort.work * patience)) break;
    const trial: Trial = { entry, inputs: inputsOf(tried) };
    // A run that is far longer than those before it has drawn a huge loop bound.
    const limit = trials.length > 0 ? Math.min(MIN_STEP_LIMIT + 8 * longest, effort.stepLimit) : effort.stepLimit;
    const outcome = subject.outcome(trial, limit);
    work += outcome.executed;
    if (outcome.halt) {
      halt = outcome.halt;
      continue;
    }
    longest = Math.max(longest, outcome.executed);
    if (addCoverage(reached, outcome.reached) || trials.length < effort.trials) trials.push(trial);
    if (trials.length >= effort.trials && !reached.includes(0)) break;
  }
  return trials.length === 0 && halt ? halt : trials;
}

/** Invocations that cannot affect one another need not all run. */
function invocationScope({ ir, program }: Subject, { model }: EntryPoint): InputSpec {
  if (model === ExecutionModel.Fragment) return program.hasGatherings ? {} : { invocations: 1 };
  const sharesMemory = program.variables.some((each) => ir.literal(each, 0) === StorageClass.Workgroup);
  return sharesMemory || model !== ExecutionModel.GLCompute
    ? {}
    : { invocations: program.hasGatherings ? 4 * SUBGROUP_SIZE : SUBGROUP_SIZE };
}

function addCoverage(total: Uint8Array, reached: Uint8Array): boolean {
  let isNew = false;
  for (let i = 0; i < total.length; i++) {
    isNew ||= reached[i] > total[i];
    total[i] |= reached[i];
  }
  return isNew;
}
