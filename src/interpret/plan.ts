import type { EntryPoint } from "../ir/entry-points.js";
import { ExecutionModel, StorageClass } from "../spirv/enums.js";
import { OpVariable } from "../spirv/operand-names.js";
import { Random } from "../spirv/random.js";
import { printable } from "../spirv/strings.js";
import type { Allowance } from "./budget.js";
import { QUAD_SIZE } from "./built-ins.js";
import { dictionaryOf } from "./dictionary.js";
import type { Halt } from "./halt.js";
import { type InputSpec, Inputs } from "./inputs.js";
import type { Subject, Trial } from "./subject.js";
import { SUBGROUP_SIZE } from "./thread.js";

/** How hard to test each entry point. */
export interface Effort extends Allowance {
  /** The first seed to try. */
  readonly seed: number;
  /** How many sets of inputs to try: first seeds, then mostly mutations of the most fruitful. */
  readonly candidates: number;
  /** This many of the runs that end well are kept; after those, only the ones that reach a new block. */
  readonly trials: number;
  /** The most instructions in one run. */
  readonly stepLimit: number;
  /** No more are tried after this many instructions in all; eight times as many while no run has ended well. */
  readonly work: number;
  /** Whether to add what only a comparison needs: several primitives at once, and trials full of special floats. */
  readonly probes: boolean;
}

/** For one comparison of two modules. */
export const THOROUGH: Effort = {
  seed: 0,
  candidates: 1024,
  trials: 64,
  stepLimit: 10_000_000,
  work: 6_000_000,
  probes: true,
  slowdown: 16,
  slack: 100_000,
};
/** For a comparison after every pass. */
export const BRISK: Effort = { ...THOROUGH, candidates: 200, trials: 8, stepLimit: 5_000_000, work: 1_000_000 };

export interface Coverage {
  /** The blocks that the trials enter, and those that any path from an entry point reaches. */
  readonly reached: number;
  readonly blocks: number;
}

export function coverageOf(reached: Uint8Array): Coverage {
  return { reached: reached.reduce((sum, each) => sum + each, 0), blocks: reached.length };
}

/** The trials on which a module ends with defined behaviour. */
export interface Plan extends Allowance {
  readonly trials: readonly Trial[];
  readonly coverage: Coverage;
  /** Why some entry point has no trial. */
  readonly gap: string | undefined;
}

/** While no seed has given a usable run, this many times more are tried. */
const PERSISTENCE = 8;
const MIN_STEP_LIMIT = 100_000;
/** Starting a run takes about as long as this many instructions. */
const RUN_OVERHEAD = 500;
/** And computing one specialization constant as long as this many. */
const SPECIALIZING_COST = 4;
const MUTATION_SHARE = 0.75;
const RECENT_PARENTS = 4;

/** In instructions. */
function startingCost({ program }: Subject): number {
  return RUN_OVERHEAD + SPECIALIZING_COST * program.specialized.length;
}

/** `given` is tried before the seeds. */
export function planTrials(subject: Subject, effort: Effort, given?: InputSpec): Plan {
  const dictionary = dictionaryOf(subject.ir);
  const reached = new Uint8Array(subject.program.blockCount);
  const trials: Trial[] = [];
  let gap = subject.entryPoints.length === 0 ? "the module has no entry point" : undefined;
  for (const entry of subject.entryPoints) {
    const scope = invocationScope(subject, entry, effort);
    const inputsOf = (attempt: number): Inputs =>
      new Inputs(
        attempt === 0 && given ? given : { seed: effort.seed + attempt - (given ? 1 : 0), ...scope },
        dictionary,
      );
    const found = trialsFor(subject, entry, inputsOf, effort, reached);
    if (Array.isArray(found)) trials.push(...found, ...specialTrials(subject, found, effort));
    else gap ??= `entry point "${printable(entry.name)}" could not be run: ${found.detail}`;
  }
  return { trials, gap, coverage: coverageOf(reached), slowdown: effort.slowdown, slack: effort.slack };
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
  // Inputs that reached something new, even if their run then halted. Small changes to them tend to reach further.
  const parents: Inputs[] = [];
  const seen = reached.slice();
  const random = new Random(effort.seed);
  let halt: Halt | undefined;
  let [work, longest, seeds] = [0, 0, 0];
  for (let tried = 0; ; tried++) {
    const patience = trials.length > 0 ? 1 : PERSISTENCE;
    const isSpent = tried >= effort.candidates * patience || work >= effort.work * patience;
    if (tried > 0 && isSpent) break;
    const mutates = tried >= effort.trials && parents.length > 0 && random.chance(MUTATION_SHARE);
    const inputs = mutates ? random.pick(parents.slice(-RECENT_PARENTS)).mutated(random.word()) : inputsOf(seeds++);
    const trial: Trial = { entry, inputs };
    // A run that is far longer than those before it has drawn a huge loop bound.
    const limit = trials.length > 0 ? Math.min(MIN_STEP_LIMIT + 8 * longest, effort.stepLimit) : effort.stepLimit;
    const outcome = subject.outcome(trial, limit);
    work += outcome.executed + startingCost(subject);
    if (outcome.halt?.reason !== "step-limit" && addCoverage(seen, outcome.reached)) parents.push(inputs);
    halt = outcome.halt ?? halt;
    const isNew = !outcome.halt && addCoverage(reached, outcome.reached);
    if (!isNew && (outcome.halt || trials.length >= effort.trials)) {
      subject.forget(trial);
      continue;
    }
    if (isNew && parents.at(-1) !== inputs) parents.push(inputs);
    longest = Math.max(longest, outcome.executed);
    trials.push(trial);
    if (trials.length >= effort.trials && !reached.includes(0)) break;
  }
  return trials.length === 0 && halt ? halt : trials;
}

/** For a module that minds NaNs, infinities and the sign of zero: its trials again, full of those. */
function specialTrials(subject: Subject, usual: readonly Trial[], effort: Effort): Trial[] {
  const trials: Trial[] = [];
  if (!effort.probes || !usual[0]?.inputs.dictionary.mindsSpecialValues) return trials;
  for (let round = 0, work = 0; round < effort.trials && work < effort.work; round++) {
    const parent = usual[round % usual.length];
    const trial = { entry: parent.entry, inputs: parent.inputs.withSpecialValues(round) };
    const limit = MIN_STEP_LIMIT + 8 * subject.outcome(parent, effort.stepLimit).executed;
    const { halt, executed } = subject.outcome(trial, Math.min(limit, effort.stepLimit));
    work += executed + startingCost(subject);
    if (halt) subject.forget(trial);
    else trials.push(trial);
  }
  return trials;
}

/** Invocations that cannot affect one another need not all run. */
function invocationScope({ ir, program }: Subject, { model }: EntryPoint, { probes }: Effort): InputSpec {
  // An index that is flat, or comes from a vertex, differs only among primitives.
  const needsPrimitives = probes && program.indexesDescriptors;
  if (needsPrimitives && model === ExecutionModel.Vertex) return { primitives: SUBGROUP_SIZE / 2 };
  if (needsPrimitives && model === ExecutionModel.Fragment) return { primitives: SUBGROUP_SIZE / QUAD_SIZE };
  if (model === ExecutionModel.Fragment) return program.hasGatherings ? {} : { invocations: 1 };
  const sharesMemory = program.variables.some(
    (each) => ir.literal(each, OpVariable.StorageClass) === StorageClass.Workgroup,
  );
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
