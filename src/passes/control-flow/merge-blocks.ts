import { cfgOf } from "../../analysis/cfg.js";
import { type Block, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { type Motion, motionOf } from "../../legality/motion.js";
import { Op } from "../../spirv/enums.js";
import { isBranch } from "../../spirv/opcodes.js";
import { OpBranch } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { declaringMerge, fuseBlocks, hasRole, predecessorsOf } from "../rewrite/blocks.js";

export const mergeBlocks = functionPass(
  {
    name: "merge-blocks",
    summary: "Joins a block with its only successor when that has no other predecessor and the structure allows it.",
  },
  (ir, fn) => {
    if (!ir.nextBlock(ir.entryBlock(fn))) return;
    const motion = motionOf(ir, fn);
    for (const block of cfgOf(ir, fn).order) {
      if (ir.isErased(block)) continue;
      for (let next = fusableSuccessor(ir, motion, block); next; next = fusableSuccessor(ir, motion, block))
        fuseBlocks(ir, block, next);
    }
  },
);

function fusableSuccessor(ir: Ir, motion: Motion, block: Block): Block {
  const branch = ir.terminator(block);
  if (ir.op(branch) !== Op.Branch) return NONE;
  const next = ir.blockOperand(branch, OpBranch.TargetLabel);
  let isDeclared = false;
  for (let use = ir.uses.first(next); use; use = ir.uses.next(use)) {
    const op = ir.op(ir.uses.user(use));
    if (isBranch(op) && ir.uses.user(use) !== branch) return NONE;
    isDeclared ||= op === Op.LoopMerge || op === Op.SelectionMerge;
  }
  if (next === block) return NONE;
  if (ir.flow.isLoopHeader(block)) return fitsInLoopHeader(ir, block, next) ? next : NONE;
  return !isDeclared || (canTakeRole(ir, block) && motion.mayTakeRole(block, next)) ? next : NONE;
}

function fitsInLoopHeader(ir: Ir, header: Block, next: Block): boolean {
  const op = ir.op(ir.terminator(next));
  if (ir.mergeInst(next) || (op !== Op.Branch && op !== Op.BranchConditional) || declaringMerge(ir, next, 0))
    return false;
  return next !== ir.flow.continueTarget(header) || ir.flow.targets(next).includes(header);
}

/** Whether the structure lets a block become the merge block or continue target that it leads to. */
function canTakeRole(ir: Ir, block: Block): boolean {
  if (hasRole(ir, block)) return false;
  const predecessors = predecessorsOf(ir, block);
  return predecessors.length === 1 && ir.op(ir.terminator(predecessors[0])) !== Op.Switch;
}
