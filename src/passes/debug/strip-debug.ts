import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { forEachInModule } from "../../ir/traversal.js";
import { Op } from "../../spirv/enums.js";
import { modulePass } from "../pass.js";
import { isDebugInst, isDebugSet } from "./debug-insts.js";
import { lowerDebugInfo } from "./lower.js";

export const stripDebug = modulePass(
  {
    name: "strip-debug",
    summary: "Removes names, source text, line information and the debug-information instruction sets.",
  },
  (ir) => {
    lowerDebugInfo(ir);
    const doomed: Inst[] = [];
    forEachInModule(ir, (inst) => {
      if (isDebugOnly(ir, inst)) doomed.push(inst);
    });
    eraseDebugInsts(ir, doomed);
    for (const inst of [...ir.children(Section.Sources), ...ir.children(Section.Imports)]) {
      if ((ir.op(inst) === Op.String || isDebugSet(ir.syntax.importOf(inst)?.set)) && !ir.hasUses(inst)) ir.erase(inst);
    }
  },
);

function isDebugOnly(ir: Ir, inst: Inst): boolean {
  const [op, parent] = [ir.op(inst), ir.parent(inst)];
  if (parent === Section.Sources) return op !== Op.String;
  if (parent === Section.Names || parent === Section.Processed) return true;
  return op === Op.Line || op === Op.NoLine || isDebugInst(ir, inst);
}

/** Erases instructions, and the constants that only they used. One that other instructions still need stays. */
export function eraseDebugInsts(ir: Ir, insts: readonly Inst[]): void {
  const doomed = new Set(insts);
  const needed = insts.filter((inst) => ir.uses.users(inst).some((user) => !doomed.has(user)));
  for (const inst of needed) {
    if (doomed.delete(inst)) ir.forEachOperand(inst, (def) => needed.push(def));
  }
  for (const inst of doomed) {
    const operands = ir.operands(inst).filter((_, index) => ir.isIdOperand(inst, index));
    const isName = ir.parent(inst) === Section.Names;
    ir.erase(inst);
    for (const def of isName ? [] : operands) {
      const isConstant = ir.op(def) === Op.Undef ? ir.isGlobal(def) : ir.constants.isKnown(def);
      if (isConstant && !ir.hasUses(def) && !ir.decorations.any(def)) doomed.add(def);
    }
  }
}
