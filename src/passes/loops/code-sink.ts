import { cfgOf } from "../../analysis/cfg.js";
import { type DominatorTree, dominatorsOf, postDominatorsOf } from "../../analysis/dominators.js";
import { loopsOf } from "../../analysis/loops.js";
import { Effect, effectsOf, isHandleType } from "../../ir/effects.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { functionPass } from "../pass.js";

export const codeSink = functionPass(
  {
    name: "code-sink",
    summary: "Moves computations and loads of read-only memory into the branch that uses them.",
  },
  (ir, fn) => {
    const { order } = cfgOf(ir, fn);
    if (order.length < 2) return;
    const dominators = dominatorsOf(ir, fn);
    const postDominators = postDominatorsOf(ir, fn);
    const loops = loopsOf(ir, fn);
    // Users move first, and draw their operands after them.
    for (const home of order.toReversed()) {
      for (const inst of ir.children(home).reverse()) {
        let target = canSink(ir, inst) ? blockOfUses(ir, dominators, inst) : NONE;
        while (target && target !== home && loops.of(target) !== loops.of(home)) target = dominators.parent(target);
        // A load is worth delaying even if it runs as often there, since its result then holds a register for less long.
        const isLoading = ir.op(inst) === Op.Load || isAccessChain(ir.op(inst));
        const pays = target && target !== home && (isLoading || !postDominators.dominates(target, home));
        if (pays) ir.insertBefore(ir.flow.blockStart(target), inst);
      }
    }
  },
);

function canSink(ir: Ir, inst: Inst): boolean {
  if (!ir.hasUses(inst) || effectsOf(ir, inst) & ~Effect.MayTrap || isHandleType(ir, ir.typeOf(inst))) return false;
  return !ir.operands(inst).some((operand, i) => ir.isIdOperand(inst, i) && isHandleType(ir, ir.typeOf(operand)));
}

/** The nearest block that dominates every use, or NONE if a use lies in dead code. */
function blockOfUses(ir: Ir, dominators: DominatorTree, inst: Inst): Block {
  const home = ir.blockOf(inst);
  let common: Block = NONE;
  for (let use = ir.uses.first(inst); use && common !== home; use = ir.uses.next(use)) {
    const user = ir.uses.user(use);
    const place = ir.op(user) === Op.Phi ? ir.blockOperand(user, ir.uses.index(use) + 1) : ir.blockOf(user);
    if (!place || !dominators.dominates(home, place)) return NONE;
    common = common && place !== home ? dominators.commonAncestor(common, place) : place;
  }
  return common;
}
