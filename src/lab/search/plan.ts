import { builtInPasses } from "../../passes/registry.js";
import { type PassStep, type Pipeline, passStepsOf } from "../../pipeline/pipeline.js";
import { resolveStep } from "../../pipeline/runner.js";
import { fail } from "../../spirv/diagnostic.js";
import { Random } from "../../spirv/random.js";
import type { ExperimentSettings, Subject } from "../evaluator.js";
import { BYTES, type Objective } from "../objectives.js";
import type { CheckSettings } from "../order-checker.js";
import { defaultSearchPasses, type NamedPipeline, optimizingRecipes } from "../space.js";
import type { Space } from "./mutations.js";
import { STRATEGIES, type StrategyName } from "./strategies.js";
import { passCount } from "./trial.js";

/** Part `index` of `count`, counted from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export interface SearchOptions extends ExperimentSettings, CheckSettings {
  /** By default, hill climbing. */
  readonly strategy?: StrategyName;
  readonly seed?: number;
  /** The orders to start from and to compare with: by default, the built-in recipes. */
  readonly starts?: readonly NamedPipeline[];
  /** The passes that edits may add: by default, `defaultSearchPasses`. */
  readonly passes?: readonly PassStep[];
  /** No edit makes an order longer than this: by default, the longest start's and half as much again. */
  readonly maxLength?: number;
  /** The longest sequence that exhaustive search tries: 2 by default. */
  readonly depth?: number;
  /** The fraction of the modules that is not tuned on, but only reported on: half by default. */
  readonly holdOut?: number;
  readonly shard?: Shard;
}

/** Everything that decides the course of a search. */
export interface SearchPlan {
  readonly tuning: readonly Subject[];
  readonly heldOut: readonly Subject[];
  readonly strategy: StrategyName;
  readonly seed: number;
  readonly starts: readonly NamedPipeline[];
  readonly space: Space;
  readonly depth: number;
  readonly shard: Shard;
  readonly settings: ExperimentSettings & CheckSettings & { readonly objective: Objective };
}

const SHORTEST_MAX_LENGTH = 16;

export function planSearch(subjects: readonly Subject[], options: SearchOptions = {}): SearchPlan {
  const { strategy = "hill-climbing", seed = 1, depth = 2, holdOut = 0.5, shard = { index: 1, count: 1 } } = options;
  const { registry = builtInPasses, objective = BYTES, starts = optimizingRecipes() } = options;
  const passes = options.passes ?? defaultSearchPasses(registry);
  check(subjects.length > 0, "a search needs a module");
  check(starts.length > 0, "a search needs a pipeline to start from, if only an empty one");
  check(passes.length > 0, "a search needs passes to choose from");
  check(Object.hasOwn(STRATEGIES, strategy), `the strategy must be one of ${Object.keys(STRATEGIES).join(", ")}`);
  check(holdOut >= 0 && holdOut < 1, "the fraction to hold out must be at least 0 and less than 1");
  check(shard.index >= 1 && shard.index <= shard.count, "a shard is I/N, with I from 1 to N");
  const pipelines: Pipeline[] = [passes, ...starts.map((start) => start.pipeline)];
  for (const step of pipelines.flatMap(passStepsOf)) resolveStep(step, registry);

  const longest = Math.max(...starts.map((start) => passCount(start.pipeline)));
  const maxLength = options.maxLength ?? Math.max(SHORTEST_MAX_LENGTH, Math.ceil(1.5 * longest));
  const { memoryBytes, validation, verifyAfterAll, verifyInputs } = options;
  const checks = { validation, verifyAfterAll, verifyInputs };
  const settings = { options: options.options, memoryBytes, registry, objective, ...checks };
  const space = { passes, maxLength };
  return { ...split(subjects, holdOut, seed), strategy, seed, starts, space, depth, shard, settings };
}

function check(holds: boolean, message: string): void {
  if (!holds) fail("usage/search", message);
}

function split(subjects: readonly Subject[], holdOut: number, seed: number): Pick<SearchPlan, "tuning" | "heldOut"> {
  const held = new Set(new Random(seed).shuffled(subjects).slice(0, Math.floor(holdOut * subjects.length)));
  return {
    tuning: subjects.filter((subject) => !held.has(subject)),
    heldOut: subjects.filter((subject) => held.has(subject)),
  };
}
