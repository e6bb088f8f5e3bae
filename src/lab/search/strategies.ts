import type { PassStep } from "../../pipeline/pipeline.js";
import type { Random } from "../../spirv/random.js";
import { crossOver, derive, mutate, type Space } from "./mutations.js";
import { type Candidate, compareTrials, passCount, type Trial } from "./trial.js";

export interface Strategy {
  /** The candidate with this number, counted from 0 after the starts; undefined when there are no more. */
  propose(number: number, random: Random): Candidate | undefined;
  /** Gets the trials in order. A strategy without it proposes from the number and the generator alone. */
  learn?(trial: Trial): void;
}

export interface StrategySetup {
  readonly starts: readonly Trial[];
  readonly space: Space;
  /** The longest sequence that exhaustive search tries. */
  readonly depth: number;
}

/** Every sequence of up to `depth` passes, shortest first, after each start and on its own. */
function exhaustive({ starts, space, depth }: StrategySetup): Strategy {
  const bases = starts.some((start) => start.pipeline.length === 0) ? starts : [...starts, undefined];
  const radix = space.passes.length;
  return {
    propose(number) {
      // Bijective numeration: 1, 2, 3, ... name every sequence once.
      const sequence: PassStep[] = [];
      for (let rest = Math.floor(number / bases.length) + 1; rest > 0; rest = Math.floor((rest - 1) / radix)) {
        sequence.unshift(space.passes[(rest - 1) % radix]);
      }
      if (sequence.length > depth) return undefined;
      const base = bases[number % bases.length];
      return base ? derive(base, (draft) => draft.push(...sequence)) : { pipeline: sequence };
    },
  };
}

/** Mostly a start with several random edits, and sometimes an order drawn from nothing. */
function randomOrders({ starts, space }: StrategySetup): Strategy {
  return {
    propose(_, random) {
      if (random.chance(0.8)) return mutate(random.pick(starts), 1 + random.below(10), random, space);
      return { pipeline: Array.from({ length: 1 + random.below(space.maxLength) }, () => random.pick(space.passes)) };
    },
  };
}

const LONGER_TIE_PERIOD = 7;

/** Edits the best order so far. It also moves on a tie, since a gain often needs two edits that gain nothing alone. */
function hillClimbing({ starts, space }: StrategySetup): Strategy {
  let position = starts.toSorted(compareTrials)[0];
  return {
    propose: (_, random) => mutate(position, random.pick([1, 1, 1, 2, 2, 3]), random, space),
    learn(trial) {
      // Taking every longer order that ties would fill it with passes that do nothing.
      const mayTie = passCount(trial.pipeline) <= passCount(position.pipeline) || trial.index % LONGER_TIE_PERIOD === 0;
      if (trial.score < position.score || (trial.score === position.score && mayTie)) position = trial;
    },
  };
}

const POPULATION = 24;

/** A steady-state population, with tournament selection. It holds one order for each score, which keeps it varied. */
function genetic({ starts, space }: StrategySetup): Strategy {
  let population = starts.toSorted(compareTrials);
  const select = (random: Random): Trial =>
    population[Math.min(random.below(population.length), random.below(population.length))];
  return {
    propose(_, random) {
      if (random.chance(0.5)) return crossOver(select(random), select(random), random.below(3), random, space);
      return mutate(select(random), 1 + random.below(4), random, space);
    },
    learn(trial) {
      if (!Number.isFinite(trial.score)) return;
      const others = population.filter((member) => member.score !== trial.score);
      population = [...others, trial].sort(compareTrials).slice(0, POPULATION);
    },
  };
}

export const STRATEGIES = { "hill-climbing": hillClimbing, genetic, random: randomOrders, exhaustive } as const;

export type StrategyName = keyof typeof STRATEGIES;
