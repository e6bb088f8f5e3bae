import { cfgOf } from "../../analysis/cfg.js";
import { constructsOf } from "../../analysis/constructs.js";
import { Builder } from "../../ir/builder.js";
import { type Block, type Fn, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpBranch, OpPhi } from "../../spirv/operand-names.js";
import { keepDeclarations } from "../debug/lost-values.js";
import { syncPhis } from "./blocks.js";
import { replaceValue } from "./values.js";

/**
 * Erases the blocks that no path from the entry reaches, and the phi entries of edges that no longer exist.
 * A merge block or continue target that a live header names stays as a stub: one terminator and nothing else.
 */
export function removeUnreachableBlocks(ir: Ir, fn: Fn): void {
  const cfg = cfgOf(ir, fn);
  const stale = new Set<Block>();
  for (const block of cfg.order) {
    const first = ir.first(block);
    if (ir.op(first) === Op.Phi && ir.operandCount(first) !== 2 * cfg.predecessorCount(block)) stale.add(block);
  }
  if (cfg.order.length < cfg.blocks.length) {
    const stubs = planStubs(ir, fn);
    for (const block of cfg.blocks) {
      const target = stubs.get(block);
      if (cfg.isReachable(block) || (target !== undefined && isStub(ir, block, target))) continue;
      for (const successor of cfg.successors(block)) stale.add(successor);
      keepDeclarations(ir, block);
      if (target === undefined) ir.erase(block);
      else makeStub(ir, block, target);
      if (target) stale.add(target);
    }
    for (const [stub, target] of stubs) if (target) undefineIncoming(ir, target, stub);
  }
  for (const block of stale) {
    if (!cfg.isReachable(block)) continue;
    syncPhis(ir, block);
    for (const phi of ir.flow.phis(block))
      if (ir.operandCount(phi) === 2) replaceValue(ir, phi, ir.operand(phi, OpPhi.Variable));
  }
}

/** Where each stub branches to; NONE for OpUnreachable. */
function planStubs(ir: Ir, fn: Fn): Map<Block, Block> {
  const cfg = cfgOf(ir, fn);
  const stubs = new Map<Block, Block>();
  const mayLeadOn = cfg.order.some((header) => ir.flow.isLoopHeader(header) && !hasPlainContinue(ir, header));
  for (const header of cfg.order) {
    const [merge, continueTarget] = [ir.flow.mergeBlock(header), ir.flow.continueTarget(header)];
    if (merge && !cfg.isReachable(merge) && !stubs.has(merge))
      stubs.set(merge, mayLeadOn ? onwardFrom(ir, fn, header) : NONE);
    if (continueTarget && !cfg.isReachable(continueTarget)) stubs.set(continueTarget, header);
  }
  return stubs;
}

/** Whether a loop's continue construct is one block, and so holds no other construct. */
function hasPlainContinue(ir: Ir, header: Block): boolean {
  return ir.flow.targets(ir.flow.continueTarget(header)).includes(header);
}

/** Inside a continue construct every path must lead to the back edge (§2.11.1), so a dead merge block leads on. */
function onwardFrom(ir: Ir, fn: Fn, header: Block): Block {
  const construct = constructsOf(ir, fn).headedBy(header);
  const loop = construct?.withinContinueOf;
  if (!construct?.parent || !loop) return NONE;
  return construct.parent === loop ? loop.header : construct.parent.merge;
}

function isStub(ir: Ir, block: Block, target: Block): boolean {
  const only = ir.first(block);
  return target
    ? ir.op(only) === Op.Branch && ir.operand(only, OpBranch.TargetLabel) === target
    : ir.op(only) === Op.Unreachable;
}

function makeStub(ir: Ir, block: Block, target: Block): void {
  while (ir.last(block)) ir.erase(ir.last(block));
  if (target) Builder.atEnd(ir, block).branch(target);
  else Builder.atEnd(ir, block).emit(Op.Unreachable, NONE, []);
}

function undefineIncoming(ir: Ir, block: Block, stub: Block): void {
  for (const phi of ir.flow.phis(block)) {
    for (let i = 0; i < ir.operandCount(phi); i += 2) {
      if (ir.operand(phi, i + 1) !== stub || ir.isGlobal(ir.operand(phi, i))) continue;
      ir.setOperand(phi, i, ir.constants.undef(ir.typeOf(phi)));
    }
  }
}
