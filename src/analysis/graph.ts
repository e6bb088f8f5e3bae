/** An array with one number for each block number. V8 would store them all as objects if this made any other kind. */
export function perBlock<T extends number = number>(bound: number, initial: NoInfer<T>): T[] {
  const array = new Array<T>(bound);
  for (let i = 0; i < bound; i++) array[i] = initial;
  return array;
}

/** The edges of a graph on small numbers, all in one array: those of `node` are from `starts[node]` to `ends[node]`. */
export class Edges {
  readonly starts: number[];
  readonly ends: number[];

  constructor(
    readonly bound: number,
    readonly targets: number[] = [],
  ) {
    this.starts = perBlock(bound, 0);
    this.ends = perBlock(bound, 0);
  }

  count(node: number): number {
    return this.ends[node] - this.starts[node];
  }

  /** The same edges the other way round. Each node's are in the order that their sources have in `nodes`. */
  reversed(nodes: readonly number[]): Edges {
    const { targets } = this;
    const result = new Edges(this.bound, targets.slice());
    const { starts, ends } = result;
    for (let i = 0; i < targets.length; i++) ends[targets[i]]++;
    for (let node = 0, at = 0; node < this.bound; node++) {
      starts[node] = at;
      at += ends[node];
      ends[node] = starts[node];
    }
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      for (let at = this.starts[node]; at < this.ends[node]; at++) result.targets[ends[targets[at]]++] = node;
    }
    return result;
  }
}

/** Gives nodes vertex numbers in depth-first order, taking each one's edges last to first. Vertex 0 is a pseudo-root. */
export class DepthFirstSearch {
  /** The node of each vertex. */
  readonly nodes: number[];
  /** The vertex of each node, or 0. */
  readonly vertices: number[];
  /** The vertex from which each was first reached. */
  readonly parents: number[];
  readonly postorder: number[];
  vertexCount = 1;
  /** The edge after the next one to take, for each vertex. */
  private readonly cursors: number[];

  constructor(
    private readonly edges: Edges,
    nodeCount: number,
  ) {
    this.vertices = perBlock(edges.bound, 0);
    this.nodes = perBlock(nodeCount + 1, 0);
    this.parents = perBlock(nodeCount + 1, 0);
    this.cursors = perBlock(nodeCount + 1, 0);
    this.postorder = perBlock(nodeCount, 0);
  }

  /** Makes a node a child of the pseudo-root, unless it has been reached. */
  searchFrom(root: number): void {
    const { edges, nodes, vertices, parents, cursors } = this;
    if (vertices[root] !== 0) return;
    let finished = this.vertexCount - 1;
    for (let vertex = this.discover(root, 0); vertex !== 0; ) {
      if (cursors[vertex] === edges.starts[nodes[vertex]]) {
        this.postorder[finished++] = vertex;
        vertex = parents[vertex];
        continue;
      }
      const next = edges.targets[--cursors[vertex]];
      if (vertices[next] === 0) vertex = this.discover(next, vertex);
    }
  }

  private discover(node: number, parent: number): number {
    const vertex = this.vertexCount++;
    this.vertices[node] = vertex;
    this.nodes[vertex] = node;
    this.parents[vertex] = parent;
    this.cursors[vertex] = this.edges.ends[node];
    return vertex;
  }
}

/**
 * The immediate dominator of each vertex, by the Semi-NCA algorithm of Georgiadis, Tarjan and Werneck. `sources` are
 * the search's edges reversed. Those from later vertices into the ones below `closedEnd` do not count.
 */
export function immediateDominators(search: DepthFirstSearch, sources: Edges, closedEnd: number): number[] {
  const { nodes, vertices, parents, vertexCount } = search;
  const ancestors = parents.slice();
  const semis = parents.slice();
  const best = parents.slice();
  const path: number[] = [];
  for (let v = vertexCount - 1; v > 0; v--) {
    for (let at = sources.starts[nodes[v]], end = sources.ends[nodes[v]]; at < end; at++) {
      const u = vertices[sources.targets[at]];
      if (u === v || (u >= closedEnd && v < closedEnd)) continue;
      if (u > v) {
        for (let w = u; ancestors[w] > v; w = ancestors[w]) path.push(w);
        while (path.length > 0) {
          const w = path.pop() as number;
          best[w] = Math.min(best[w], best[ancestors[w]]);
          ancestors[w] = ancestors[ancestors[w]];
        }
      }
      semis[v] = Math.min(semis[v], u > v ? best[u] : u);
    }
    best[v] = semis[v];
  }
  const idoms = parents.slice();
  for (let v = 1; v < vertexCount; v++) while (idoms[v] > semis[v]) idoms[v] = idoms[idoms[v]];
  return idoms;
}
