import { type Block, type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { functionAnalysis } from "./cache.js";
import { type Cfg, cfgOf, type NumberedGraph, structuralCfgOf } from "./cfg.js";
import { DepthFirstSearch, immediateDominators, perBlock } from "./graph.js";

/**
 * A dominator or post-dominator tree that holds every block, under a pseudo-root.
 *
 * For dominators the root leads to the entry block, then to blocks without predecessors, then to the first block of
 * whatever is still not reached. Edges from unreachable blocks into reachable ones are ignored, since no path from the
 * entry takes them. For post-dominators the root leads to the blocks without successors, then to the last block of
 * whatever is still not reached, such as an endless loop. All those choices go by layout order.
 */
export class DominatorTree {
  /** Every block, each before those that it dominates. Siblings are in the graph's reverse postorder. */
  readonly preorder: readonly Block[];
  /** The blocks that have an edge from the pseudo-root. */
  readonly roots: readonly Block[];
  private readonly ir: ReadonlyIr;
  private readonly parents: Block[];
  private readonly starts: number[];
  private readonly ends: number[];

  constructor(cfg: Cfg, isPost: boolean) {
    this.ir = cfg.ir;
    const { labels, forward, backward, search: fromEntry } = cfg.numbered;
    const search = !isPost && cfg.order.length === cfg.blocks.length ? fromEntry : searchAll(cfg.numbered, isPost);
    const idoms = immediateDominators(search, isPost ? forward : backward, isPost ? 1 : fromEntry.vertexCount);
    this.parents = perBlock<Block>(cfg.bound, NONE);
    this.starts = perBlock(cfg.bound, -1);
    this.ends = perBlock(cfg.bound, -1);

    const { nodes, postorder, vertexCount } = search;
    const roots: Block[] = [];
    const sizes = perBlock(vertexCount, 1);
    for (let v = vertexCount - 1; v > 0; v--) {
      sizes[idoms[v]] += sizes[v];
      if (search.parents[v] === 0) roots.push(labels[nodes[v]]);
    }
    this.roots = roots.reverse();
    const preorder = perBlock<Block>(vertexCount - 1, NONE);
    const nextFree = perBlock(vertexCount, 0);
    for (let i = postorder.length - 1; i >= 0; i--) {
      const v = postorder[i];
      const start = nextFree[idoms[v]];
      nextFree[idoms[v]] += sizes[v];
      nextFree[v] = start + 1;
      preorder[start] = labels[nodes[v]];
      if (idoms[v] !== 0) this.parents[nodes[v]] = labels[nodes[idoms[v]]];
      this.starts[nodes[v]] = start;
      this.ends[nodes[v]] = start + sizes[v];
    }
    this.preorder = preorder;
  }

  /** The immediate dominator, or NONE under the pseudo-root. */
  parent(block: Block): Block {
    const number = this.ir.flow.blockNumber(block);
    return number < this.parents.length ? this.parents[number] : NONE;
  }

  /** The index of a block in `preorder`, or -1 for a block that is newer than the tree. */
  start(block: Block): number {
    const number = this.ir.flow.blockNumber(block);
    return number < this.starts.length ? this.starts[number] : -1;
  }

  /** The index in `preorder` after the last block that this one dominates. */
  end(block: Block): number {
    const number = this.ir.flow.blockNumber(block);
    return number < this.ends.length ? this.ends[number] : -1;
  }

  /** Takes constant time. A block dominates itself. */
  dominates(a: Block, b: Block): boolean {
    const position = this.start(b);
    return this.start(a) <= position && position < this.end(a);
  }

  strictlyDominates(a: Block, b: Block): boolean {
    return a !== b && this.dominates(a, b);
  }

  /** Whether a value is available at the end of a block. Globals and parameters always are. */
  isAvailableIn(def: Inst, block: Block): boolean {
    const home = this.ir.blockOf(def);
    return home === NONE || this.dominates(home, block);
  }

  children(block: Block): Block[] {
    const result: Block[] = [];
    for (let at = this.start(block) + 1; at < this.end(block); at = this.end(this.preorder[at])) {
      result.push(this.preorder[at]);
    }
    return result;
  }

  /** The nearest block that dominates both, or NONE. */
  commonAncestor(a: Block, b: Block): Block {
    let ancestor = a;
    while (ancestor && !this.dominates(ancestor, b)) ancestor = this.parent(ancestor);
    return ancestor;
  }
}

/** Searches the augmented graph. */
function searchAll({ nodes, forward, backward }: NumberedGraph, isPost: boolean): DepthFirstSearch {
  const search = new DepthFirstSearch(isPost ? backward : forward, nodes.length);
  const sources = isPost ? forward : backward;
  if (!isPost) search.searchFrom(nodes[0]);
  for (const node of nodes) if (sources.count(node) === 0) search.searchFrom(node);
  for (const node of isPost ? nodes.toReversed() : nodes) search.searchFrom(node);
  return search;
}

/** Which blocks lie on every path from the entry to a block. */
export const dominatorsOf = functionAnalysis(
  "dominators",
  "edges",
  (ir, fn) => new DominatorTree(cfgOf(ir, fn), false),
);

/** Which blocks lie on every path from a block to the end of its function. */
export const postDominatorsOf = functionAnalysis(
  "post-dominators",
  "edges",
  (ir, fn) => new DominatorTree(cfgOf(ir, fn), true),
);

export const structuralDominatorsOf = functionAnalysis(
  "structural-dominators",
  "edges",
  (ir, fn) => new DominatorTree(structuralCfgOf(ir, fn), false),
);

export const structuralPostDominatorsOf = functionAnalysis(
  "structural-post-dominators",
  "edges",
  (ir, fn) => new DominatorTree(structuralCfgOf(ir, fn), true),
);
