import { type Inst, Role, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowSet } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import { OpExtInst } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { removeExtensions } from "./extensions.js";

const EXTENSION = "SPV_KHR_relaxed_extended_instruction";

export const fixExtInstOpcodes = modulePass(
  {
    name: "fix-opextinst-opcodes",
    summary: "Uses OpExtInstWithForwardRefsKHR for exactly those non-semantic instructions that refer forward.",
  },
  (ir) => {
    const seen = borrowSet();
    for (const inst of ir.children(Section.Globals)) {
      const op = ir.op(inst);
      const isExtended = op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR;
      if (isExtended && ir.syntax.importOf(ir.operand(inst, OpExtInst.Set))?.isNonSemantic) {
        const refersForward = ir
          .operands(inst, OpExtInst.Operand1)
          .some((def) => ir.parent(def) === Section.Globals && !seen.has(def));
        const wanted = refersForward ? Op.ExtInstWithForwardRefsKHR : Op.ExtInst;
        if (op !== wanted) changeOpcode(ir, inst, wanted);
      }
      seen.add(inst);
    }
    const isNeeded = ir
      .children(Section.Imports)
      .some((set) => ir.uses.users(set).some((user) => ir.op(user) === Op.ExtInstWithForwardRefsKHR));
    if (isNeeded) ir.features.requireExtension(EXTENSION);
    else removeExtensions(ir, [EXTENSION]);
  },
);

function changeOpcode(ir: Ir, inst: Inst, op: Op): void {
  const operands = ir.operands(inst);
  const mentions = [...operands.keys()].filter((index) => ir.operandRole(inst, index) === Role.DebugUse);
  ir.rewrite(inst, op, operands);
  for (const index of mentions) ir.setOperandRole(inst, index, Role.DebugUse);
}
