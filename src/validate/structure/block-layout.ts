import { sectionOf } from "../../format/placement.js";
import type { Block, Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { ExtSet, opName } from "../../spirv/grammar.js";
import { isKnownOp, isTerminator, Trait, traitsOf } from "../../spirv/opcodes.js";
import type { Validation } from "../context.js";

/** Checks the order of the instructions in a block (§2.4, §2.16.1). Returns whether it ends as a block must. */
export function checkBlockLayout(v: Validation, block: Block): boolean {
  const { ir } = v;
  const isEntry = ir.entryBlock(ir.functionOf(block)) === block;
  const last = ir.last(block);
  const isEdited = ir.history.stamp(block) > ir.history.decodedAt;
  let isAtStart = true;
  let isWellEnded = isTerminator(ir.op(last));
  if (!isWellEnded && isKnownOp(ir.op(last))) {
    v.fault(block, "layout/terminator", `block ${v.name(block)} must end with a branch or another terminator`);
  }
  for (let inst = ir.first(block); inst !== last; inst = ir.next(inst)) {
    const op = ir.op(inst);
    if (op === Op.Phi) {
      if (isEntry) v.fault(inst, "phi/position", "OpPhi cannot be in the first block of a function");
      else if (!isAtStart) v.fault(inst, "phi/position", "OpPhi must come before the other instructions of its block");
    } else if (op === Op.Variable || op === Op.UntypedVariableKHR) {
      if (!isEntry || !isAtStart) {
        v.fault(inst, "layout/variable", "a function's variables must be the first instructions of its first block");
      }
    } else if (op === Op.SelectionMerge || op === Op.LoopMerge) {
      isWellEnded = checkMergePosition(v, inst) && isWellEnded;
    } else {
      isAtStart &&= mayPrecedePhisAndVariables(ir, inst, op);
      if (isEdited) isWellEnded = checkBelongsInBlock(v, inst, op) && isWellEnded;
    }
  }
  return isWellEnded;
}

function mayPrecedePhisAndVariables(ir: ReadonlyIr, inst: Inst, op: Op): boolean {
  return op === Op.Line || op === Op.NoLine || ir.syntax.extSetOf(inst) === ExtSet.OpenClDebugInfo;
}

/** The decoder places instructions by these rules; a pass might not. */
function checkBelongsInBlock(v: Validation, inst: Inst, op: Op): boolean {
  if (v.ir.history.stamp(inst) <= v.ir.history.decodedAt) return true;
  const traits = traitsOf(op);
  if (!(traits & Trait.Terminator) && op !== Op.Label && sectionOf(op, traits) === undefined) return true;
  v.fault(inst, "layout/in-block", `${opName(op)} cannot be in the middle of a block`);
  return false;
}

function checkMergePosition(v: Validation, merge: Inst): boolean {
  const isLoop = v.ir.op(merge) === Op.LoopMerge;
  const next = v.ir.op(v.ir.next(merge));
  if (next === Op.BranchConditional || next === (isLoop ? Op.Branch : Op.Switch)) return true;
  const branches = isLoop ? "OpBranch or OpBranchConditional" : "OpBranchConditional or OpSwitch";
  v.fault(
    merge,
    "cfg/merge-position",
    `${opName(v.ir.op(merge))} must come just before ${branches}, not ${opName(next)}`,
  );
  return false;
}
