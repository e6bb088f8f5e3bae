import { cfgOf } from "../../analysis/cfg.js";
import { type DominatorTree, dominatorsOf, postDominatorsOf } from "../../analysis/dominators.js";
import { loopsOf } from "../../analysis/loops.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { motionOf, placeOfUse } from "../../legality/motion.js";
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
    const motion = motionOf(ir, fn);
    // Users move first, and draw their operands after them.
    for (const home of order.toReversed()) {
      for (const inst of ir.children(home).reverse()) {
        let target = ir.op(inst) === Op.Phi ? NONE : blockOfUses(ir, dominators, inst);
        while (target && target !== home && loops.of(target) !== loops.of(home)) target = dominators.parent(target);
        // A load is worth delaying even if it runs as often there, since its result then holds a register for less long.
        const isLoading = ir.op(inst) === Op.Load || isAccessChain(ir.op(inst));
        const pays = target && target !== home && (isLoading || !postDominators.dominates(target, home));
        if (pays && motion.maySink(inst, target)) ir.insertBefore(ir.flow.blockStart(target), inst);
      }
    }
  },
);

/** The nearest block that dominates every use, or NONE if a use lies in dead code. */
function blockOfUses(ir: Ir, dominators: DominatorTree, inst: Inst): Block {
  const home = ir.blockOf(inst);
  let common: Block = NONE;
  for (let use = ir.uses.first(inst); use && common !== home; use = ir.uses.next(use)) {
    const place = placeOfUse(ir, use);
    if (!place || !dominators.dominates(home, place)) return NONE;
    common = common && place !== home ? dominators.commonAncestor(common, place) : place;
  }
  return common;
}
