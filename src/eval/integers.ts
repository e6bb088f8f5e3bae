import { Glsl, Op } from "../spirv/enums.js";
import {
  Accuracy,
  componentwise,
  type Definition,
  type Definitions,
  define,
  definedLanes,
  type Kernel,
  pairwise,
  type Shape,
} from "./kernel.js";
import { integerOf, type Lane, laneOf, type Value, wrap } from "./value.js";

const SIGNED = true;
const UNSIGNED = false;

/** A function of integers. JavaScript's operators mean the same on numbers and bigints, so many serve both. */
type Compute<T extends Lane> = (a: T, b: T, c: T, width: number) => Lane | undefined;

/** Reads the operands as signed or unsigned, and wraps the result. Up to 32 bits, no bigint is involved. */
function integer(signed: boolean, narrow: Compute<number>, wide: Compute<bigint>): Definition {
  return componentwise(Accuracy.Exact, ({ operands: [{ width }], result }) => {
    if (width > 32 || result.width > 32) {
      const read = (bits: Lane): bigint => integerOf(bits, width, signed);
      return (a, b, c) => {
        const value = wide(read(a), read(b), read(c), width);
        return value === undefined ? undefined : wrap(BigInt(value), result.width);
      };
    }
    const spare = 32 - width;
    const mask = -1 >>> (32 - result.width);
    const read = (bits: Lane): number => (signed ? ((bits as number) << spare) >> spare : (bits as number));
    return (a, b, c) => {
      const value = narrow(read(a), read(b), read(c), width) as number | undefined;
      return value === undefined ? undefined : (value & mask) >>> 0;
    };
  });
}

function either(signed: boolean, compute: Compute<Lane>): Definition {
  return integer(signed, compute, compute);
}

function comparison(signed: boolean, test: (a: Lane, b: Lane) => boolean): Definition {
  return either(signed, (a, b) => (test(a, b) ? 1 : 0));
}

/** Undefined for a zero divisor, and for the least integer over -1. */
function division(signed: boolean, narrow: Compute<number>, wide: Compute<bigint>): Definition {
  return integer(
    signed,
    (a, b, c, width) => (b === 0 || (b === -1 && a === -1 << (width - 1)) ? undefined : narrow(a, b, c, width)),
    (a, b, c, width) => (b === 0n || (b === -1n && a === -1n << BigInt(width - 1)) ? undefined : wide(a, b, c, width)),
  );
}

/** The count is unsigned and has a width of its own. */
function shift(signed: boolean, narrow: (a: number, by: number) => number, wide: (a: bigint, by: bigint) => bigint) {
  return componentwise(Accuracy.Exact, ({ result: { width } }) => {
    if (width > 32) return (a, by) => (by < width ? wrap(wide(integerOf(a, 64, signed), BigInt(by)), 64) : undefined);
    const spare = 32 - width;
    return (a, by) => {
      const value = signed ? ((a as number) << spare) >> spare : (a as number);
      return by < width ? (narrow(value, Number(by)) << spare) >>> spare : undefined;
    };
  });
}

function insertField(width: number): Kernel {
  return (base, insert, offset, count) => {
    if (Number(offset) + Number(count) > width) return undefined;
    const mask = ((1n << BigInt(count)) - 1n) << BigInt(offset);
    return wrap((BigInt(base) & ~mask) | ((BigInt(insert) << BigInt(offset)) & mask), width);
  };
}

function extractField(signed: boolean): Definition {
  const keep = signed ? BigInt.asIntN : BigInt.asUintN;
  return componentwise(Accuracy.Exact, ({ result: { width } }) => (base, offset, count) => {
    if (Number(offset) + Number(count) > width) return undefined;
    return wrap(keep(Number(count), BigInt(base) >> BigInt(offset)), width);
  });
}

