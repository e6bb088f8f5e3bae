import type { Outcome } from "./execute.js";
import { Components } from "./memory.js";

export type Outcomes = readonly [original: Outcome, other: Outcome];

export interface FilledLane {
  readonly name: string;
  readonly component: number;
  /** The component that it copies. */
  readonly twin: number;
  /** A trial that shows it. */
  readonly trial: number;
}

/**
 * A component of a stage's output that the original never writes, and that has become a copy of another. That is legal,
 * but shipped shaders rely on the zero that drivers give. One trial cannot tell it from a phi that has lost its
 * undefined input, or from a constant, so it must hold on all of them, with more than one value.
 */
export function filledLane(trials: readonly Outcomes[]): FilledLane | undefined {
  const lanesOf = (outcome: Outcome, name: string): Components["lanes"] => {
    const surface = outcome.surfaces.get(name);
    return surface instanceof Components ? surface.lanes : [];
  };
  for (const name of new Set(trials.flatMap(([original]) => [...original.surfaces.keys()]))) {
    const pairs = trials.map((outcomes) => outcomes.map((outcome) => lanesOf(outcome, name)));
    const shown = pairs.filter(([before, after]) => before.length > 0 && after.length > 0);
    const components = [...(shown[0]?.[1].keys() ?? [])];
    for (const component of components) {
      if (shown.some(([before]) => before[component] !== undefined)) continue;
      if (new Set(shown.map(([, after]) => after[component])).size < 2) continue;
      const twin = components.find((each) => shown.every(([before, after]) => before[each] === after[component]));
      if (twin !== undefined) return { name, component, twin, trial: pairs.indexOf(shown[0]) };
    }
  }
  return undefined;
}
