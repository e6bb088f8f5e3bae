import { addPhi, Builder } from "../../ir/builder.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { isBranch } from "../../spirv/opcodes.js";
import { OpLoopMerge, OpPhi } from "../../spirv/operand-names.js";
import { localizeHandles, replaceValue } from "./values.js";

/** The distinct predecessors of a block as they are now, read off its uses. Unlike a `Cfg`, this follows edits. */
export function predecessorsOf(ir: Ir, block: Block): Block[] {
  const result: Block[] = [];
  let hasRepeats = false;
  for (let use = ir.uses.first(block); use; use = ir.uses.next(use)) {
    const user = ir.uses.user(use);
    if (!isBranch(ir.op(user))) continue;
    hasRepeats ||= ir.op(user) !== Op.Branch;
    result.push(ir.blockOf(user));
  }
  result.reverse();
  return hasRepeats && result.length > 1 ? [...new Set(result)] : result;
}

/** The merge instruction that names a block as its merge block (`index` 0) or continue target (1), or NONE. */
export function declaringMerge(ir: Ir, block: Block, index: 0 | 1): Inst {
  for (let use = ir.uses.first(block); use; use = ir.uses.next(use)) {
    const op = ir.op(ir.uses.user(use));
    if ((op === Op.LoopMerge || op === Op.SelectionMerge) && ir.uses.index(use) === index) return ir.uses.user(use);
  }
  return NONE;
}

/** Whether a block is a merge block or a continue target, if only of a dead header, which forms no construct. */
export function hasRole(ir: Ir, block: Block): boolean {
  return declaringMerge(ir, block, 0) !== NONE || declaringMerge(ir, block, 1) !== NONE;
}

/** A new block with no instructions, not even a terminator. */
export function addBlockAfter(ir: Ir, block: Block): Block {
  return ir.insertAfter(block, ir.createBlock());
}

/** Makes phis that name `from` as a predecessor name `to` instead: in one block, or in every block. */
export function renamePredecessor(ir: Ir, from: Block, to: Block, inBlock: Block = NONE): void {
  for (let use = ir.uses.first(from), next = use; use; use = next) {
    next = ir.uses.next(use);
    const user = ir.uses.user(use);
    if (ir.op(user) === Op.Phi && (!inBlock || ir.blockOf(user) === inBlock)) ir.setUse(use, to);
  }
}

/** Points the edges from `block` to one target at another. Phis are the caller's business. */
export function redirectBranch(ir: Ir, block: Block, from: Block, to: Block): void {
  const branch = ir.terminator(block);
  for (let use = ir.uses.first(from); use && ir.op(branch) === Op.Switch; ) {
    const next = ir.uses.next(use);
    if (ir.uses.user(use) === branch) ir.setUse(use, to);
    use = next;
  }
  const end = ir.op(branch) === Op.Switch ? 0 : Math.min(ir.operandCount(branch), 3);
  for (let i = 0; i < end; i++) if (ir.operand(branch, i) === from) ir.setOperand(branch, i, to);
}

/**
 * Moves `at` and the rest of its block into a new block, which the old one branches to, and returns that.
 * The block must not be a loop header (see `splitLoopHeader`), and `at` no phi or variable.
 */
export function splitBlock(ir: Ir, at: Inst): Block {
  const block = ir.blockOf(at);
  const tail = addBlockAfter(ir, block);
  ir.moveTail(at, tail);
  renamePredecessor(ir, block, tail);
  Builder.atEnd(ir, block).branch(tail);
  localizeHandles(ir, tail);
  return tail;
}

