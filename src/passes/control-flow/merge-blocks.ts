import { cfgOf } from "../../analysis/cfg.js";
import { Effect, effectsOf } from "../../ir/effects.js";
import { type Block, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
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
    for (const block of cfgOf(ir, fn).order) {
      if (ir.isErased(block)) continue;
      for (let next = fusableSuccessor(ir, block); next; next = fusableSuccessor(ir, block))
        fuseBlocks(ir, block, next);
    }
  },
);

function fusableSuccessor(ir: Ir, block: Block): Block {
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
  return !isDeclared || canTakeRole(ir, block) ? next : NONE;
}

function fitsInLoopHeader(ir: Ir, header: Block, next: Block): boolean {
  const op = ir.op(ir.terminator(next));
  if (ir.mergeInst(next) || (op !== Op.Branch && op !== Op.BranchConditional) || declaringMerge(ir, next, 0))
    return false;
  return next !== ir.flow.continueTarget(header) || ir.flow.targets(next).includes(header);
}

/**
 * Whether a block can become the merge block or continue target that it leads to. Its code then runs after
 * invocations reconverge instead of before, which an operation across invocations would notice.
 */
function canTakeRole(ir: Ir, block: Block): boolean {
  if (hasRole(ir, block)) return false;
  const predecessors = predecessorsOf(ir, block);
  if (predecessors.length !== 1 || ir.op(ir.terminator(predecessors[0])) === Op.Switch) return false;
  for (let inst = ir.first(block); inst; inst = ir.next(inst))
    if (effectsOf(ir, inst) & Effect.Convergent) return false;
  return true;
}
