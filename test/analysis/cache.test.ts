import { expect, test } from "vitest";
import { analysisCounts, functionAnalysis } from "../../src/analysis/cache.js";
import { cfgOf } from "../../src/analysis/cfg.js";
import { Builder } from "../../src/ir/builder.js";
import { NONE } from "../../src/ir/handles.js";
import { Op } from "../../src/spirv/enums.js";
import { functionOf } from "../support/graphs.js";

const diamond = () => functionOf([[1, 2], [3], [3], []].map((targets) => ({ targets, declares: [] })));

test("an edit that leaves the edges alone keeps the graph", () => {
  const { ir, fn, blocks } = diamond();
  const cfg = cfgOf(ir, fn);
  Builder.before(ir, ir.terminator(blocks[1])).emit(Op.Nop, NONE, []);
  ir.setOperand(ir.terminator(blocks[0]), 0, ir.constants.bool(false));
  expect(cfgOf(ir, fn)).toBe(cfg);
  expect(analysisCounts(ir).find(({ name }) => name === "cfg")).toEqual({ name: "cfg", computed: 1, reused: 1 });
});

test.each([
  ["retargeting a branch", (ir, blocks) => ir.setOperand(ir.terminator(blocks[1]), 0, blocks[2])],
  ["rewriting a branch", (ir, blocks) => ir.rewrite(ir.terminator(blocks[1]), Op.Return, [])],
  ["replacing a block", (ir, blocks) => ir.replace(blocks[1], blocks[2])],
  ["moving a block", (ir, blocks) => ir.insertAfter(blocks[2], blocks[1])],
])("%s gives a new graph", (_, edit) => {
  const { ir, fn, blocks } = diamond();
  const cfg = cfgOf(ir, fn);
  edit(ir, blocks);
  expect(cfgOf(ir, fn)).not.toBe(cfg);
});

test("checking mode catches an analysis that depends on more than it says", () => {
  const length = functionAnalysis("misdeclared", "edges", (ir, fn) => ir.children(ir.entryBlock(fn)).length);
  const { ir, fn, blocks } = diamond();
  length(ir, fn);
  Builder.before(ir, ir.terminator(blocks[0])).emit(Op.Nop, NONE, []);
  expect(() => length(ir, fn)).toThrow(/"misdeclared" is stale/);
});
