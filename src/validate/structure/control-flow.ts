import { structuralCfgOf } from "../../analysis/cfg.js";
import { type Block, type Fn, NONE } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { borrowMap, borrowSet } from "../../ir/tables.js";
import { isBranch } from "../../spirv/opcodes.js";
import type { Validation } from "../context.js";
import { checkConstructEdges } from "./construct-edges.js";
import { checkConstructDeclarations } from "./construct-headers.js";

/** The rules that depend only on the blocks of a function and the edges between them (§2.11, §2.16). */
export function checkControlFlow(v: Validation, fn: Fn): void {
  const { ir } = v;
  const entry = ir.entryBlock(fn);
  if (!ir.nextBlock(entry) && !isBranch(ir.op(ir.terminator(entry)))) return;
  const { cfg } = v.flow;
  for (const from of cfg.predecessors(entry)) {
    const message = `block ${v.name(from)} branches to ${v.name(entry)}, but the first block of a function cannot be a target`;
    v.fault(ir.terminator(from), "cfg/entry-targeted", message, { blocks: [from, entry] });
  }
  checkBlockOrder(v);
  // Constructs are defined only once their headers are right.
  if (checkMergesAreDistinct(v, cfg.blocks) && ir.features.isStructured && checkConstructDeclarations(v, fn)) {
    checkConstructEdges(v, fn);
  }
}

function checkBlockOrder(v: Validation): void {
  const { cfg, dominators } = v.flow;
  const passed = borrowSet();
  for (const block of cfg.blocks) {
    const dominator = dominators.parent(block);
    if (dominator && !passed.has(dominator) && cfg.isReachable(block)) {
      const message = `block ${v.name(block)} comes before block ${v.name(dominator)}, which dominates it`;
      v.fault(block, "cfg/block-order", message, { blocks: [block, dominator] });
    }
    passed.add(block);
  }
}

function isStructurallyReachable(ir: ReadonlyIr, block: Block): boolean {
  return ir.features.isStructured && structuralCfgOf(ir, ir.functionOf(block)).isReachable(block);
}

function checkMergesAreDistinct(v: Validation, blocks: readonly Block[]): boolean {
  const { ir } = v;
  const faultsBefore = v.faults.length;
  const headerOf = borrowMap<Block>();
  for (const header of blocks) {
    const merge = ir.flow.mergeBlock(header);
    if (merge === NONE) continue;
    const other = headerOf.get(merge);
    const inst = ir.mergeInst(header);
    if (other) {
      const message = `block ${v.name(merge)} is the merge block of two headers, ${v.name(other)} and ${v.name(header)}`;
      v.fault(inst, "cfg/shared-merge", message, { blocks: [merge, other, header] });
    } else if (merge === header && (ir.flow.isLoopHeader(header) || isStructurallyReachable(ir, header))) {
      v.fault(inst, "cfg/own-merge", `header ${v.name(header)} cannot be its own merge block`, { blocks: [header] });
    } else if (merge === ir.flow.continueTarget(header)) {
      const message = `loop ${v.name(header)} has ${v.name(merge)} as both its merge block and its continue target`;
      v.fault(inst, "cfg/merge-is-continue", message, { blocks: [header, merge] });
    }
    headerOf.set(merge, header);
  }
  return v.faults.length === faultsBefore;
}
