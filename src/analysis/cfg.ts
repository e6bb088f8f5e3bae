import { type Block, type Fn, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import { isBranch } from "../spirv/opcodes.js";
import { Merge, OpLoopMerge } from "../spirv/operand-names.js";
import { functionAnalysis } from "./cache.js";
import { DepthFirstSearch, Edges, perBlock } from "./graph.js";

const NO_BLOCKS: readonly Block[] = [];

/** A function's control-flow graph. The structural one adds edges from headers to their merge and continue blocks. */
export class Cfg {
  /** Every block, in layout order. */
  readonly blocks: readonly Block[];
  /**
   * The reachable blocks in reverse postorder. In the structural graph this is the structured order, in which the
   * blocks of a construct are consecutive and its merge block follows them.
   */
  readonly order: readonly Block[];
  /** `ir.flow.blockNumber` of every block here is below this. */
  readonly bound: number;
  /** The same graph on block numbers, for other analyses. */
  readonly numbered: NumberedGraph;
  private readonly positions: number[];
  /** Lists of successors and predecessors, made when they are first asked for. */
  readonly #lists: (readonly Block[] | undefined)[];

  constructor(
    readonly ir: ReadonlyIr,
    readonly fn: Fn,
    readonly isStructural: boolean,
  ) {
    this.blocks = ir.blocks(fn);
    this.bound = ir.flow.blockBound(fn);
    this.numbered = new NumberedGraph(this);
    this.#lists = new Array<readonly Block[] | undefined>(2 * this.bound);
    const { labels, search } = this.numbered;
    const count = search.vertexCount - 1;
    const order = perBlock<Block>(count, NONE);
    this.positions = perBlock(this.bound, -1);
    for (let position = 0; position < count; position++) {
      const number = search.nodes[search.postorder[count - 1 - position]];
      order[position] = labels[number];
      this.positions[number] = position;
    }
    this.order = order;
  }

  /** Distinct successors, in operand order; in the structural graph the continue target and merge block come last. */
  successors(block: Block): readonly Block[] {
    return this.list(this.numbered.forward, this.ir.flow.blockNumber(block), 0);
  }

  /** Distinct predecessors, unreachable ones included, in layout order. */
  predecessors(block: Block): readonly Block[] {
    return this.list(this.numbered.backward, this.ir.flow.blockNumber(block), this.bound);
  }

  predecessorCount(block: Block): number {
    const number = this.ir.flow.blockNumber(block);
    return number < this.bound ? this.numbered.backward.count(number) : 0;
  }

  /** The index of a block in `order`, or -1. */
  position(block: Block): number {
    const number = this.ir.flow.blockNumber(block);
    return number < this.bound ? this.positions[number] : -1;
  }

  isReachable(block: Block): boolean {
    return this.position(block) >= 0;
  }

  /** Whether an edge leads to a reachable block from itself, or from one later in `order`. */
  hasBackEdgeInto(block: Block): boolean {
    const { starts, ends, targets } = this.numbered.backward;
    const number = this.ir.flow.blockNumber(block);
    for (let at = starts[number]; at < ends[number]; at++) {
      if (this.positions[targets[at]] >= this.positions[number]) return true;
    }
    return false;
  }

  private list(edges: Edges, number: number, offset: number): readonly Block[] {
    if (number >= this.bound) return NO_BLOCKS;
    const known = this.#lists[offset + number];
    if (known) return known;
    const list = perBlock<Block>(edges.count(number), NONE);
    for (let i = 0; i < list.length; i++) list[i] = this.numbered.labels[edges.targets[edges.starts[number] + i]];
    this.#lists[offset + number] = list;
    return list;
  }
}

export class NumberedGraph {
  /** The block of each number. */
  readonly labels: Block[];
  /** The numbers of the blocks, in layout order. */
  readonly nodes: number[];
  readonly forward: Edges;
  readonly backward: Edges;
  /** From the entry block. */
  readonly search: DepthFirstSearch;

  constructor({ ir, fn, blocks, bound, isStructural }: Cfg) {
    this.labels = perBlock<Block>(bound, NONE);
    this.nodes = perBlock(blocks.length, 0);
    this.forward = new Edges(bound);
    const { starts, ends, targets } = this.forward;
    const lastSources = perBlock(bound, -1);
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index];
      const from = ir.flow.blockNumber(block);
      const branch = ir.terminator(block);
      const declaration = isStructural ? ir.mergeInst(block) : NONE;
      const merge = declaration ? ir.blockOperand(declaration, Merge.MergeBlock) : NONE;
      const continueTarget =
        ir.op(declaration) === Op.LoopMerge ? ir.blockOperand(declaration, OpLoopMerge.ContinueTarget) : NONE;
      const count = isBranch(ir.op(branch)) ? ir.operandCount(branch) : 0;
      this.labels[from] = block;
      this.nodes[index] = from;
      starts[from] = targets.length;
      // Two more rounds than there are operands take in the continue target and the merge block.
      for (let i = ir.op(branch) === Op.Branch || count === 0 ? 0 : 1; i < (merge ? count + 2 : count); i++) {
        const to = i < count ? ir.blockOperand(branch, i) : i === count ? continueTarget : merge;
        if (i < count && (!ir.isIdOperand(branch, i) || to === merge || to === continueTarget)) continue;
        // An invalid module can branch to anything; the validator reports that, and the graph ignores it.
        if (ir.op(to) !== Op.Label || ir.parent(to) !== fn || lastSources[ir.flow.blockNumber(to)] === from) continue;
        lastSources[ir.flow.blockNumber(to)] = from;
        targets.push(ir.flow.blockNumber(to));
      }
      ends[from] = targets.length;
    }
    this.backward = this.forward.reversed(this.nodes);
    this.search = new DepthFirstSearch(this.forward, blocks.length);
    if (blocks.length > 0) this.search.searchFrom(this.nodes[0]);
  }
}

export const cfgOf = functionAnalysis("cfg", "edges", (ir, fn) => new Cfg(ir, fn, false));
export const structuralCfgOf = functionAnalysis("structural-cfg", "edges", (ir, fn) => new Cfg(ir, fn, true));
