import { floatFormat } from "../../../eval/float-formats.js";
import { constantValue, type Lane, literalLane, type Value, wrap } from "../../../eval/value.js";
import type { Inst } from "../../../ir/handles.js";
import type { Ir } from "../../../ir/ir.js";
import { Op } from "../../../spirv/enums.js";
import { OpConstantComposite, OpTypeInt } from "../../../spirv/operand-names.js";

/** The bits that every component of a scalar or vector constant has, if they are the same. */
export function splatLane(ir: Ir, constant: Inst): Lane | undefined {
  const { types } = ir;
  const op = ir.op(constant);
  if (op === Op.Constant) return literalLane(ir, constant);
  const scalar = types.scalarOf(ir.typeOf(constant));
  if (!types.isScalar(scalar)) return undefined;
  if (op === Op.ConstantNull) return types.width(scalar) > 32 ? 0n : 0;
  if (op !== Op.ConstantComposite && op !== Op.ConstantCompositeReplicateEXT) {
    return constantValue(ir, constant) as Lane | undefined;
  }
  const lane = splatLane(ir, ir.operand(constant, OpConstantComposite.Constituents));
  for (let i = 1; i < ir.operandCount(constant); i++) {
    const part = ir.operand(constant, i);
    if (part !== ir.operand(constant, OpConstantComposite.Constituents) && splatLane(ir, part) !== lane)
      return undefined;
  }
  return lane;
}

/** The number that a scalar or splat constant stands for, with integers read as signed; NaN for any other constant. */
export function numberOf(ir: Ir, constant: Inst): number {
  const lane = splatLane(ir, constant);
  if (lane === undefined) return NaN;
  const scalar = ir.types.scalarOf(ir.typeOf(constant));
  if (ir.types.isBool(scalar)) return Number(lane);
  const width = ir.literal(scalar, OpTypeInt.Width);
  if (ir.types.isFloat(scalar)) return width < 16 ? NaN : floatFormat(width).decode(lane);
  return typeof lane === "bigint" ? Number(BigInt.asIntN(width, lane)) : (lane << (32 - width)) >> (32 - width);
}

/** A small whole number as a value of a Boolean or numeric scalar or vector type. */
export function splat(ir: Ir, type: Inst, value: number): Value {
  const { types } = ir;
  const width = types.width(type);
  const lane = types.isFloat(types.scalarOf(type)) ? floatFormat(width).encode(value) : wrap(BigInt(value), width || 1);
  return types.isVector(type) ? new Array<Value>(types.lanes(type)).fill(lane) : lane;
}
