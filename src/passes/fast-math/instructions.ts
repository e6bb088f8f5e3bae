import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isRemovable } from "../../legality/effects.js";
import { type Glsl, Op } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import { OpExtInst } from "../../spirv/operand-names.js";
import { replaceValue } from "../rewrite/values.js";

/** Which GLSL.std.450 instruction this is, if any. */
export function glslOf(ir: Ir, inst: Inst): Glsl | undefined {
  const isGlsl = ir.op(inst) === Op.ExtInst && ir.syntax.extSetOf(inst) === ExtSet.Glsl;
  return isGlsl ? ir.literal(inst, OpExtInst.Instruction) : undefined;
}

/** The operands of an operation, less the set and number of an extended one. */
export function argumentsOf(ir: Ir, inst: Inst): Inst[] {
  return ir.operands(inst, ir.op(inst) === Op.ExtInst ? OpExtInst.Operand1 : 0);
}

/** Replaces an instruction, and erases what only it used: later choices depend on how many users a value has. */
export function replaceAndPrune(ir: Ir, inst: Inst, value: Inst): void {
  const released: Inst[] = [];
  const release = (user: Inst): void => ir.forEachOperand(user, (def) => released.push(def));
  release(inst);
  replaceValue(ir, inst, value);
  for (const def of released) {
    if (!ir.blockOf(def) || ir.hasUses(def) || !isRemovable(ir, def)) continue;
    release(def);
    ir.erase(def);
  }
}