/** Leaves a loop header with only its phis, its OpLoopMerge and a branch to a new block, which it returns. */
export function splitLoopHeader(ir: Ir, header: Block): Block {
  const merge = ir.mergeInst(header);
  const [mergeBlock, continueTarget] = [ir.flow.mergeBlock(header), ir.flow.continueTarget(header)];
  ir.detach(merge);
  const body = splitBlock(ir, ir.flow.blockStart(header));
  ir.insertBefore(ir.terminator(header), merge);
  const targets = ir.flow.targets(body);
  if (targets.includes(header)) {
    ir.setOperand(merge, OpLoopMerge.ContinueTarget, splitBlock(ir, ir.terminator(body)));
  } else if (targets.length > 1 && !targets.some((target) => target === mergeBlock || target === continueTarget)) {
    // The OpLoopMerge stood for this two-way branch, which now needs a merge block of its own.
    const never = addBlockAfter(ir, body);
    Builder.before(ir, ir.terminator(body)).selectionMerge(never);
    Builder.atEnd(ir, never).emit(Op.Unreachable, NONE, []);
  }
  return body;
}

/** A new block before `target` that takes over the edges from some of its predecessors, with phis where needed. */
export function interposeBlock(ir: Ir, target: Block, predecessors: readonly Block[]): Block {
  const block = ir.insertBefore(target, ir.createBlock());
  Builder.atEnd(ir, block).branch(target);
  const moved = new Set<Inst>(predecessors);
  for (const phi of ir.flow.phis(target)) {
    const [taken, kept]: Inst[][] = [[], []];
    for (let i = 0; i < ir.operandCount(phi); i += 2) {
      (moved.has(ir.operand(phi, i + 1)) ? taken : kept).push(ir.operand(phi, i), ir.operand(phi, i + 1));
    }
    if (kept.length === 0 && taken.length > 0) {
      ir.prepend(block, phi);
      continue;
    }
    const value = taken.length > 0 ? addPhi(ir, block, ir.typeOf(phi), taken) : ir.constants.undef(ir.typeOf(phi));
    if (taken.length > 0) ir.decorations.copy(phi, value);
    ir.setOperands(phi, [...kept, value, block]);
  }
  for (const predecessor of predecessors) redirectBranch(ir, predecessor, target, block);
  return block;
}

/** Gives a block's phis one entry for each predecessor that it has now. New entries are undefined. */
export function syncPhis(ir: Ir, block: Block): void {
  const phis = ir.flow.phis(block);
  if (phis.length === 0) return;
  const predecessors = predecessorsOf(ir, block);
  for (const phi of phis) {
    const missing = new Set<Inst>(predecessors);
    const entries: Inst[] = [];
    for (let i = 0; i < ir.operandCount(phi); i += 2) {
      if (missing.delete(ir.operand(phi, i + 1))) entries.push(ir.operand(phi, i), ir.operand(phi, i + 1));
    }
    if (missing.size === 0 && entries.length === ir.operandCount(phi)) continue;
    for (const predecessor of missing) entries.push(ir.constants.undef(ir.typeOf(phi)), predecessor);
    ir.setOperands(phi, entries);
  }
}

/** Ends a block with a switch that has only a default: a construct that any code inside can break out of. */
export function makeBreakable(ir: Ir, header: Block, body: Block, merge: Block): void {
  const branch = ir.terminator(header);
  Builder.before(ir, branch).selectionMerge(merge);
  ir.rewrite(branch, Op.Switch, [ir.constants.int(ir.types.anyInt32(), 0), body]);
}

/** Appends to a block the one that it branches to, whose only predecessor it is. It takes over that block's roles. */
export function fuseBlocks(ir: Ir, block: Block, next: Block): void {
  while (ir.op(ir.first(next)) === Op.Phi) replaceValue(ir, ir.first(next), ir.operand(ir.first(next), OpPhi.Variable));
  const loopMerge = ir.mergeInst(block);
  const isDeclared = hasRole(ir, next);
  ir.erase(ir.terminator(block));
  ir.debug.records.move(next, ir.last(block) || block);
  ir.moveTail(ir.first(next), block);
  if (loopMerge) ir.insertBefore(ir.terminator(block), loopMerge);
  else if (isDeclared) ir.insertAfter(next, block);
  ir.replace(next, block);
}