function countBits(bits: number): number {
  let count = 0;
  for (let rest = bits | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}

function reverseBits(bits: number): number {
  let reversed = 0;
  for (let i = 0; i < 32; i++) reversed = (reversed << 1) | ((bits >>> i) & 1);
  return reversed >>> 0;
}

const low = (bits: bigint): number => Number(BigInt.asUintN(32, bits));
const high = (bits: bigint): number => low(bits >> 32n);
const highestBit = (bits: number): number => 31 - Math.clz32(bits);
const highestWideBit = (bits: bigint): number => (high(bits) ? 32 + highestBit(high(bits)) : highestBit(low(bits)));
const min = (a: Lane, b: Lane): Lane => (b < a ? b : a);
const max = (a: Lane, b: Lane): Lane => (a < b ? b : a);
const clamp = (x: Lane, least: Lane, most: Lane) => (least > most ? undefined : min(max(x, least), most));

/** The low and high halves of a result of twice the width. */
function extended(signed: boolean, compute: (a: bigint, b: bigint) => bigint, highMask = -1n): Definition {
  return pairwise(({ result: { width } }) => {
    const full = (a: Lane, b: Lane): bigint => compute(integerOf(a, width, signed), integerOf(b, width, signed));
    return [(a, b) => wrap(full(a, b), width), (a, b) => wrap((full(a, b) >> BigInt(width)) & highMask, width)];
  });
}

export function saturate(value: bigint, width: number, signed: boolean): Lane {
  const least = signed ? -1n << BigInt(width - 1) : 0n;
  return wrap(BigInt(min(max(value, least), least + (1n << BigInt(width)) - 1n)), width);
}

/** The components of a vector, or the four bytes of a packed scalar. */
function factors(value: Value, shape: Shape, signed: boolean): bigint[] | undefined {
  const lanes = definedLanes(value);
  if (!lanes || shape.lanes > 1) return lanes?.map((lane) => integerOf(lane, shape.width, signed));
  return [0, 8, 16, 24].map((at) => integerOf((Number(lanes[0]) >>> at) & 255, 8, signed));
}

function dotProduct(leftSigned: boolean, rightSigned: boolean): Definition {
  return define(Accuracy.Exact, ({ operands, result: { width } }) => (values) => {
    const left = factors(values[0], operands[0], leftSigned);
    const right = factors(values[1], operands[1], rightSigned);
    if (!left || !right) return undefined;
    const sum = left.reduce((total, factor, i) => total + factor * right[i], 0n);
    if (operands.length < 3) return wrap(sum, width);
    // Only the last addition saturates: an overflow before it is undefined.
    const accumulator = laneOf(values[2], 0);
    if (accumulator === undefined || integerOf(wrap(sum, width), width, leftSigned) !== sum) return undefined;
    return saturate(sum + integerOf(accumulator, width, leftSigned), width, leftSigned);
  });
}

function logical(kernel: Kernel<number>): Definition {
  return componentwise(Accuracy.Exact, () => kernel as Kernel);
}

/** One decisive operand settles the result, whatever the other is. */
function junction(decisive: number): Definition {
  const join = (a: Value, b: Value): Value => (a === decisive || b === decisive ? decisive : a === b ? a : undefined);
  return define(Accuracy.Exact, ({ result: { lanes } }) => {
    if (lanes === 1) return (values) => join(values[0], values[1]);
    return ([a, b]) => Array.from({ length: lanes }, (_, i) => join(laneOf(a, i), laneOf(b, i)));
  });
}

function reduction(decisive: number): Definition {
  return define(Accuracy.Exact, () => (values) => {
    const lanes = definedLanes(values[0]);
    return lanes && (lanes.includes(decisive) ? decisive : 1 - decisive);
  });
}

// biome-ignore format: a table, one operation to a line
export const integerOperations = (): Definitions => ({
  [Op.SNegate]: either(UNSIGNED, (a) => -a),
  [Op.Not]: either(UNSIGNED, (a) => ~a),
  [Op.IAdd]: integer(UNSIGNED, (a, b) => a + b, (a, b) => a + b),
  [Op.ISub]: integer(UNSIGNED, (a, b) => a - b, (a, b) => a - b),
  [Op.IMul]: integer(UNSIGNED, Math.imul, (a, b) => a * b),
  [Op.UDiv]: division(UNSIGNED, (a, b) => a / b, (a, b) => a / b),
  [Op.SDiv]: division(SIGNED, (a, b) => a / b, (a, b) => a / b),
  [Op.UMod]: division(UNSIGNED, (a, b) => a % b, (a, b) => a % b),
  [Op.SRem]: division(SIGNED, (a, b) => a % b, (a, b) => a % b),
  [Op.SMod]: division(SIGNED, (a, b) => ((a % b) + b) % b, (a, b) => ((a % b) + b) % b),
  [Op.BitwiseAnd]: integer(UNSIGNED, (a, b) => a & b, (a, b) => a & b),
  [Op.BitwiseOr]: integer(UNSIGNED, (a, b) => a | b, (a, b) => a | b),
  [Op.BitwiseXor]: integer(UNSIGNED, (a, b) => a ^ b, (a, b) => a ^ b),
  [Op.ShiftLeftLogical]: shift(UNSIGNED, (a, by) => a << by, (a, by) => a << by),
  [Op.ShiftRightLogical]: shift(UNSIGNED, (a, by) => a >>> by, (a, by) => a >> by),
  [Op.ShiftRightArithmetic]: shift(SIGNED, (a, by) => a >> by, (a, by) => a >> by),
  [Op.BitFieldInsert]: componentwise(Accuracy.Exact, ({ result }) => insertField(result.width)),
  [Op.BitFieldSExtract]: extractField(SIGNED),
  [Op.BitFieldUExtract]: extractField(UNSIGNED),
  [Op.BitCount]: integer(UNSIGNED, countBits, (a) => countBits(low(a)) + countBits(high(a))),
  [Op.BitReverse]: integer(
    UNSIGNED,
    (a, _b, _c, width) => reverseBits(a) >>> (32 - width),
    (a) => (BigInt(reverseBits(low(a))) << 32n) | BigInt(reverseBits(high(a))),
  ),
  [Op.IAddCarry]: extended(UNSIGNED, (a, b) => a + b),
  [Op.ISubBorrow]: extended(UNSIGNED, (a, b) => a - b, 1n),
  [Op.UMulExtended]: extended(UNSIGNED, (a, b) => a * b),
  [Op.SMulExtended]: extended(SIGNED, (a, b) => a * b),
  [Op.SDot]: dotProduct(SIGNED, SIGNED),
  [Op.UDot]: dotProduct(UNSIGNED, UNSIGNED),
  [Op.SUDot]: dotProduct(SIGNED, UNSIGNED),
  [Op.SDotAccSat]: dotProduct(SIGNED, SIGNED),
  [Op.UDotAccSat]: dotProduct(UNSIGNED, UNSIGNED),
  [Op.SUDotAccSat]: dotProduct(SIGNED, UNSIGNED),
  [Op.UConvert]: either(UNSIGNED, (a) => a),
  [Op.SConvert]: either(SIGNED, (a) => a),
  [Op.IEqual]: comparison(UNSIGNED, (a, b) => a === b),
  [Op.INotEqual]: comparison(UNSIGNED, (a, b) => a !== b),
  [Op.ULessThan]: comparison(UNSIGNED, (a, b) => a < b),
  [Op.SLessThan]: comparison(SIGNED, (a, b) => a < b),
  [Op.ULessThanEqual]: comparison(UNSIGNED, (a, b) => a <= b),
  [Op.SLessThanEqual]: comparison(SIGNED, (a, b) => a <= b),
  [Op.UGreaterThan]: comparison(UNSIGNED, (a, b) => a > b),
  [Op.SGreaterThan]: comparison(SIGNED, (a, b) => a > b),
  [Op.UGreaterThanEqual]: comparison(UNSIGNED, (a, b) => a >= b),
  [Op.SGreaterThanEqual]: comparison(SIGNED, (a, b) => a >= b),
  [Op.LogicalNot]: logical((a) => a ^ 1),
  [Op.LogicalAnd]: junction(0),
  [Op.LogicalOr]: junction(1),
  [Op.LogicalEqual]: logical((a, b) => a ^ b ^ 1),
  [Op.LogicalNotEqual]: logical((a, b) => a ^ b),
  [Op.Any]: reduction(1),
  [Op.All]: reduction(0),
});

// biome-ignore format: a table, one operation to a line
export const glslIntegerOperations = (): Definitions => ({
  [Glsl.SAbs]: either(SIGNED, (a) => (a < 0 ? -a : a)),
  [Glsl.SSign]: either(SIGNED, (a) => Math.sign(Number(a))),
  [Glsl.UMin]: either(UNSIGNED, min),
  [Glsl.SMin]: either(SIGNED, min),
  [Glsl.UMax]: either(UNSIGNED, max),
  [Glsl.SMax]: either(SIGNED, max),
  [Glsl.UClamp]: either(UNSIGNED, clamp),
  [Glsl.SClamp]: either(SIGNED, clamp),
  [Glsl.FindILsb]: integer(UNSIGNED, (a) => highestBit(a & -a), (a) => highestWideBit(a & -a)),
  [Glsl.FindUMsb]: integer(UNSIGNED, highestBit, highestWideBit),
  [Glsl.FindSMsb]: integer(SIGNED, (a) => highestBit(a < 0 ? ~a : a), (a) => highestWideBit(a < 0n ? ~a : a)),
});
