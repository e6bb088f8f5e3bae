import { structuralCfgOf } from "../../analysis/cfg.js";
import type { Construct } from "../../analysis/constructs.js";
import { type DominatorTree, structuralDominatorsOf } from "../../analysis/dominators.js";
import type { Block, Fn } from "../../ir/handles.js";
import { borrowMap, borrowSet, type InstMap, type InstSet } from "../../ir/tables.js";
import type { Validation } from "../context.js";
import { reportBypass } from "./paths.js";

/** The rules for the case constructs of a function's switches (§2.11.3). */
export class SwitchCases {
  private readonly dominators: DominatorTree;
  private readonly targets: InstSet = borrowSet();
  /** The case that a block is in, filled in as far as edges need it. */
  private readonly caseOfBlock: InstMap<Block> = borrowMap<Block>();
  private readonly fallsTo: InstMap<Block> = borrowMap<Block>();
  private readonly fallenFrom: InstMap<Block> = borrowMap<Block>();

  constructor(
    private readonly v: Validation,
    private readonly fn: Fn,
  ) {
    this.dominators = structuralDominatorsOf(v.ir, fn);
  }

  /** Returns whether the header dominates all its cases. */
  checkTargets({ header }: Construct): boolean {
    const { v, fn } = this;
    let isSound = true;
    for (const target of v.flow.cfg.successors(header)) {
      this.targets.add(target);
      if (this.dominators.dominates(header, target)) continue;
      const rule = `switch header ${v.name(header)} does not structurally dominate its case ${v.name(target)}`;
      reportBypass(v, v.ir.terminator(header), "cfg/case-dominance", rule, structuralCfgOf(v.ir, fn), header, target);
      isSound = false;
    }
    return isSound;
  }

  /** For an edge between two blocks that lie directly in one switch. */
  checkEdge(from: Block, to: Block, { header }: Construct): void {
    const { v } = this;
    if (this.dominators.parent(to) !== header) return;
    const own = this.caseOf(from, header);
    const [earlierTarget, earlierSource] = [this.fallsTo.get(own), this.fallenFrom.get(to)];
    const branch = v.ir.terminator(from);
    if (!this.targets.has(to)) {
      const message = `case ${v.name(own)} is left for ${v.name(to)}, which is not a case, a merge block or a continue target`;
      v.fault(branch, "cfg/case-exit", message, { blocks: [own, to] });
    } else if (earlierTarget && earlierTarget !== to) {
      const message = `case ${v.name(own)} falls through to two cases, ${v.name(earlierTarget)} and ${v.name(to)}`;
      v.fault(branch, "cfg/case-fallthrough", message, { blocks: [own, earlierTarget, to] });
    } else if (earlierSource && earlierSource !== own) {
      const message = `two cases, ${v.name(earlierSource)} and ${v.name(own)}, fall through to case ${v.name(to)}`;
      v.fault(branch, "cfg/case-fallthrough", message, { blocks: [earlierSource, own, to] });
    } else {
      this.fallsTo.set(own, to);
      this.fallenFrom.set(to, own);
    }
  }

  /** Call after every edge is checked. */
  checkOrder({ header }: Construct): void {
    const { v } = this;
    const [defaultCase, ...listed] = v.ir.flow.targets(header);
    const isDefaultListed = listed.includes(defaultCase);
    listed.forEach((target, index) => {
      let next = this.fallsTo.get(target);
      if (next === defaultCase && !isDefaultListed) next = this.fallsTo.get(defaultCase);
      if (!next || listed[index + 1] === next || listed[index + 1] === target) return;
      const message = `case ${v.name(target)} falls through to ${v.name(next)}, so it must come just before it in the OpSwitch`;
      v.fault(v.ir.terminator(header), "cfg/case-order", message, { blocks: [header, target, next] });
    });
  }

  private caseOf(block: Block, header: Block): Block {
    const { dominators, caseOfBlock } = this;
    const path: Block[] = [];
    let top = block;
    for (; !caseOfBlock.has(top) && dominators.parent(top) !== header; top = dominators.parent(top)) path.push(top);
    const own = caseOfBlock.get(top) || top;
    for (const passed of path) caseOfBlock.set(passed, own);
    return own;
  }
}
