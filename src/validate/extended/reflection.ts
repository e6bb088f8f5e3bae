import type { Inst } from "../../ir/handles.js";
import { ClspvReflection, Op } from "../../spirv/enums.js";
import type { Operation } from "../operations/signatures.js";
import { isUint32Constant } from "./debug-operands.js";

const STRING_OPERANDS = ["Name", "Attributes", "Type Name", "Data", "FormatString"];

/** NonSemantic.ClspvReflection. Whatever is not a string, a function or another of its instructions is a number. */
export function checkReflection(operation: Operation): void {
  const operands = operation.entry?.operands ?? [];
  for (let i = 0; i < operation.operandCount && operands.length > 0; i++) {
    const expected = unmetExpectation(operation, operands[Math.min(i, operands.length - 1)].name, operation.operand(i));
    if (expected) operation.fault("extended/operand", `${operation.operandText(i)} must be ${expected}`);
  }
}

function unmetExpectation({ ir, inst }: Operation, role: string, def: Inst): string | undefined {
  const unless = (isMet: boolean, text: string): string | undefined => (isMet ? undefined : text);
  const sibling = (kind: ClspvReflection): string | undefined =>
    unless(
      ir.op(def) === Op.ExtInst && ir.operand(def, 0) === ir.operand(inst, 0) && ir.literal(def, 1) === kind,
      `a ${ClspvReflection[kind]} instruction of the same import`,
    );
  if (role === "Kernel" && ir.literal(inst, 1) === ClspvReflection.Kernel)
    return unless(ir.op(def) === Op.Function, "a function");
  if (role === "Kernel" || role === "Decl") return sibling(ClspvReflection.Kernel);
  if (role === "ArgInfo") return sibling(ClspvReflection.ArgumentInfo);
  if (role === "Variable") return undefined;
  if (STRING_OPERANDS.includes(role)) return unless(ir.op(def) === Op.String, "an OpString");
  return unless(isUint32Constant(ir, def), "a 32-bit unsigned OpConstant");
}
