import { cfgOf } from "../../analysis/cfg.js";
import { dominatorsOf } from "../../analysis/dominators.js";
import { Effect, effectsOf } from "../../ir/effects.js";
import type { Block, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isFixedPlace } from "../../ir/pointers.js";
import { borrowSet } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import { OpLoad } from "../../spirv/operand-names.js";
import { hashStep } from "../../spirv/random.js";
import { functionPass } from "../pass.js";

export const hoistCommonCode = functionPass(
  {
    name: "hoist-common-code",
    summary:
      "Compute once, in their common dominator, identical instructions on different paths: " +
      "those that both arms of a branch begin with, and any that are safe to run on other paths too.",
  },
  (ir, fn) => {
    const cfg = cfgOf(ir, fn);
    if (cfg.order.length < 3) return;
    const dominators = dominatorsOf(ir, fn);
    const latest = new Map<number, Inst>();
    // The instructions that nothing with a side effect precedes in their blocks.
    const leading = borrowSet();
    const areArms = (header: Block, a: Block, b: Block): boolean =>
      cfg.successors(header).length === 2 &&
      [a, b].every((arm) => arm !== header && cfg.predecessors(arm).every((from) => from === header));

    for (const block of dominators.preorder) {
      if (!cfg.isReachable(block)) continue;
      let isLeading = true;
      for (let inst = ir.flow.blockStart(block); inst; inst = ir.next(inst)) {
        const effects = effectsOf(ir, inst);
        if (effects & (Effect.Writes | Effect.Observable)) isLeading = false;
        if (effects & ~(Effect.Reads | Effect.MayTrap) || !ir.typeOf(inst)) continue;
        if (isLeading) leading.add(inst);
        const hash = operandHash(ir, inst);
        const twin = latest.get(hash);
        latest.set(hash, inst);
        if (!twin || !ir.isIdentical(twin, inst) || !ir.decorations.same(twin, inst)) continue;

        const home = ir.blockOf(twin);
        const target = dominators.commonAncestor(home, block);
        const isAnticipated = home !== block && leading.has(twin) && isLeading && areArms(target, home, block);
        if (!isAnticipated && !isSafeAnywhere(ir, inst, effects) && (target !== home || effects & Effect.Reads))
          continue;
        if (target !== home) leading.delete(ir.insertBefore(ir.flow.blockEnd(target), twin));
        ir.replace(inst, twin);
        latest.set(hash, twin);
      }
    }
  },
);

function operandHash(ir: Ir, inst: Inst): number {
  let hash = hashStep(ir.op(inst), ir.typeOf(inst));
  for (let i = 0; i < ir.operandCount(inst); i++) hash = hashStep(hash, ir.operand(inst, i));
  return hash;
}

/** Beyond what is speculatable: fixed places in a variable, and loads from those that nothing can write. */
function isSafeAnywhere(ir: Ir, inst: Inst, effects: Effect): boolean {
  if (effects !== Effect.MayTrap) return effects === Effect.None;
  return isFixedPlace(ir, ir.op(inst) === Op.Load ? ir.operand(inst, OpLoad.Pointer) : inst);
}
