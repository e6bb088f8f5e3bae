import { addPhi } from "../../ir/builder.js";
import type { Block, Inst, Use } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { carryPrecision } from "../../legality/forms.js";
import { mayPass, Passage } from "../../legality/placement.js";
import { isMerge } from "../../spirv/opcodes.js";
import { Merge, OpPhi } from "../../spirv/operand-names.js";
import { interposeBlock, splitBlock } from "../rewrite/blocks.js";
import { inheritNonUniform, recomputeBefore, replaceValue } from "../rewrite/values.js";
import type { LoopShape } from "./loop-shape.js";

/** A new block through which alone a loop is entered. It takes over as merge block or continue target of others. */
export function addPreheader(ir: Ir, header: Block, entries: readonly Block[]): Block {
  const preheader = interposeBlock(ir, header, entries);
  for (let use = ir.uses.first(header), next = use; use; use = next) {
    next = ir.uses.next(use);
    if (isMerge(ir.op(ir.uses.user(use))) && ir.blockOf(ir.uses.user(use)) !== header) ir.setUse(use, preheader);
  }
  if (entries.length === 1)
    for (const phi of ir.flow.phis(preheader)) replaceValue(ir, phi, ir.operand(phi, OpPhi.Variable));
  return preheader;
}

/**
 * Makes a loop a unit that can be copied: it gets a preheader, and a merge block of its own whose phis are the only
 * way in which later code uses its values. The loop must pass `canBeClosed`.
 */
export function isolateLoop(shape: LoopShape): void {
  const { ir, header } = shape;
  addPreheader(ir, header, shape.entries());
  const exits = shape.exits();
  const merge = interposeBlock(ir, shape.merge, exits);
  ir.setOperand(ir.mergeInst(header), Merge.MergeBlock, merge);
  // Recomputed pointers go in a second block, so that the merge block holds nothing but phis.
  const after = splitBlock(ir, ir.terminator(merge));
  for (const inst of shape.instructions().reverse()) {
    const uses = outsideUses(shape, inst, merge);
    if (uses.length === 0) continue;
    let outside: Inst;
    if (mayPass(ir, ir.typeOf(inst), Passage.Phi | Passage.Undef)) {
      const incoming = exits.flatMap((exit) => [inst, exit]);
      outside = addPhi(ir, merge, ir.typeOf(inst), incoming);
      inheritNonUniform(ir, inst, outside);
      carryPrecision(ir, outside, [inst]);
    } else outside = recomputeBefore(ir, inst, ir.first(after));
    for (const use of uses) ir.setUse(use, outside);
  }
}

function outsideUses(shape: LoopShape, inst: Inst, merge: Block): Use[] {
  const { ir } = shape;
  const uses: Use[] = [];
  for (let use = ir.uses.first(inst); use; use = ir.uses.next(use)) {
    if (!shape.holds(ir.uses.user(use)) && ir.blockOf(ir.uses.user(use)) !== merge) uses.push(use);
  }
  return uses;
}

/** The preheader of a loop that `isolateLoop` has prepared. */
export function preheaderOf(shape: LoopShape): Block {
  return shape.entries()[0];
}
