import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cfgOf, structuralCfgOf } from "../../src/analysis/cfg.js";
import {
  dominatorsOf,
  postDominatorsOf,
  structuralDominatorsOf,
  structuralPostDominatorsOf,
} from "../../src/analysis/dominators.js";
import { frontiersOf } from "../../src/analysis/frontiers.js";
import { functionOf, graphs, type Node, reach } from "../support/graphs.js";

const settings = { seed: 1, numRuns: 150 };
const edgesOf = (nodes: Node[], structural: boolean) =>
  nodes.map(({ targets, declares }) => [...new Set([...targets, ...(structural ? declares : [])])]);
const reversed = (edges: number[][]) =>
  edges.map((_, to) => [...edges.keys()].filter((from) => edges[from].includes(to)));

/** The documented augmentation: given roots, then blocks with no way in, then whatever is left. */
function rootsOf(edges: number[][], given: number[], leftovers: number[]): number[] {
  const sources = reversed(edges);
  const roots: number[] = [];
  for (const node of [...given, ...[...edges.keys()].filter((each) => sources[each].length === 0), ...leftovers]) {
    if (!reach(roots, (each) => edges[each]).has(node)) roots.push(node);
  }
  return roots;
}

describe.each([
  ["ordinary", false, cfgOf, dominatorsOf, postDominatorsOf],
  ["structural", true, structuralCfgOf, structuralDominatorsOf, structuralPostDominatorsOf],
] as const)("%s", (_, structural, graphOf, forward, backward) => {
  test("the graph has the edges and the reachable blocks of the function", () => {
    const holds = (nodes: Node[]) => {
      const { ir, fn, blocks } = functionOf(nodes);
      const edges = edgesOf(nodes, structural);
      const cfg = graphOf(ir, fn);
      const indices = (list) => list.map((block) => blocks.indexOf(block)).sort();
      expect(blocks.map((block) => indices(cfg.successors(block)))).toEqual(edges.map((list) => list.toSorted()));
      expect(blocks.map((block) => indices(cfg.predecessors(block)))).toEqual(
        reversed(edges).map((list) => list.sort()),
      );
      expect(indices(cfg.order)).toEqual([...reach([0], (node) => edges[node])].sort());
    };
    fc.assert(fc.property(graphs, holds), settings);
  });

  test("a dominates b exactly when every path to b passes through a", () => {
    const holds = (nodes: Node[]) => {
      const { ir, fn, blocks } = functionOf(nodes);
      const all = edgesOf(nodes, structural);
      const live = reach([0], (node) => all[node]);
      const edges = all.map((list, from) => list.filter((to) => live.has(from) || !live.has(to)));
      const roots = rootsOf(edges, [0], [...edges.keys()]);
      const tree = forward(ir, fn);
      const expected = blocks.map((_, a) => blocks.map((_, b) => !reach(roots, (node) => edges[node], a).has(b)));
      expect(blocks.map((a) => blocks.map((b) => tree.dominates(a, b)))).toEqual(expected);
    };
    fc.assert(fc.property(graphs, holds), settings);
  });

  test("a post-dominates b exactly when every path from b passes through a", () => {
    const holds = (nodes: Node[]) => {
      const { ir, fn, blocks } = functionOf(nodes);
      const edges = reversed(edgesOf(nodes, structural));
      const roots = rootsOf(edges, [], [...edges.keys()].reverse());
      const tree = backward(ir, fn);
      const expected = blocks.map((_, a) => blocks.map((_, b) => !reach(roots, (node) => edges[node], a).has(b)));
      expect(blocks.map((a) => blocks.map((b) => tree.dominates(a, b)))).toEqual(expected);
      for (const block of blocks) for (const child of tree.children(block)) expect(tree.parent(child)).toBe(block);
    };
    fc.assert(fc.property(graphs, holds), settings);
  });
});

test("a block's frontier is where it dominates a predecessor but not, strictly, the block", () => {
  const holds = (nodes: Node[]) => {
    const { ir, fn } = functionOf([{ targets: [1], declares: [] }, ...nodes.map(shifted)]);
    const [cfg, tree, frontiers] = [cfgOf(ir, fn), dominatorsOf(ir, fn), frontiersOf(ir, fn)];
    for (const block of cfg.order) {
      const isFrontier = (join) =>
        !tree.strictlyDominates(block, join) && cfg.predecessors(join).some((from) => tree.dominates(block, from));
      expect(frontiers[ir.flow.blockNumber(block)]).toEqual(cfg.order.filter(isFrontier));
    }
  };
  const shifted = ({ targets }: Node) => ({ targets: targets.map((target) => target + 1), declares: [] });
  fc.assert(fc.property(graphs, holds), settings);
});

test("a chain of 100,000 blocks needs no deep recursion", () => {
  const size = 100_000;
  const { ir, fn, blocks } = functionOf(
    Array.from({ length: size }, (_, i) => ({ targets: i + 1 < size ? [i + 1] : [], declares: [] })),
  );
  expect(dominatorsOf(ir, fn).parent(blocks[size - 1])).toBe(blocks[size - 2]);
});
