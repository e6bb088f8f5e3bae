import type { Construct, Constructs } from "../../analysis/constructs.js";
import { Builder } from "../../ir/builder.js";
import type { Block, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { Merge } from "../../spirv/operand-names.js";
import { interposeBlock, predecessorsOf, redirectBranch, syncPhis } from "./blocks.js";
import type { Temporaries } from "./temporaries.js";

/** Edges to one block from inside loops and switches that they may not cross. */
export interface Departures {
  readonly sources: readonly Block[];
  /** It has no phis. */
  readonly exit: Block;
  /** The loop that holds both ends of the edges; undefined for the function. */
  readonly scope: Construct | undefined;
  /** The variables whose values the edges bring to `exit`. */
  readonly carried: readonly Inst[];
}

/**
 * Makes each edge break out of one loop or switch at a time (§2.11.3). A flag sends it onward from each new merge
 * block, so that in the end only selections lie between it and the exit.
 */
export function breakOut(ir: Ir, constructs: Constructs, temporaries: Temporaries, departures: Departures): void {
  const { exit, scope, carried } = departures;
  const leaving = new Map<Construct, Block[]>();
  const depart = (within: Construct | undefined, from: Block): void => {
    const construct = within?.breakable;
    if (!construct || construct === scope) return;
    const sources = leaving.get(construct);
    if (sources) sources.push(from);
    else leaving.set(construct, [from]);
  };
  for (const from of departures.sources) depart(constructs.of(from), from);
  for (let i = constructs.all.length - 1; i >= 0 && leaving.size > 0; i--) {
    const construct = constructs.all[i];
    const sources = leaving.get(construct);
    if (!sources) continue;
    leaving.delete(construct);
    const { header, merge } = construct;
    // New blocks are unknown to the analysis, but a loop's back edge never comes from one.
    const isInside = (block: Block): boolean => !constructs.of(block) || constructs.contains(construct, block);
    const staying = predecessorsOf(ir, merge).filter((block) => !ir.flow.isLoopHeader(merge) || isInside(block));
    const join = interposeBlock(ir, merge, staying);
    ir.setOperand(ir.mergeInst(header), Merge.MergeBlock, join);
    for (const from of sources) redirectBranch(ir, from, exit, join);
    syncPhis(ir, join);
    depart(construct.parent, join);
    if (staying.length === 0) {
      ir.rewrite(ir.terminator(join), Op.Branch, [exit]);
      continue;
    }
    const flag = temporaries.add(ir.types.bool());
    for (const from of sources) temporaries.storeAtEnd(from, flag, ir.constants.bool(true));
    for (const from of staying) {
      temporaries.storeAtEnd(from, flag, ir.constants.bool(false));
      temporaries.clearAtEnd(from, carried);
    }
    const branch = ir.terminator(join);
    ir.rewrite(branch, Op.BranchConditional, [Builder.before(ir, branch).load(flag), exit, merge]);
  }
}
