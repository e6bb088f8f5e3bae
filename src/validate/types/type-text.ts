import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Op, OperandKind } from "../../spirv/enums.js";
import { enumerantName, opName } from "../../spirv/grammar.js";
import { OpTypeArray, OpTypeFloat, OpTypeInt, OpTypePointer, Repeated } from "../../spirv/operand-names.js";
import type { Validation } from "../context.js";

const SPELLED_LEVELS = 3;

/** How messages mention a type: `vec4<float32> (%7)`. */
export function typeText(v: Validation, type: Inst): string {
  return type ? `${spell(v.ir, type, SPELLED_LEVELS)} (${v.name(type)})` : "no type";
}

function spell(ir: ReadonlyIr, type: Inst, levels: number): string {
  const inner = (index: number): string => (levels > 1 ? spell(ir, ir.operand(type, index), levels - 1) : "...");
  switch (ir.op(type)) {
    case Op.TypeInt:
      return `${ir.literal(type, OpTypeInt.Signedness) === 0 ? "uint" : "int"}${ir.literal(type, OpTypeInt.Width)}`;
    case Op.TypeFloat:
      return ir.operandCount(type) === 1
        ? `float${ir.literal(type, OpTypeFloat.Width)}`
        : enumerantName(OperandKind.FPEncoding, ir.literal(type, OpTypeFloat.FloatingPointEncoding));
    case Op.TypeVector:
      return `vec${ir.literal(type, Repeated.Count)}<${inner(Repeated.Element)}>`;
    case Op.TypeMatrix:
      return `mat${ir.literal(type, Repeated.Count)}<${inner(Repeated.Element)}>`;
    case Op.TypeArray:
      return `${inner(Repeated.Element)}[${ir.constants.index(ir.operand(type, OpTypeArray.Length)) ?? "?"}]`;
    case Op.TypeRuntimeArray:
      return `${inner(Repeated.Element)}[]`;
    case Op.TypePointer:
      return `${enumerantName(OperandKind.StorageClass, ir.literal(type, OpTypePointer.StorageClass))} pointer to ${inner(OpTypePointer.Type)}`;
    default:
      return opName(ir.op(type))
        .replace(/^Op(Type)?/, "")
        .replace(/([a-z])([A-Z])/g, "$1 $2")
        .replace(/\b[A-Z][a-z]/g, (start) => start.toLowerCase());
  }
}
