import { integerOf, laneOf, type Value } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op } from "../../spirv/enums.js";

/** Whether a value would leave an array or vector no length, or no stride. Only while its constant is open is that valid. */
export function emptiesType(ir: Ir, constant: Inst, value: Value): boolean {
  if (!ir.uses.users(constant).some((user) => takesExtent(ir, user))) return false;
  const [type, bits] = [ir.typeOf(constant), laneOf(value, 0)];
  return bits === undefined || integerOf(bits, ir.types.width(type), ir.types.isSigned(type)) <= 0n;
}

function takesExtent(ir: Ir, user: Inst): boolean {
  const op = ir.op(user);
  if (op === Op.DecorateId) return ir.decorations.kindOf(user) === Decoration.ArrayStrideIdEXT;
  return op === Op.TypeArray || op === Op.TypeVectorIdEXT;
}
