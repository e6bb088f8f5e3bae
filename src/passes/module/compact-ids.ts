import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { forEachInModule } from "../../ir/traversal.js";
import { hasResult } from "../../spirv/opcodes.js";
import { wholeModulePass } from "../rewrite/whole-module.js";

export const compactIds = wholeModulePass(
  {
    name: "compact-ids",
    summary: "Renumbers the results from 1, without gaps, in the order of their definitions.",
  },
  (ir) => {
    // The encoder numbers whatever has no id, so debug instructions that it has yet to see leave no gaps either.
    if (!isCompact(ir)) assignIds(ir, () => 0, 1);
  },
);

/** Gives every instruction, lifted ones included, the id that `idOf` chooses: below `bound`, or 0 for any. */
export function assignIds(ir: Ir, idOf: (inst: Inst) => number, bound: number): void {
  for (let inst = 1 as Inst; inst < ir.handleBound; inst++) if (!ir.isErased(inst)) ir.setInputId(inst, idOf(inst));
  ir.setIdBound(bound);
}

function isCompact(ir: Ir): boolean {
  let next = 1;
  let isInOrder = !ir.debug.isLifted;
  forEachInModule(ir, (inst) => {
    if (hasResult(ir.op(inst)) && ir.inputId(inst) !== next++) isInOrder = false;
  });
  return isInOrder && ir.header.bound === next;
}
