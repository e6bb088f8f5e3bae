import fc from "fast-check";
import { expect, test } from "vitest";
import { callGraphOf } from "../../src/analysis/call-graph.js";
import { addFunction, Builder } from "../../src/ir/builder.js";
import { Ir } from "../../src/ir/ir.js";
import { graphs, type Node, reach } from "../support/graphs.js";

test("recursion, reachability and the bottom-up order match their definitions", () => {
  const holds = (nodes: Node[]) => {
    const ir = new Ir();
    const functions = nodes.map(() => addFunction(ir, ir.types.void(), []));
    const callees = (fn) => nodes[functions.indexOf(fn)].targets.map((target) => functions[target]);
    for (const fn of functions) {
      const builder = Builder.atEnd(ir, ir.append(fn, ir.createBlock()));
      for (const callee of callees(fn)) builder.call(callee, []);
      builder.return();
    }
    const graph = callGraphOf(ir);
    expect(graph.bottomUp.toSorted()).toEqual(functions.toSorted());
    for (const fn of functions) {
      expect(graph.isRecursive(fn)).toBe(reach(callees(fn), callees).has(fn));
      expect(graph.reachableFrom([fn])).toEqual(reach([fn], callees));
      for (const callee of callees(fn).filter((each) => !reach([each], callees).has(fn))) {
        expect(graph.bottomUp.indexOf(callee)).toBeLessThan(graph.bottomUp.indexOf(fn));
      }
    }
  };
  fc.assert(fc.property(graphs, holds), { seed: 1, numRuns: 100 });
});
