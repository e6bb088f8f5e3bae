import { type Inst, NONE } from "../../ir/handles.js";
import { opName } from "../../spirv/grammar.js";
import type { FaultDetails, InstructionRule, Validation } from "../context.js";
import { optionalId } from "../environment/run.js";
import { typeText } from "../types/type-text.js";
import { Operation, type Signature } from "./signatures.js";
import { brokenRule, RESULT, type TypeRule } from "./type-rules.js";

/** Checks a signature outside an `OperationTable`. An operand that is optional and absent passes. */
export function signature(...rules: Signature): InstructionRule {
  return (v, inst) => {
    for (let i = 0; i < rules.length; i++) {
      const rule = rules[i];
      if (!rule) continue;
      if (i > 0) expectOperand(v, inst, i - 1, rule);
      else if (!expectResult(v, inst, rule)) return;
    }
  };
}

export function expectResult(v: Validation, inst: Inst, rule: TypeRule, details?: FaultDetails): boolean {
  const operation = new Operation(v, inst);
  const broken = brokenRule(rule, v.ir.typeOf(inst), operation, inst);
  return !broken || operation.reject("result/type", RESULT, broken.text, details);
}

/** Checks an operand, unless it is optional and absent. */
export function expectOperand(
  v: Validation,
  inst: Inst,
  index: number,
  rule: TypeRule,
  details?: FaultDetails,
): boolean {
  const value = optionalId(v.ir, inst, index);
  if (!value) return true;
  const operation = new Operation(v, inst);
  const broken = brokenRule(rule, v.ir.typeOf(value), operation, value);
  return !broken || operation.reject("operand/type", index, broken.text, details);
}

/** Checks an id that the grammar has no name for, such as the parameter of a mask. */
export function expectValue(v: Validation, inst: Inst, value: Inst, role: string, rule: TypeRule): boolean {
  const type = v.ir.typeOf(value);
  const broken = brokenRule(rule, type, new Operation(v, inst), value);
  if (!broken) return true;
  const subject = `${opName(v.ir.op(inst))}: ${role} (${v.name(value)})`;
  v.fault(inst, "operand/type", `${subject} must be ${broken.text}, but its type is ${typeText(v, type)}`);
  return false;
}

/** Whether a type keeps a rule that looks at no instruction. */
export function fits(v: Validation, type: Inst, rule: TypeRule): boolean {
  return !brokenRule(rule, type, new Operation(v, NONE));
}
