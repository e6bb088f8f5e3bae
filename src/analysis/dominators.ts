import { type Block, type Inst, NONE } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { functionAnalysis } from "./cache.js";
import { type Cfg, cfgOf, perBlock, structuralCfgOf } from "./cfg.js";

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
  private readonly ir: Ir;
  private readonly parents: Block[];
  private readonly starts: number[];
  private readonly ends: number[];

  constructor(cfg: Cfg, isPost: boolean) {
    this.ir = cfg.ir;
    const search = new DepthFirstSearch(cfg, isPost);
    const idoms = immediateDominators(search);
    this.roots = search.roots;
    this.parents = perBlock<Block>(cfg.bound, NONE);
    this.starts = perBlock(cfg.bound, -1);
    this.ends = perBlock(cfg.bound, -1);

    const { vertices, postorder } = search;
    const sizes = perBlock(vertices.length, 1);
    for (let v = vertices.length - 1; v > 0; v--) sizes[idoms[v]] += sizes[v];
    const preorder = perBlock<Block>(vertices.length - 1, NONE);
    const nextFree = perBlock(vertices.length, 0);
    for (let i = postorder.length - 1; i >= 0; i--) {
      const v = postorder[i];
      const number = this.ir.blockNumber(vertices[v]);
      const start = nextFree[idoms[v]];
      nextFree[idoms[v]] += sizes[v];
      nextFree[v] = start + 1;
      preorder[start] = vertices[v];
      this.parents[number] = vertices[idoms[v]];
      this.starts[number] = start;
      this.ends[number] = start + sizes[v];
    }
    this.preorder = preorder;
  }

  /** The immediate dominator, or NONE under the pseudo-root. */
  parent(block: Block): Block {
    const number = this.ir.blockNumber(block);
    return number < this.parents.length ? this.parents[number] : NONE;
  }

  /** The index of a block in `preorder`, or -1 for a block that is newer than the tree. */
  start(block: Block): number {
    const number = this.ir.blockNumber(block);
    return number < this.starts.length ? this.starts[number] : -1;
  }

  /** The index in `preorder` after the last block that this one dominates. */
  end(block: Block): number {
    const number = this.ir.blockNumber(block);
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

/** Numbers the blocks of the augmented graph in depth-first order. Vertex 0 is the pseudo-root. */
class DepthFirstSearch {
  readonly vertices: Block[] = [NONE];
  readonly treeParents: number[] = [0];
  readonly postorder: number[] = [];
  readonly roots: Block[] = [];
  /** Edges from later vertices into those below this number do not count. */
  readonly reachableEnd: number;
  private readonly vertexOfNumber: number[];

  constructor(
    private readonly cfg: Cfg,
    private readonly isPost: boolean,
  ) {
    const { blocks } = cfg;
    this.vertexOfNumber = perBlock(cfg.bound, 0);
    if (!isPost && blocks.length > 0) this.searchFrom(blocks[0]);
    this.reachableEnd = this.vertices.length;
    if (this.vertices.length > blocks.length) return;
    for (const block of blocks) if (this.sources(block).length === 0) this.searchFrom(block);
    for (let i = 0; i < blocks.length; i++) this.searchFrom(blocks[isPost ? blocks.length - 1 - i : i]);
  }

  vertexOf(block: Block): number {
    return this.vertexOfNumber[this.cfg.ir.blockNumber(block)];
  }

  sources(block: Block): readonly Block[] {
    return this.isPost ? this.cfg.successors(block) : this.cfg.predecessors(block);
  }

  private targets(block: Block): readonly Block[] {
    return this.isPost ? this.cfg.predecessors(block) : this.cfg.successors(block);
  }

  private searchFrom(root: Block): void {
    if (this.vertexOf(root) !== 0) return;
    this.roots.push(root);
    const stack = [this.discover(root, 0)];
    const left = [this.targets(root).length];
    while (stack.length > 0) {
      const top = stack.length - 1;
      if (left[top] === 0) {
        left.pop();
        this.postorder.push(stack.pop() as number);
        continue;
      }
      const next = this.targets(this.vertices[stack[top]])[--left[top]];
      if (this.vertexOf(next) !== 0) continue;
      stack.push(this.discover(next, stack[top]));
      left.push(this.targets(next).length);
    }
  }

  private discover(block: Block, parent: number): number {
    this.vertexOfNumber[this.cfg.ir.blockNumber(block)] = this.vertices.length;
    this.treeParents.push(parent);
    return this.vertices.push(block) - 1;
  }
}

/** The Semi-NCA algorithm of Georgiadis, Tarjan and Werneck, without recursion. */
function immediateDominators(search: DepthFirstSearch): number[] {
  const { vertices, treeParents, reachableEnd } = search;
  const ancestors = treeParents.slice();
  const semis = treeParents.slice();
  const best = treeParents.slice();
  const path: number[] = [];
  for (let v = vertices.length - 1; v > 0; v--) {
    for (const source of search.sources(vertices[v])) {
      const u = search.vertexOf(source);
      if (u === v || (u >= reachableEnd && v < reachableEnd)) continue;
      if (u > v) {
        for (let w = u; ancestors[w] > v; w = ancestors[w]) path.push(w);
        for (let w = path.pop(); w !== undefined; w = path.pop()) {
          best[w] = Math.min(best[w], best[ancestors[w]]);
          ancestors[w] = ancestors[ancestors[w]];
        }
      }
      semis[v] = Math.min(semis[v], u > v ? best[u] : u);
    }
    best[v] = semis[v];
  }
  const idoms = treeParents.slice();
  for (let v = 1; v < vertices.length; v++) while (idoms[v] > semis[v]) idoms[v] = idoms[idoms[v]];
  return idoms;
}

export const dominatorsOf = functionAnalysis(
  "dominators",
  "edges",
  (ir, fn) => new DominatorTree(cfgOf(ir, fn), false),
);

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
