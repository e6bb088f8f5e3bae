import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isRemovable } from "../../legality/effects.js";
import { mayRecompute } from "../../legality/motion.js";
import { Decoration, Op } from "../../spirv/enums.js";

/** Replaces an instruction by an equal value and erases it. The value inherits NonUniform, which is always safe. */
export function replaceValue(ir: Ir, inst: Inst, value: Inst): void {
  inheritNonUniform(ir, inst, value);
  ir.replace(inst, value);
}

/** Makes one user take another value. */
export function replaceOperand(ir: Ir, user: Inst, from: Inst, to: Inst): void {
  ir.forEachOperand(user, (def, index) => {
    if (def === from) ir.setOperand(user, index, to);
  });
}

export function inheritNonUniform(ir: Ir, from: Inst, to: Inst): void {
  if (!ir.uses.firstWeak(from) || !ir.decorations.has(from, Decoration.NonUniform) || ir.isGlobal(to)) return;
  ir.decorations.add(to, Decoration.NonUniform);
}

/** A copy of an instruction with its decorations, placed before `anchor`. */
export function recomputeBefore(ir: Ir, inst: Inst, anchor: Inst): Inst {
  const copy = ir.insertBefore(anchor, ir.copy(inst));
  ir.decorations.copy(inst, copy);
  return copy;
}

/** Recomputes, inside `block`, the images and samplers that it takes from other blocks (§2.16.1). */
export function localizeHandles(ir: Ir, block: Block): void {
  for (let inst = ir.flow.blockStart(block); inst; inst = ir.next(inst)) localizeOperands(ir, inst, block);
}

function localizeOperands(ir: Ir, user: Inst, block: Block): void {
  for (let i = 0; i < ir.operandCount(user); i++) {
    const def = ir.isIdOperand(user, i) ? ir.operand(user, i) : NONE;
    const op = ir.op(def);
    if ((op !== Op.SampledImage && op !== Op.Image && op !== Op.Load) || ir.blockOf(def) === block) continue;
    if (!ir.types.isHandle(ir.typeOf(def)) || !mayRecompute(ir, def)) continue;
    const copy = recomputeBefore(ir, def, user === ir.terminator(block) ? ir.flow.blockEnd(block) : user);
    ir.setOperand(user, i, copy);
    localizeOperands(ir, copy, block);
  }
}

/** The one value that a phi takes, itself aside; NONE if it takes several. */
export function soleIncoming(ir: Ir, phi: Inst): Inst {
  let sole: Inst = NONE;
  for (let i = 0; i < ir.operandCount(phi); i += 2) {
    const value = ir.operand(phi, i);
    if (value === phi || value === sole) continue;
    if (sole) return NONE;
    sole = value;
  }
  return sole;
}

/** Erases the values that have just lost their last use, and those that only they used. */
export function eraseUnused(ir: Ir, values: Inst[]): void {
  for (let value = values.pop(); value; value = values.pop()) {
    if (!ir.blockOf(value) || ir.hasUses(value) || !isRemovable(ir, value)) continue;
    ir.forEachOperand(value, (def) => values.push(def));
    ir.erase(value);
  }
}
