import { cfgOf } from "../../analysis/cfg.js";
import { constructsOf } from "../../analysis/constructs.js";
import type { Block } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpBranch } from "../../spirv/operand-names.js";
import { forgetValues } from "../debug/lost-values.js";
import { functionPass } from "../pass.js";
import { hasRole, predecessorsOf, redirectBranch, renamePredecessor } from "../rewrite/blocks.js";

export const bypassEmptyBlocks = functionPass(
  {
    name: "bypass-empty-blocks",
    summary: "Branches past blocks that only branch on, and drops the selection around a lone break or continue.",
  },
  (ir, fn) => {
    if (!ir.nextBlock(ir.entryBlock(fn))) return;
    const constructs = constructsOf(ir, fn);
    const isExit = (block: Block): boolean =>
      constructs.mergedAt(block) !== undefined || (constructs.continuedAt(block)?.header ?? block) !== block;
    for (const block of cfgOf(ir, fn).order) {
      if (ir.op(ir.terminator(block)) !== Op.BranchConditional) continue;
      for (const arm of ir.flow.targets(block))
        if (!isExit(arm) && forwardsToExit(ir, arm, isExit)) bypass(ir, block, arm);
      dropLoneBreakSelection(ir, block, isExit);
    }
  },
);

function forwardsToExit(ir: Ir, block: Block, isExit: (block: Block) => boolean): boolean {
  const only = ir.first(block);
  if (ir.op(only) !== Op.Branch || !isExit(ir.blockOperand(only, OpBranch.TargetLabel))) return false;
  return predecessorsOf(ir, block).length === 1 && !hasRole(ir, block);
}

function bypass(ir: Ir, block: Block, arm: Block): void {
  const target = ir.blockOperand(ir.terminator(arm), OpBranch.TargetLabel);
  const targets = ir.flow.targets(block);
  if (targets.includes(target) || targets[0] === targets[1]) return;
  redirectBranch(ir, block, arm, target);
  renamePredecessor(ir, arm, block);
  forgetValues(ir, [arm], target);
  ir.erase(arm);
}

/** A branch with one way out of an outer construct needs no merge block (§2.11.1), if nothing else goes there. */
function dropLoneBreakSelection(ir: Ir, header: Block, isExit: (block: Block) => boolean): void {
  if (ir.op(ir.mergeInst(header)) !== Op.SelectionMerge) return;
  const merge = ir.flow.mergeBlock(header);
  const targets = ir.flow.targets(header);
  const exit = targets[0] === merge ? targets[1] : targets[0];
  if (!targets.includes(merge) || exit === merge || !isExit(exit) || predecessorsOf(ir, merge).length !== 1) return;
  if (hasRole(ir, exit)) ir.erase(ir.mergeInst(header));
}
