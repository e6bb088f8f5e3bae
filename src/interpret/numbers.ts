import { floatFormat } from "../eval/float-formats.js";
import { integerOf, type Lane, type Value, wrap } from "../eval/value.js";
import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import { OpTypeMatrix } from "../spirv/operand-names.js";
import { formOf, type Scalar, scalar } from "./layout.js";

/** A scalar as people and JSON write it. What JSON has no number for is a string: "NaN", "-0", a long integer. */
export type Literal = number | boolean | string;

export function laneFromNumber(value: number, { form, width }: Scalar): Lane {
  if (form === "float") return floatFormat(width).encode(value);
  if (form === "bool") return value ? 1 : 0;
  const whole = Number.isFinite(value) ? Math.trunc(value) : 0;
  return width > 32 ? wrap(BigInt(whole), width) : (whole << (32 - width)) >>> (32 - width);
}

export function laneFromLiteral(literal: Literal, type: Scalar): Lane {
  const isLong = typeof literal === "string" && type.form !== "float" && /^-?\d+$/.test(literal);
  return isLong && type.form !== "bool" ? wrap(BigInt(literal), type.width) : laneFromNumber(Number(literal), type);
}

export function numberOf(lane: Lane, { form, width }: Scalar): number {
  if (form === "float") return floatFormat(width).decode(lane);
  if (form !== "int") return Number(lane);
  return width > 32 ? Number(integerOf(lane, width, true)) : ((lane as number) << (32 - width)) >> (32 - width);
}

export function literalOf(lane: Lane, type: Scalar): Literal {
  if (type.form === "bool") return lane !== 0;
  const value = numberOf(lane, type);
  if (type.form !== "float")
    return Number.isSafeInteger(value) ? value : String(integerOf(lane, 64, type.form === "int"));
  if (!Number.isFinite(value) || Object.is(value, -0)) return value === 0 ? "-0" : String(value);
  // The fewest digits that give the same bits back.
  for (let digits = 1; digits < 17; digits++) {
    const short = Number(value.toPrecision(digits));
    if (laneFromNumber(short, type) === lane) return short;
  }
  return value;
}

/** The components of a scalar, vector or matrix type. */
export function scalarOfType(ir: ReadonlyIr, type: Inst): Scalar {
  const component = ir.types.scalarOf(ir.op(type) === Op.TypeMatrix ? ir.operand(type, OpTypeMatrix.ColumnType) : type);
  return scalar(formOf(ir, component), ir.types.width(component));
}

/** Changes each defined component of a scalar, vector or matrix. */
export function mapLanes(value: Value, change: (lane: Lane) => Lane | undefined): Value {
  if (typeof value === "object") return value.map((part) => mapLanes(part, change));
  return value === undefined ? undefined : change(value);
}
