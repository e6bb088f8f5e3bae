import { cfgOf } from "../../analysis/cfg.js";
import { dominatorsOf } from "../../analysis/dominators.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { motionOf } from "../../legality/motion.js";
import { hashStep } from "../../spirv/random.js";
import { functionPass } from "../pass.js";
import { Lifetimes } from "../rewrite/lifetimes.js";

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
    const motion = motionOf(ir, fn);
    const lifetimes = new Lifetimes(ir, fn);
    for (const block of dominators.preorder) {
      if (!cfg.isReachable(block)) continue;
      for (let inst = ir.flow.blockStart(block); inst; inst = ir.next(inst)) {
        const effects = effectsOf(ir, inst);
        if (effects & (Effect.Writes | Effect.Observable | Effect.Structural) || !ir.typeOf(inst)) continue;
        const hash = operandHash(ir, inst);
        const twin = latest.get(hash);
        latest.set(hash, inst);
        if (!twin || !ir.isIdentical(twin, inst) || !ir.decorations.same(twin, inst)) continue;

        const home = ir.blockOf(twin);
        const target = dominators.commonAncestor(home, block);
        if (
          target === home
            ? effects & Effect.Reads || !motion.mayReuse(twin, block)
            : !motion.mayHoistBoth(twin, inst, target)
        )
          continue;
        if (target !== home && !lifetimes.isCheapToHoist(inst, target)) continue;
        if (target !== home) ir.insertBefore(ir.flow.blockEnd(target), twin);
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
