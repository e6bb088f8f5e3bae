import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isRemovable } from "../../legality/effects.js";
import { Op } from "../../spirv/enums.js";
import { OpExtInst } from "../../spirv/operand-names.js";
import { replaceValue } from "../rewrite/values.js";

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
