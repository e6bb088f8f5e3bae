import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";

/**
 * A stretch of code that control enters only at `first` and leaves only for `end`. It may lie within one block.
 * The phis and variables before `first` stay behind, and so do the merge instruction and terminator after `end`.
 */
export interface Region {
  readonly first: Inst;
  /** The first instruction after the region. */
  readonly end: Inst;
  /** The block of `first`, then the blocks between, then the block of `end`. */
  readonly blocks: readonly Block[];
}

/** Why a region cannot be outlined. */
export class Refusal {
  constructor(
    /** The block at fault. */
    readonly block: Block,
    /** Completes a sentence that begins with that block. */
    readonly reason: string,
    /** What the reason ends by mentioning, if anything. */
    readonly mentioned: Inst = NONE,
  ) {}
}

/** All that lies on the paths from `first` to `end`, merge and continue edges included. */
export function regionBetween(ir: Ir, first: Inst, end: Inst): Region {
  const [entry, exit] = [ir.blockOf(first), ir.blockOf(end)];
  if (entry === exit) return { first, end, blocks: [entry] };
  const reached = new Set([entry]);
  for (const block of reached) {
    for (const next of structuralTargets(ir, block)) if (next !== exit) reached.add(next);
  }
  return { first, end, blocks: [...reached, exit] };
}

/** The computation of the blocks from `entry` to `exit`. */
export function regionOfBlocks(ir: Ir, entry: Block, exit: Block): Region {
  return regionBetween(ir, ir.flow.blockStart(entry), ir.flow.blockEnd(exit));
}

export function structuralTargets(ir: Ir, block: Block): Block[] {
  const targets = ir.flow.targets(block);
  if (ir.flow.continueTarget(block)) targets.push(ir.flow.continueTarget(block));
  if (ir.flow.mergeBlock(block)) targets.push(ir.flow.mergeBlock(block));
  return targets;
}

/** The labels and instructions of a region. Regions of the same shape list them in the same order. */
export function contentsOf(ir: Ir, { first, end, blocks }: Region): Inst[] {
  const contents: Inst[] = [];
  for (const block of blocks) {
    contents.push(block);
    for (let inst = block === blocks[0] ? first : ir.first(block); inst && inst !== end; inst = ir.next(inst)) {
      contents.push(inst);
    }
  }
  return contents;
}
