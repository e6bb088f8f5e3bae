import { type Block, type Fn, NONE } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import { functionAnalysis } from "./cache.js";

const NO_BLOCKS: readonly Block[] = [];

/** An array with one entry for each block number. */
export function perBlock<T>(bound: number, initial: T): T[] {
  const array: T[] = [];
  for (let i = 0; i < bound; i++) array.push(initial);
  return array;
}

/** A function's control-flow graph. The structural one adds edges from headers to their merge and continue blocks. */
export class Cfg {
  /** Every block, in layout order. */
  readonly blocks: readonly Block[];
  /**
   * The reachable blocks in reverse postorder. In the structural graph this is the structured order, in which the
   * blocks of a construct are consecutive and its merge block follows them.
   */
  readonly order: readonly Block[];
  /** `ir.blockNumber` of every block here is below this. */
  readonly bound: number;
  private readonly successorLists: (readonly Block[])[];
  private readonly predecessorLists: (readonly Block[])[];
  private readonly positions: number[];

  constructor(
    readonly ir: Ir,
    readonly fn: Fn,
    readonly isStructural: boolean,
  ) {
    this.blocks = ir.blocks(fn);
    this.bound = ir.stateOf(fn).blockBound;
    this.successorLists = perBlock(this.bound, NO_BLOCKS);
    this.predecessorLists = perBlock(this.bound, NO_BLOCKS);
    this.positions = perBlock(this.bound, -1);
    for (const block of this.blocks) this.addEdgesFrom(block);
    this.order = this.reversePostorder();
  }

  /** Distinct successors, in operand order; in the structural graph the continue target and merge block come last. */
  successors(block: Block): readonly Block[] {
    const number = this.ir.blockNumber(block);
    return number < this.bound ? this.successorLists[number] : NO_BLOCKS;
  }

  /** Distinct predecessors, unreachable ones included, in layout order. */
  predecessors(block: Block): readonly Block[] {
    const number = this.ir.blockNumber(block);
    return number < this.bound ? this.predecessorLists[number] : NO_BLOCKS;
  }

  /** The index of a block in `order`, or -1. */
  position(block: Block): number {
    const number = this.ir.blockNumber(block);
    return number < this.bound ? this.positions[number] : -1;
  }

  isReachable(block: Block): boolean {
    return this.position(block) >= 0;
  }

  private addEdgesFrom(block: Block): void {
    const { ir } = this;
    const branch = ir.terminator(block);
    const op = ir.op(branch);
    const merge = this.isStructural ? ir.mergeBlock(block) : NONE;
    const continueTarget = merge ? ir.continueTarget(block) : NONE;
    const first = op === Op.Branch ? 0 : 1;
    const end = op === Op.Branch || op === Op.BranchConditional || op === Op.Switch ? ir.operandCount(branch) : 0;
    for (let i = first; i < end; i++) {
      const target = ir.blockOperand(branch, i);
      if (ir.isIdOperand(branch, i) && target !== merge && target !== continueTarget) this.addEdge(block, target);
    }
    if (continueTarget) this.addEdge(block, continueTarget);
    if (merge) this.addEdge(block, merge);
  }

  private addEdge(from: Block, to: Block): void {
    const { ir } = this;
    // An invalid module can branch to anything; the validator reports that, and the graph ignores it.
    if (ir.op(to) !== Op.Label || ir.parent(to) !== this.fn) return;
    const predecessors = this.predecessorLists[ir.blockNumber(to)];
    if (predecessors !== NO_BLOCKS && predecessors[predecessors.length - 1] === from) return;
    addTo(this.predecessorLists, ir.blockNumber(to), from);
    addTo(this.successorLists, ir.blockNumber(from), to);
  }

  /** Successors are visited last to first, which puts them in order first to last. */
  private reversePostorder(): Block[] {
    const { ir, positions } = this;
    const order: Block[] = [];
    const stack = this.blocks.slice(0, 1);
    // Until it is final, a block's entry in `positions` counts the successors that are left to visit.
    for (const entry of stack) positions[ir.blockNumber(entry)] = this.successors(entry).length;
    while (stack.length > 0) {
      const number = ir.blockNumber(stack[stack.length - 1]);
      if (positions[number] === 0) {
        order.push(stack.pop() as Block);
        continue;
      }
      const next = this.successorLists[number][--positions[number]];
      if (positions[ir.blockNumber(next)] >= 0) continue;
      positions[ir.blockNumber(next)] = this.successors(next).length;
      stack.push(next);
    }
    order.reverse();
    for (let i = 0; i < order.length; i++) positions[ir.blockNumber(order[i])] = i;
    return order;
  }
}

function addTo(lists: (readonly Block[])[], number: number, block: Block): void {
  if (lists[number] === NO_BLOCKS) lists[number] = [block];
  else (lists[number] as Block[]).push(block);
}

export const cfgOf = functionAnalysis("cfg", "edges", (ir, fn) => new Cfg(ir, fn, false));
export const structuralCfgOf = functionAnalysis("structural-cfg", "edges", (ir, fn) => new Cfg(ir, fn, true));
