import { floatFormat } from "../eval/float-formats.js";
import { ALGEBRA, floatModesOf, Liberty, testsSpecialValues, underDecorations } from "../eval/float-modes.js";
import { Accuracy } from "../eval/kernel.js";
import type { BoundOperation } from "../eval/operation.js";
import { isSameValue, type Value } from "../eval/value.js";
import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Decoration } from "../spirv/enums.js";
import { Random } from "../spirv/random.js";
import { comparesWithItself, floatWidth, keepsBits, mapNumbers } from "./float-values.js";

/**
 * Random error for float arithmetic, some times larger than any legal rewrite brings. An output that it moves far
 * enough to explain a difference is no evidence of a fault, whatever branches, floors or hashes lie on the way.
 */
export class Noise {
  /** False until some instruction had a freedom to use. */
  wasUsed = false;
  private readonly random: Random;

  constructor(
    seed: number,
    /** Whether infinities and NaNs become undefined, where an instruction may assume that there are none. */
    readonly dropsNonFinite: boolean,
  ) {
    this.random = new Random(seed);
  }

  /** Between -1 and 1. */
  draw(): number {
    this.wasUsed = true;
    return this.random.word() / 2 ** 31 - 1;
  }
}

/** The largest relative error, by width: 8 to 16 units in the last place, and half of that for half floats. */
const AMPLITUDES: Readonly<Record<number, number>> = { 16: 2 ** -8, 32: 2 ** -20, 64: 2 ** -49 };
/** Arithmetic is taken to be exact in any order if its numbers are whole multiples of 1/scale, below the bound. */
const SIMPLE_NUMBERS: Readonly<Record<number, { scale: number; bound: number }>> = {
  16: { scale: 4, bound: 64 },
  32: { scale: 256, bound: 2 ** 14 },
  64: { scale: 2 ** 12, bound: 2 ** 32 },
};

function someLane(value: Value, width: number, test: (number: number) => boolean): boolean {
  if (typeof value === "object") return value.some((part) => someLane(part, width, test));
  return width > 0 && value !== undefined && test(floatFormat(width).decode(value));
}

/** The operation as some conforming optimizer might leave it; undefined if it has nothing to do with floats. */
export function noisyOperation(
  ir: ReadonlyIr,
  inst: Inst,
  { apply, accuracy, inputs }: BoundOperation,
): ((operands: readonly Value[], noise: Noise) => Value) | undefined {
  const resultWidth = floatWidth(ir, ir.typeOf(inst));
  const widths = inputs.map((input) => floatWidth(ir, ir.typeOf(input)));
  const width = resultWidth || Math.max(0, ...widths);
  if (width === 0 || keepsBits(ir.op(inst))) return undefined;
  const liberties = underDecorations(ir, inst, floatModesOf(ir).loosest[width]);
  // RelaxedPrecision lets any operation work in half precision (§2.14).
  const isRelaxed = ir.decorations.has(inst, Decoration.RelaxedPrecision);
  const mayRound =
    isRelaxed || accuracy === Accuracy.Inexact || (accuracy === Accuracy.Rounded && (liberties & ALGEBRA) !== 0);
  const { scale, bound } = SIMPLE_NUMBERS[isRelaxed ? 16 : width];
  const isIntricate = (x: number): boolean => !(Math.abs(x) < bound && Number.isInteger(x * scale));
  const seesAll = testsSpecialValues(ir, inst) && !(liberties & Liberty.StatedNotNaN);
  const isExcluded = (x: number): boolean =>
    !seesAll && !Number.isFinite(x) && (liberties & (Number.isNaN(x) ? Liberty.NotNaN : Liberty.NotInf)) !== 0;

  // Only a module that itself says that there are no NaNs gives up its tests for them.
  const isNanTest = comparesWithItself(ir, inst) && !(liberties & Liberty.StatedNotNaN);

  return (given, noise) => {
    if (isNanTest && isSameValue(given[0], given[1])) return apply(given);
    const loosen = (value: Value, own: number): Value =>
      mapNumbers(value, own, (x) => {
        if (x === 0) return liberties & Liberty.NSZ && noise.draw() < 0 ? -x : x;
        if (!noise.dropsNonFinite || !isExcluded(x)) return x;
        noise.wasUsed = true;
        return undefined;
      });
    // Errors in the operands stand for regrouping: they are as large as the terms, not as their sum.
    const shake = (value: Value, own: number): Value =>
      mapNumbers(value, own, (x) => x * (1 + noise.draw() * AMPLITUDES[isRelaxed ? 16 : own]));
    const operands = given.map((value, i) => loosen(value, widths[i]));
    const result = apply(operands);
    const rounds =
      mayRound &&
      (someLane(result, resultWidth, isIntricate) ||
        operands.some((value, i) => someLane(value, widths[i], isIntricate)));
    if (!rounds) return loosen(result, resultWidth);
    return loosen(shake(apply(operands.map((value, i) => shake(value, widths[i]))), resultWidth), resultWidth);
  };
}
