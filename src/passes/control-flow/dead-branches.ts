import { cfgOf, structuralCfgOf } from "../../analysis/cfg.js";
import { targetFor } from "../../eval/branches.js";
import { constantValue } from "../../eval/value.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { Choice, OpSwitch } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { nestNewBreaks } from "../rewrite/nest-breaks.js";
import { removeUnreachableBlocks } from "../rewrite/unreachable.js";
import { dissolveSelection, Spine } from "./dissolve.js";
import { unwrapSinglePassLoops } from "./single-pass-loops.js";

export const eliminateDeadBranches = functionPass(
  {
    name: "eliminate-dead-branches",
    summary:
      "Resolves branches and switches on constants, removes the code that they cut off, and unwraps constructs " +
      "that no longer choose or repeat.",
  },
  (ir, fn) => removeDeadBranches(ir, fn),
);

/** Also removes the one-trip switches that it leaves, or that others have made `since`. */
export function removeDeadBranches(ir: Ir, fn: Fn, since: number = ir.history.clock): void {
  if (!ir.nextBlock(ir.entryBlock(fn))) return;
  removeUnreachableBlocks(ir, fn);
  const step = (): boolean =>
    foldBranches(ir, fn) || unwrapSinglePassLoops(ir, fn) || (ir.history.clock > since && nestNewBreaks(ir, fn, since));
  while (step()) removeUnreachableBlocks(ir, fn);
}

/** Goes from inner constructs to outer ones, so that each sees the final shape of what it contains. */
function foldBranches(ir: Ir, fn: Fn): boolean {
  const decided = cfgOf(ir, fn).order.filter((block) => takenTarget(ir, ir.terminator(block)));
  if (decided.length === 0) return false;
  const before = ir.history.clock;
  const structural = structuralCfgOf(ir, fn);
  const spine = new Spine(ir, fn);
  decided.sort((a, b) => structural.position(b) - structural.position(a));
  for (const block of decided) {
    const branch = ir.terminator(block);
    const taken = takenTarget(ir, branch);
    const isBackEdge = (target: Block): boolean =>
      target !== taken && ir.flow.isLoopHeader(target) && structural.position(target) <= structural.position(block);
    if (ir.op(ir.mergeInst(block)) === Op.SelectionMerge) foldSelection(ir, spine, block, taken);
    else if (!ir.flow.targets(block).some(isBackEdge)) ir.rewrite(branch, Op.Branch, [taken]);
  }
  return ir.history.clock !== before;
}

function foldSelection(ir: Ir, spine: Spine, header: Block, taken: Block): void {
  const branch = ir.terminator(header);
  const path = ir.features.isStructured ? spine.follow(header, taken) : [];
  if (!path || dissolveSelection(ir, spine, header, path, taken)) return;
  // Code nested inside still breaks out of this switch, so it stays, with only a default.
  if (ir.op(branch) !== Op.Switch || ir.operandCount(branch) === 2) return;
  ir.setOperands(branch, [ir.operand(branch, OpSwitch.Selector), taken]);
}

/** The one target that a conditional branch or a switch can take, or NONE. */
function takenTarget(ir: Ir, branch: Inst): Block {
  const op = ir.op(branch);
  if (op !== Op.BranchConditional && op !== Op.Switch) return NONE;
  const decided = targetFor(ir, branch, constantValue(ir, ir.operand(branch, Choice.Selector)));
  if (decided) return decided;
  const first = ir.blockOperand(branch, Choice.FirstTarget);
  for (let i = 2; i < ir.operandCount(branch); i++) {
    if (ir.isIdOperand(branch, i) && ir.operand(branch, i) !== first) return NONE;
  }
  return first;
}
