import type { Lane } from "../eval/value.js";
import type { Lapse } from "./conduct.js";
import type { Outcome } from "./execute.js";
import { Noise } from "./float-noise.js";
import type { Scalar } from "./layout.js";
import type { Surface } from "./memory.js";
import { numberOf } from "./numbers.js";

/** One scalar that the original defines, and that the other version leaves otherwise. */
export interface Mismatch {
  readonly name: string;
  /** The surface in either run, for its initial contents and its descriptions. */
  readonly surface: Surface;
  readonly place: number;
  readonly type: Scalar;
  readonly expected: Lane;
  readonly actual: Lane | undefined;
}

/** Runs one version of the module on the same inputs again, with noise. */
export type Rerun = (noise: Noise) => Outcome;

/** Each round explains a legal rewrite with a chance of a half or more, so they are all spent only on real faults. */
const NOISY_ROUNDS = 24;
/** A difference is explained by noise that moves an output at least this fraction of the way. */
const EXPLAINED_FRACTION = 1 / 3;

function laneAt(outcome: Outcome, { name, surface, place, type }: Omit<Mismatch, "expected" | "actual">) {
  const own = outcome.surfaces.get(name);
  return own ? own.read(place, type) : surface.initial(place, type);
}

/** All NaNs count as one value. */
function isSame(a: Lane | undefined, b: Lane | undefined, type: Scalar): boolean {
  if (a === b || a === undefined || b === undefined || type.form !== "float") return a === b;
  return Number.isNaN(numberOf(a, type)) && Number.isNaN(numberOf(b, type));
}

/** Where the original leaves a value undefined, anything will do. */
export function mismatchesOf(original: Outcome, other: Outcome): Mismatch[] {
  const mismatches: Mismatch[] = [];
  for (const outcome of [original, other]) {
    for (const [name, surface] of outcome.surfaces) {
      const seen = outcome === other ? original.surfaces.get(name)?.written : undefined;
      for (const [place, type] of surface.written) {
        if (seen?.get(place)?.size === type.size) continue;
        const where = { name, surface, place, type };
        const [expected, actual] = [laneAt(original, where), laneAt(other, where)];
        if (expected !== undefined && !isSame(expected, actual, type)) mismatches.push({ ...where, expected, actual });
      }
    }
  }
  return mismatches;
}

/**
 * The mismatches that no legal float rewrite explains; undefined if noise decides even whether a run ends well.
 * The two versions have much the same spread under noise. So wherever a noisy result falls, it is at least halfway
 * from one of the two exact results, and shows that one to be unstable.
 */
export function unexplained(mismatches: readonly Mismatch[], original: Rerun, other: Rerun, otherHalted: boolean) {
  let remaining: readonly Mismatch[] = mismatches;
  for (let round = 0; round < 2 * NOISY_ROUNDS && (otherHalted || remaining.length > 0); round += 2) {
    // Only the original may plead that it met an infinity: in the other version, a fault can have made it.
    const noises = [new Noise(round, true), new Noise(round + 1, false)];
    const first = original(noises[0]);
    if (first.halt) return undefined;
    remaining = remaining.filter((each) => !explains(laneAt(first, each), each.expected, each.actual, each.type));
    if (!otherHalted && remaining.length === 0) break;
    const second = other(noises[1]);
    if (otherHalted && !second.halt) return undefined;
    if (!second.halt) {
      remaining = remaining.filter((each) => !explains(laneAt(second, each), each.actual, each.expected, each.type));
    }
    if (!noises.some((noise) => noise.wasUsed)) break;
  }
  return remaining;
}

/** The lapses that stay when rounding may take either version down another path. */
export function persistent(lapses: readonly Lapse[], original: Rerun, other: Rerun): readonly Lapse[] {
  let remaining = lapses;
  for (let round = 0; round < 2 * NOISY_ROUNDS && remaining.length > 0; round += 2) {
    const noises = [new Noise(round, true), new Noise(round + 1, false)];
    const [first, second] = [original(noises[0]), other(noises[1])];
    if (first.halt) return [];
    remaining = remaining.filter(
      (each) => !each.showsIn(first.conduct) && (second.halt || each.showsIn(second.conduct)),
    );
    if (!noises.some((noise) => noise.wasUsed)) break;
  }
  return remaining;
}

/** Whether noise has moved a result from `own` far enough to account for its distance from `other`. */
function explains(noisy: Lane | undefined, own: Lane | undefined, other: Lane | undefined, type: Scalar): boolean {
  if (isSame(noisy, own, type)) return false;
  if (type.form !== "float" || noisy === undefined || own === undefined) return true;
  const [moved, start] = [noisy, own].map((lane) => numberOf(lane, type));
  // Rounding can make a result undefined only if it can also change it by as much as its own size.
  const target = other === undefined ? 0 : numberOf(other, type);
  if (!Number.isFinite(moved) || !Number.isFinite(start)) return true;
  return Math.abs(moved - start) >= Math.abs(target - start) * EXPLAINED_FRACTION;
}
