import type { Block, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap } from "../../ir/tables.js";
import { LoopControl } from "../../spirv/enums.js";
import { OpBranch } from "../../spirv/operand-names.js";
import { redirectBranch, renamePredecessor } from "../rewrite/blocks.js";
import { cloneBlocks } from "../rewrite/clone.js";
import { preheaderOf } from "./isolate.js";
import type { LoopShape } from "./loop-shape.js";

/** What stands in a copy for an instruction or block of the original; anything from outside stands for itself. */
export type Counterpart = <T extends Inst>(inst: T) => T;

/** Copies an isolated loop with its merge block. Nothing branches to the copy yet, though its phis name the preheader. */
export function copyLoop(shape: LoopShape, after: Block): Counterpart {
  const map = borrowMap();
  cloneBlocks(shape.ir, [...shape.blocks, shape.merge], map, after);
  return (inst) => (map.get(inst) || inst) as typeof inst;
}

/** Puts a copy of an isolated loop before it. The original starts from the same values as before. */
export function copyLoopBefore(shape: LoopShape): Counterpart {
  const { ir, header, merge } = shape;
  const preheader = preheaderOf(shape);
  const copyOf = copyLoop(shape, preheader);
  redirectBranch(ir, preheader, header, copyOf(header));
  ir.setOperand(ir.terminator(copyOf(merge)), OpBranch.TargetLabel, header);
  renamePredecessor(ir, preheader, copyOf(merge), header);
  return copyOf;
}

/** Drops the controls that state facts about a loop's trip count or dependences, and keeps the wish to unroll or not. */
export function forgetLoopFacts(ir: Ir, header: Block): void {
  const [merge, continueTarget, control] = ir.operands(ir.mergeInst(header));
  ir.setOperands(ir.mergeInst(header), [
    merge,
    continueTarget,
    control & (LoopControl.Unroll | LoopControl.DontUnroll),
  ]);
}
