import { integerOf, laneOf, type Value } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";

/** Whether a value would leave an array or vector no elements. Only while its constant is open is that valid. */
export function emptiesType(ir: Ir, constant: Inst, value: Value): boolean {
  const isLength = ir
    .users(constant)
    .some((user) => ir.op(user) === Op.TypeArray || ir.op(user) === Op.TypeVectorIdEXT);
  if (!isLength) return false;
  const [type, bits] = [ir.typeOf(constant), laneOf(value, 0)];
  return bits === undefined || integerOf(bits, ir.types.width(type), ir.types.isSigned(type)) <= 0n;
}
