import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { FPEncoding, Op } from "../../spirv/enums.js";
import { OpTypeFloat, OpTypeInt, OpTypeVectorIdEXT, Repeated } from "../../spirv/operand-names.js";

/** A numeric or Boolean type is one component bit and one arrangement bit. A mask of several stands for a choice. */
export enum Shape {
  Bool = 1,
  Unsigned = 2,
  Signed = 4,
  /** IEEE 754. */
  Float = 8,
  BFloat16 = 16,
  Float8 = 32,
  /** The floats of SPV_EXT_ocp_microscaling_types. */
  Microscaled = 1024,
  Int = Unsigned | Signed,
  AnyFloat = Float | BFloat16 | Float8 | Microscaled,
  Number = Int | AnyFloat,
  Components = Number | Bool,

  Scalar = 64,
  Vector = 128,
  Matrix = 256,
  Cooperative = 512,
  ScalarOrVector = Scalar | Vector,
  Arrangements = Scalar | Vector | Matrix | Cooperative,
}

/** 0 for any other type. */
export function shapeOf(ir: ReadonlyIr, type: Inst): number {
  switch (ir.op(type)) {
    case Op.TypeVector:
    case Op.TypeVectorIdEXT:
      return Shape.Vector | componentBit(ir, ir.operand(type, Repeated.Element));
    case Op.TypeMatrix:
      return Shape.Matrix | componentBit(ir, componentOf(ir, type));
    case Op.TypeCooperativeMatrixKHR:
    case Op.TypeCooperativeMatrixNV:
      return Shape.Cooperative | componentBit(ir, ir.operand(type, Repeated.Element));
    default: {
      const bit = componentBit(ir, type);
      return bit && Shape.Scalar | bit;
    }
  }
}

function componentBit(ir: ReadonlyIr, type: Inst): number {
  switch (ir.op(type)) {
    case Op.TypeBool:
      return Shape.Bool;
    case Op.TypeInt:
      return ir.literal(type, OpTypeInt.Signedness) === 0 ? Shape.Unsigned : Shape.Signed;
    case Op.TypeFloat:
      if (ir.operandCount(type) === 1) return Shape.Float;
      return encodingBit(ir.literal(type, OpTypeFloat.FloatingPointEncoding));
    default:
      return 0;
  }
}

function encodingBit(encoding: FPEncoding): Shape {
  if (encoding === FPEncoding.BFloat16KHR) return Shape.BFloat16;
  return encoding === FPEncoding.Float8E4M3EXT || encoding === FPEncoding.Float8E5M2EXT
    ? Shape.Float8
    : Shape.Microscaled;
}

export function hasShape(ir: ReadonlyIr, type: Inst, mask: number): boolean {
  const shared = shapeOf(ir, type) & mask;
  return (shared & Shape.Components) !== 0 && (shared & Shape.Arrangements) !== 0;
}

/** The scalar type within a vector or matrix of any kind; any other type itself. */
export function componentOf(ir: ReadonlyIr, type: Inst): Inst {
  switch (ir.op(type)) {
    case Op.TypeMatrix:
      return ir.types.scalarOf(ir.operand(type, Repeated.Element));
    case Op.TypeVector:
    case Op.TypeVectorIdEXT:
    case Op.TypeCooperativeMatrixKHR:
    case Op.TypeCooperativeMatrixNV:
      return ir.operand(type, Repeated.Element);
    default:
      return type;
  }
}

export function componentWidth(ir: ReadonlyIr, type: Inst): number {
  return ir.types.width(componentOf(ir, type));
}

/** The components of a vector, or 1 for any other type; undefined if a specialization constant decides. */
export function laneCount(ir: ReadonlyIr, type: Inst): number | undefined {
  return ir.op(type) === Op.TypeVectorIdEXT
    ? ir.constants.index(ir.operand(type, OpTypeVectorIdEXT.ComponentCount))
    : ir.types.lanes(type);
}

/** Whether two counts may be equal once the module is specialized. */
export function mayEqual(a: number | undefined, b: number | undefined): boolean {
  return a === b || a === undefined || b === undefined;
}

export function isCooperativeMatrix(ir: ReadonlyIr, type: Inst): boolean {
  return ir.op(type) === Op.TypeCooperativeMatrixKHR || ir.op(type) === Op.TypeCooperativeMatrixNV;
}

/** Whether two types have the same arrangement of components. A specialized vector length matches only another. */
export function haveSameDimensions(ir: ReadonlyIr, a: Inst, b: Inst): boolean {
  if (!isCooperativeMatrix(ir, a) && !isCooperativeMatrix(ir, b)) return laneCount(ir, a) === laneCount(ir, b);
  if (ir.op(a) !== ir.op(b)) return false;
  for (let i = ir.operandCount(a) - 1; i > 0; i--) {
    if (!mayEqual(ir.constants.index(ir.operand(a, i)), ir.constants.index(ir.operand(b, i)))) return false;
  }
  return true;
}
