import { structuralCfgOf } from "../../analysis/cfg.js";
import { constructsOf } from "../../analysis/constructs.js";
import { loopsOf } from "../../analysis/loops.js";
import type { Block } from "../../ir/handles.js";
import { Op } from "../../spirv/enums.js";
import { functionPass } from "../pass.js";
import { syncPhis } from "../rewrite/blocks.js";
import { repairSsa } from "../rewrite/ssa-repair.js";

export const avoidUnreachableInLoops = functionPass(
  {
    name: "workaround-1209",
    summary: "Replaces OpUnreachable inside a loop, which some drivers mishandle, with a branch out of that loop.",
    guarantees: true,
  },
  (ir, fn) => {
    const blocks = ir.blocks(fn).filter((block) => ir.op(ir.terminator(block)) === Op.Unreachable);
    if (blocks.length === 0 || !ir.features.isStructured) return;
    const [cfg, loops, constructs] = [structuralCfgOf(ir, fn), loopsOf(ir, fn), constructsOf(ir, fn)];
    const exits = new Set<Block>();
    for (const block of blocks) {
      const header = cfg.isReachable(block) ? loops.of(block)?.header : undefined;
      // Only the back-edge block may leave a continue construct.
      if (!header || !ir.flow.isLoopHeader(header) || constructs.continueConstructOf(block)?.header === header)
        continue;
      ir.rewrite(ir.terminator(block), Op.Branch, [ir.flow.mergeBlock(header)]);
      exits.add(ir.flow.mergeBlock(header));
    }
    for (const exit of exits) syncPhis(ir, exit);
    if (exits.size > 0) repairSsa(ir, fn);
  },
);
