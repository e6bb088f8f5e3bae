import { hashStep } from "../../spirv/random.js";
import { type CodeTable, Source } from "./code-table.js";
import type { Estimator } from "./estimate.js";

/** Ranges of the code table that look alike and do not overlap. */
export interface Repeat {
  /** In ascending order. */
  readonly starts: readonly number[];
  readonly span: number;
  /** An estimate, in words. */
  readonly saving: number;
}

/** Ranges that agree in their first `steps` steps. They may overlap. */
interface Family {
  readonly starts: readonly number[];
  readonly span: number;
  readonly steps: number;
  /** The most that a shorter repeat at the same starts saves. */
  readonly bestSaving: number;
}

/** Every range is followed for this many steps. Longer repeats are followed only from where they begin. */
const SHORT_STEPS = 24;
const LONGEST_STEPS = 400;
const LONGEST_SPAN = 4000;

/**
 * The repeats that promise to pay. Ranges are split into families one step at a time, by the form of that step and by
 * where its operands come from, so that the members of a family compute the same thing from different inputs. Each
 * range takes a bounded number of steps, which makes the cost linear. Hashes decide: a repeat is still to be checked.
 */
export function findRepeats(table: CodeTable, estimator: Estimator): Repeat[] {
  const repeats: Repeat[] = [];
  const starts: number[] = [];
  for (let at = 0; at < table.insts.length; at++) if (table.stepEnds[at]) starts.push(at);
  // Ranges that also share their constants need fewer arguments, and would be lost among those that do not.
  for (const constantsDiffer of [true, false]) {
    const pending: Family[] = [{ starts, span: 0, steps: 0, bestSaving: 0 }];
    for (let family = pending.pop(); family; family = pending.pop()) {
      for (const longer of extend(table, family, constantsDiffer)) {
        const span = table.stepEnds[longer[0] + family.span] - longer[0];
        const apart = withoutOverlaps(longer, span);
        if (apart.length < 2 || span > LONGEST_SPAN) continue;
        const floor = longer.length === family.starts.length ? family.bestSaving : 0;
        const bestSaving = collect(estimator, apart, span, floor, repeats);
        const steps = family.steps + 1;
        if (steps < SHORT_STEPS || (steps < LONGEST_STEPS && beginsHere(table, longer))) {
          pending.push({ starts: longer, span, steps, bestSaving });
        }
      }
    }
  }
  return repeats;
}

/** The groups of two or more ranges that agree in one more step. */
function extend(table: CodeTable, { starts, span }: Family, constantsDiffer: boolean): (readonly number[])[] {
  return groupBy(starts, (start) =>
    table.stepEnds[start + span] ? stepHash(table, start, start + span, constantsDiffer) : 0,
  );
}

function stepHash(table: CodeTable, start: number, step: number, constantsDiffer: boolean): number {
  const { forms, operandStarts, operands, sources } = table;
  const end = table.stepEnds[step];
  let hash = end - step;
  for (let at = step; at < end; at++) hash = hashStep(hash, forms[at]);
  for (let i = operandStarts[step]; i < operandStarts[end]; i++) {
    const source = sources[i];
    if (source >= start && source < end) hash = hashStep(hash, source - start);
    else if (source >= 0 && table.isRebuildable[source]) hash = hashStep(hash, forms[source]);
    else hash = hashStep(hash, source === Source.Global && !constantsDiffer ? ~operands[i] : -1);
  }
  return hash | 1;
}

/** Groups of two or more with the same key, other than 0. Where all agree, the one group is `starts` itself. */
function groupBy(starts: readonly number[], keyOf: (start: number) => number): (readonly number[])[] {
  const keys = starts.map(keyOf);
  if (keys.every((key) => key === keys[0])) return keys[0] && starts.length > 1 ? [starts] : [];
  if (starts.length === 2) return [];
  const groups = new Map<number, number[]>();
  for (let i = 0; i < starts.length; i++) {
    const group = groups.get(keys[i]);
    if (group) group.push(starts[i]);
    else if (keys[i]) groups.set(keys[i], [starts[i]]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

function withoutOverlaps(starts: readonly number[], span: number): number[] {
  const apart: number[] = [];
  for (const start of starts) if (apart.length === 0 || start >= apart[apart.length - 1] + span) apart.push(start);
  return apart;
}

/** Whether the ranges differ in what precedes them, so that no other family follows the same repeat. */
function beginsHere({ forms, stepEnds }: CodeTable, starts: readonly number[]): boolean {
  return starts.some((start) => stepEnds[start - 1] !== start || forms[start - 1] !== forms[starts[0] - 1]);
}

/** Adds the repeats among some ranges that save more than `floor`, and returns the best saving. */
function collect(
  estimator: Estimator,
  starts: readonly number[],
  span: number,
  floor: number,
  repeats: Repeat[],
): number {
  const whole = estimator.saving(starts, span);
  if (whole > floor) repeats.push({ starts, span, saving: whole });
  // One range with an output of its own can make all the others pay for a struct.
  const groups = starts.length > 2 ? groupBy(starts, (start) => estimator.outputHash(start, span) | 1) : [];
  for (const group of groups) {
    const saving = group === starts ? 0 : estimator.saving(group, span);
    if (saving > 0) repeats.push({ starts: group, span, saving });
  }
  return Math.max(floor, whole);
}
