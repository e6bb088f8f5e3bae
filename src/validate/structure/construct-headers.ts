import { type Cfg, structuralCfgOf } from "../../analysis/cfg.js";
import { type DominatorTree, structuralDominatorsOf } from "../../analysis/dominators.js";
import type { Block, Fn } from "../../ir/handles.js";
import { borrowSet } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import type { Validation } from "../context.js";
import { reportBypass } from "./paths.js";

/** Checks headers, merge blocks, continue targets and back edges (§2.11.1). Returns whether all are right. */
export function checkConstructDeclarations(v: Validation, fn: Fn): boolean {
  const { ir } = v;
  const faultsBefore = v.faults.length;
  const structural = structuralCfgOf(ir, fn);
  const dominators = structuralDominatorsOf(ir, fn);
  const requireDominance = (header: Block, block: Block, role: string, code: string): void => {
    if (dominators.dominates(header, block)) return;
    const rule = `header ${v.name(header)} does not structurally dominate its ${role} ${v.name(block)}`;
    reportBypass(v, ir.mergeInst(header), code, rule, structural, header, block);
  };
  for (const block of structural.order) {
    const merge = ir.flow.mergeBlock(block);
    const continueTarget = ir.flow.continueTarget(block);
    if (merge) requireDominance(block, merge, "merge block", "cfg/merge-dominance");
    if (continueTarget) requireDominance(block, continueTarget, "continue target", "cfg/continue-dominance");
    if (continueTarget || structural.hasBackEdgeInto(block)) checkBackEdgesInto(v, block, structural, dominators);
  }
  if (structural.order.length < structural.blocks.length) {
    checkUnreachableCycles(v, structural, dominators.roots);
    for (const block of structural.blocks) {
      const continueTarget = ir.flow.continueTarget(block);
      if (!continueTarget || structural.isReachable(block) || !structural.isReachable(continueTarget)) continue;
      requireDominance(block, continueTarget, "continue target", "cfg/continue-dominance");
    }
  }
  checkSelectionsAreDeclared(v, structural);
  return v.faults.length === faultsBefore;
}

/** In reverse postorder, exactly the edges to a depth-first ancestor lead backward. */
function checkBackEdgesInto(v: Validation, block: Block, structural: Cfg, dominators: DominatorTree): void {
  const { ir } = v;
  const continueTarget = ir.flow.continueTarget(block);
  const position = structural.position(block);
  const sources: Block[] = [];
  for (const from of v.flow.cfg.predecessors(block)) {
    if (structural.position(from) < position) continue;
    if (continueTarget) sources.push(from);
    else reportBackEdge(v, from, block);
  }
  // A misplaced continue target has been reported, and explains whatever is wrong with the back edge.
  if (!continueTarget || !dominators.dominates(block, continueTarget)) return;
  if (sources.length !== 1) {
    const found =
      sources.length > 0 ? `has one from each of ${sources.map((from) => v.name(from)).join(", ")}` : "has none";
    const message = `loop header ${v.name(block)} must be the target of exactly one back edge, but ${found}`;
    v.fault(ir.mergeInst(block), "cfg/back-edge-count", message, { blocks: [block, ...sources] });
  } else if (continueTarget === block && sources[0] !== block) {
    const rule = `loop ${v.name(block)} is its own continue target, so it must be its own back-edge block`;
    const message = `${rule}: ${v.name(sources[0])} does not structurally post-dominate it`;
    v.fault(ir.mergeInst(block), "cfg/continue-post-dominance", message, { blocks: [block, sources[0]] });
  } else if (!dominators.dominates(continueTarget, sources[0])) {
    const rule = `continue target ${v.name(continueTarget)} does not structurally dominate the back-edge block ${v.name(sources[0])}`;
    reportBypass(v, ir.mergeInst(block), "cfg/back-edge-dominance", rule, structural, continueTarget, sources[0]);
  }
}

function reportBackEdge(v: Validation, from: Block, to: Block): void {
  const message = `block ${v.name(from)} branches back to ${v.name(to)}, but only a loop header can be the target of a back edge`;
  v.fault(v.ir.terminator(from), "cfg/back-edge-target", message, { blocks: [from, to] });
}

/** A cycle needs a loop header even where nothing reaches it. */
function checkUnreachableCycles(v: Validation, structural: Cfg, roots: readonly Block[]): void {
  const { ir } = v;
  const { cfg } = v.flow;
  const entered = borrowSet();
  const finished = borrowSet();
  const stack: { readonly block: Block; readonly pending: Block[] }[] = [];
  const enter = (block: Block): void => {
    if (!block || structural.isReachable(block) || !entered.add(block)) return;
    stack.push({
      block,
      pending: [ir.flow.mergeBlock(block), ir.flow.continueTarget(block), ...cfg.successors(block)].reverse(),
    });
  };
  for (const root of roots) {
    for (enter(root); stack.length > 0; ) {
      const { block, pending } = stack[stack.length - 1];
      const next = pending.pop();
      if (next === undefined) {
        finished.add(block);
        stack.pop();
      } else if (!entered.has(next)) enter(next);
      else if (!finished.has(next) && !ir.flow.isLoopHeader(next) && pending.length < cfg.successors(block).length) {
        reportBackEdge(v, block, next);
      }
    }
  }
}

/** A branch needs an OpSelectionMerge if it opens two paths that no earlier header accounts for. */
function checkSelectionsAreDeclared(v: Validation, structural: Cfg): void {
  const { ir } = v;
  const accountedFor = borrowSet();
  for (const block of structural.order) {
    const branch = ir.terminator(block);
    const merge = ir.mergeInst(block);
    if (merge) accountedFor.add(ir.flow.mergeBlock(block));
    if (ir.op(merge) === Op.LoopMerge) accountedFor.add(ir.flow.continueTarget(block));
    if (ir.op(branch) !== Op.BranchConditional && ir.op(branch) !== Op.Switch) continue;
    let opened = 0;
    for (const target of v.flow.cfg.successors(block)) if (accountedFor.add(target)) opened++;
    if (ir.op(merge) === Op.SelectionMerge) continue;
    if (ir.op(branch) === Op.Switch) {
      const message = `the OpSwitch of block ${v.name(block)} must be preceded by an OpSelectionMerge`;
      v.fault(branch, "cfg/switch-without-merge", message, { blocks: [block] });
    } else if (opened > 1) {
      const message = `block ${v.name(block)} needs an OpSelectionMerge: neither target of its branch is a merge block or continue target`;
      v.fault(branch, "cfg/selection-without-merge", message, { blocks: [block] });
    }
  }
}
