import fc from "fast-check";
import { expect, test } from "vitest";
import { structuralCfgOf } from "../../src/analysis/cfg.js";
import { constructsOf } from "../../src/analysis/constructs.js";
import { structuralDominatorsOf, structuralPostDominatorsOf } from "../../src/analysis/dominators.js";
import { loopsOf } from "../../src/analysis/loops.js";
import { loadModule } from "../../src/format/read-module.js";
import { generateModule } from "../../src/lab/generate/generate.js";
import { functionOf, graphs, type Node, reach } from "../support/graphs.js";

test("constructs and structured loops hold the blocks that §2.11.2 defines", () => {
  let seen = 0;
  for (let seed = 1; seed <= 12; seed++) {
    const ir = loadModule(generateModule(seed));
    for (const fn of ir.bodies()) {
      const [cfg, constructs, loops] = [structuralCfgOf(ir, fn), constructsOf(ir, fn), loopsOf(ir, fn)];
      const [tree, postTree] = [structuralDominatorsOf(ir, fn), structuralPostDominatorsOf(ir, fn)];
      for (const construct of constructs.all.filter(({ header }) => cfg.isReachable(header))) {
        const { header, merge, continueTarget } = construct;
        const defined = cfg.order.filter((block) => tree.dominates(header, block) && !tree.dominates(merge, block));
        const isWithin = (inner) => inner !== undefined && (inner === construct || isWithin(inner.parent));
        expect(constructs.blocksOf(construct)).toEqual(defined);
        expect(cfg.order.filter((block) => isWithin(constructs.of(block)))).toEqual(defined);
        seen++;
        if (!continueTarget) continue;
        const loop = loops.of(header);
        expect(cfg.order.filter((block) => loops.contains(loop, block))).toEqual(defined);
        const continuing = defined.filter(
          (b) => tree.dominates(continueTarget, b) && postTree.dominates(loop.latches[0], b),
        );
        const continues = (inner) => inner !== undefined && (inner === construct || continues(inner.withinContinueOf));
        expect(defined.filter((block) => continues(constructs.continueConstructOf(block)))).toEqual(continuing);
      }
    }
  }
  expect(seen).toBeGreaterThan(50);
});

test("without merge instructions, a loop is what reaches a back edge without passing its header", () => {
  const holds = (nodes: Node[]) => {
    const { ir, fn, blocks } = functionOf(nodes.map(({ targets }) => ({ targets, declares: [] })));
    const [cfg, tree, loops] = [structuralCfgOf(ir, fn), structuralDominatorsOf(ir, fn), loopsOf(ir, fn)];
    for (const header of blocks) {
      const inside = (block) => cfg.predecessors(block).filter((from) => tree.dominates(header, from));
      const loop = loops.all.find((each) => each.header === header);
      expect(loop !== undefined).toBe(inside(header).length > 0);
      if (loop) expect(new Set(loops.blocksOf(loop))).toEqual(reach([header], inside));
    }
  };
  fc.assert(fc.property(graphs, holds), { seed: 1, numRuns: 200 });
});

test("constructs and loops are defined on any graph", () => {
  const holds = (nodes: Node[]) => {
    const { ir, fn, blocks } = functionOf(nodes);
    const constructs = constructsOf(ir, fn);
    expect(blocks.map((block) => constructs.headedBy(block)?.merge ?? 0)).toEqual(
      blocks.map((block) => ir.flow.mergeBlock(block)),
    );
    const loops = loopsOf(ir, fn);
    for (const header of blocks.filter((block) => ir.flow.isLoopHeader(block)))
      expect(loops.of(header).header).toBe(header);
  };
  fc.assert(fc.property(graphs, holds), { seed: 1, numRuns: 200 });
});
