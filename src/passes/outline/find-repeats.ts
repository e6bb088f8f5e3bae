import { hashStep } from "../../spirv/random.js";
import { type CodeTable, GLOBAL_SOURCE } from "./code-table.js";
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
}

/** Every range is followed for this many steps. Longer repeats are followed only from where they begin. */
const SHORT_STEPS = 24;
const LONGEST_STEPS = 400;
const LONGEST_SPAN = 4000;
/**
 * In periodic code every length repeats, and pricing one costs a walk of it all. Where the periods are many, a range is
 * followed for only a few of them. The next round finds the calls that this leaves, which are periodic in turn.
 */
const MANY_PERIODS = 128;
const LONGEST_PERIODS = 4;

/**
 * The repeats that promise to pay. Ranges are split into families one step at a time, by the form of that step and by
 * where its operands come from, so that the members of a family compute the same thing from different inputs. Each
 * range takes a bounded number of steps, which makes the cost linear. Hashes decide: a repeat is still to be checked.
 */
export function findRepeats(table: CodeTable, estimator: Estimator): Repeat[] {
  const repeats: Repeat[] = [];
  const everywhere: number[] = [];
  for (let at = 0; at < table.insts.length; at++) if (table.stepEnds[at]) everywhere.push(at);
  // Ranges that also share their constants need fewer arguments, and would be lost among those that do not.
  for (const constantsDiffer of [true, false]) {
    const pending: Family[] = [{ starts: everywhere, span: 0, steps: 0 }];
    for (let family = pending.pop(); family; family = pending.pop()) {
      const { starts, span, steps } = family;
      const gap = smallestGap(starts);
      const apart = gap >= span ? starts : withoutOverlaps(starts, span);
      if (apart.length < 2 || span > LONGEST_SPAN) continue;
      const continuesAnother = span > 0 && followsOneForm(table, starts);
      const isOutdone = continuesAnother && gap > span && absorbsPrevious(table, starts, span);
      if (isOutdone && gap > 2 * SHORT_STEPS) continue;
      const isPeriodic = starts.length >= MANY_PERIODS && starts.length > LONGEST_PERIODS * apart.length;
      const groups =
        steps < (continuesAnother || isPeriodic ? SHORT_STEPS : LONGEST_STEPS)
          ? extend(table, family, constantsDiffer)
          : [];
      const growsFreely = groups[0] === starts && gap > span && absorbsNext(table, starts[0], span);
      if (span > 0 && !isOutdone && !growsFreely) collect(estimator, apart, span, repeats);
      for (const longer of groups) {
        pending.push({ starts: longer, span: table.stepEnds[longer[0] + span] - longer[0], steps: steps + 1 });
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
    else hash = hashStep(hash, source === GLOBAL_SOURCE && !constantsDiffer ? ~operands[i] : -1);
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

function smallestGap(starts: readonly number[]): number {
  let gap = LONGEST_SPAN;
  for (let i = 1; i < starts.length; i++) gap = Math.min(gap, starts[i] - starts[i - 1]);
  return gap;
}

/** Whether the same kind of step precedes every range, so that another family follows the same repeat. */
function followsOneForm({ forms, stepStarts }: CodeTable, starts: readonly number[]): boolean {
  const model = stepStarts[starts[0]];
  const length = starts[0] - model;
  if (model < 0) return false;
  for (const start of starts) {
    if (stepStarts[start] !== start - length) return false;
    for (let i = 0; i < length; i++) if (forms[start - length + i] !== forms[model + i]) return false;
  }
  return true;
}

/** Whether taking in the instruction before each range would add no output, and so save more. */
function absorbsPrevious({ lastUsers, stepStarts }: CodeTable, starts: readonly number[], span: number): boolean {
  if (stepStarts[starts[0]] !== starts[0] - 1) return false;
  const reach = lastUsers[starts[0] - 1] - starts[0];
  for (const start of starts) if (lastUsers[start - 1] - start !== reach) return false;
  return reach < span;
}

/** Whether taking in the instruction after a range would add no output: it has no user, or is a value's last. */
function absorbsNext({ stepEnds, lastUsers, operandStarts, sources }: CodeTable, start: number, span: number): boolean {
  const next = start + span;
  if (stepEnds[next] !== next + 1) return false;
  for (let i = operandStarts[next]; i < operandStarts[next + 1]; i++) {
    if (sources[i] >= start && lastUsers[sources[i]] === next) return true;
  }
  return lastUsers[next] === next;
}

function collect(estimator: Estimator, starts: readonly number[], span: number, repeats: Repeat[]): void {
  if (!estimator.mayPay(starts, span)) return;
  // One range with an output of its own can make all the others pay for a struct.
  const groups = starts.length > 2 ? groupBy(starts, (start) => estimator.outputHash(start, span) | 1) : [];
  for (const group of groups[0] === starts ? groups : [starts, ...groups]) {
    const saving = estimator.saving(group, span);
    if (saving > 0) repeats.push({ starts: group, span, saving });
  }
}
