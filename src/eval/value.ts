import { type Inst, NONE } from "../ir/handles.js";
import type { Ir, ReadonlyIr } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import { MAX_CONSTITUENTS } from "../spirv/limits.js";
import { OpConstant, OpConstantCompositeReplicateEXT, Repeated } from "../spirv/operand-names.js";

/** The bits of a scalar, zero-extended: a `bigint` for 64-bit types, else a `number`. A Boolean is 0 or 1. */
export type Lane = number | bigint;

/**
 * A scalar, or the parts of a composite; a matrix is its columns. Values are never edited, so they share parts.
 * `undefined` stands, at any level, for what SPIR-V leaves undefined, and spreads to whatever is computed from it.
 */
export type Value = Lane | undefined | readonly Value[];

/** One part of a composite. A scalar stands for itself in every part, which is how scalars meet vectors. */
export function partOf(value: Value, index: number): Value {
  return typeof value === "object" ? value[index] : value;
}

export function laneOf(value: Value, index: number): Lane | undefined {
  return (typeof value === "object" ? value[index] : value) as Lane | undefined;
}

export function isDefined(value: Value): boolean {
  return typeof value === "object" ? value.every(isDefined) : value !== undefined;
}

/** Whether two values of one type have the same bits, and are undefined in the same places. */
export function isSameValue(a: Value, b: Value): boolean {
  return typeof a === "object" && typeof b === "object" ? a.every((part, i) => isSameValue(part, b[i])) : a === b;
}

/** Wraps an integer to a width, in that width's representation. */
export function wrap(integer: bigint, width: number): Lane {
  return width > 32 ? BigInt.asUintN(width, integer) : Number(BigInt.asUintN(width, integer));
}

/** The integer that some bits stand for. */
export function integerOf(bits: Lane, width: number, signed: boolean): bigint {
  return signed ? BigInt.asIntN(width, BigInt(bits)) : BigInt(bits);
}

/** A value of more parts, at all levels together, is never spelled out: a few words can declare billions. */
export const MAX_VALUE_PARTS = 1 << 20;
/** Nor is a deeper one, which bounds the recursion over values. */
const MAX_DEPTH = 256;

/** Whether the values of a type are small and shallow enough to spell out. A length that is not known counts as 0. */
export function isModestType(ir: ReadonlyIr, type: Inst): boolean {
  const { types } = ir;
  if (types.partCount(types.partType(type, 0)) === 0 && ir.op(type) !== Op.TypeStruct)
    return types.partCount(type) <= MAX_VALUE_PARTS;
  let total = 0;
  // How often each type occurs at one level.
  let level = new Map([[type, 1]]);
  for (let depth = 0; level.size > 0; depth++) {
    const next = new Map<Inst, number>();
    for (const [whole, times] of level) {
      const count = types.partCount(whole);
      total += times * count;
      const parts =
        ir.op(whole) === Op.TypeStruct ? ir.operands(whole) : count > 0 ? [ir.operand(whole, Repeated.Element)] : [];
      for (const part of parts) next.set(part, (next.get(part) ?? 0) + (times * count) / parts.length);
    }
    if (total > MAX_VALUE_PARTS || depth > MAX_DEPTH) return false;
    level = next;
  }
  return true;
}

/** The value of a constant. Whatever is undefined or not known now, a specialization constant say, is `undefined`. */
export function constantValue(ir: ReadonlyIr, constant: Inst): Value {
  return ir.op(constant) === Op.Constant || isModestType(ir, ir.typeOf(constant)) ? spellOut(ir, constant) : undefined;
}

function spellOut(ir: ReadonlyIr, constant: Inst): Value {
  switch (ir.op(constant)) {
    case Op.ConstantTrue:
      return 1;
    case Op.ConstantFalse:
      return 0;
    case Op.Constant:
      return literalLane(ir, constant);
    case Op.ConstantNull:
      return zeroValue(ir, ir.typeOf(constant));
    case Op.ConstantComposite:
      return ir.operands(constant).map((part) => spellOut(ir, part));
    case Op.ConstantCompositeReplicateEXT: {
      const count = ir.types.partCount(ir.typeOf(constant));
      return count > 0
        ? new Array<Value>(count).fill(spellOut(ir, ir.operand(constant, OpConstantCompositeReplicateEXT.Value)))
        : undefined;
    }
    default:
      return undefined;
  }
}

/** The bits that an OpConstant holds, or the default of an OpSpecConstant. */
export function literalLane(ir: ReadonlyIr, constant: Inst): Lane | undefined {
  const width = ir.types.width(ir.typeOf(constant));
  const low = ir.literal(constant, OpConstant.Value);
  if (width <= 32) return width === 32 ? low : low & ((1 << width) - 1);
  return width === 64 ? (BigInt(ir.literal(constant, OpConstant.Value + 1)) << 32n) | BigInt(low) : undefined;
}

/** All zeros; `undefined` for the parts that are not numbers or Booleans, or whose length is not known. */
function zeroValue(ir: ReadonlyIr, type: Inst): Value {
  const { types } = ir;
  if (types.isScalar(type)) return types.width(type) > 32 ? 0n : 0;
  const count = types.partCount(type);
  if (ir.op(type) === Op.TypeStruct) return ir.operands(type).map((member) => zeroValue(ir, member));
  return count > 0 ? new Array<Value>(count).fill(zeroValue(ir, types.partType(type, 0))) : undefined;
}

/** The constant that has a value, added to the module if need be; NONE, with nothing added, if any of it is undefined. */
export function constantOf(ir: Ir, type: Inst, value: Value): Inst {
  return isDefined(value) && fitsInstructions(value) ? internValue(ir, type, value) : NONE;
}

function fitsInstructions(value: Value): boolean {
  return typeof value !== "object" || (value.length <= MAX_CONSTITUENTS && value.every(fitsInstructions));
}

function internValue(ir: Ir, type: Inst, value: Value): Inst {
  const { constants, types } = ir;
  if (typeof value === "object") {
    const parts = value.map((part, index) => internValue(ir, types.partType(type, index), part));
    return constants.composite(type, parts);
  }
  if (typeof value === "number" && types.width(type) === 32) return ir.intern(Op.Constant, type, [value | 0]);
  return constants.scalar(type, BigInt(value ?? 0));
}
