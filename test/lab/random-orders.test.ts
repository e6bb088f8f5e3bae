import { expect, test } from "vitest";
import { cfgOf } from "../../src/analysis/cfg.js";
import { validate } from "../../src/api.js";
import { decode } from "../../src/format/decode.js";
import { run } from "../../src/interpret/index.js";
import { generateModule } from "../../src/lab/generate/generate.js";
import { OrderTester, preservingSteps, randomOrder } from "../../src/lab/random-orders.js";
import { builtInPasses } from "../../src/passes/registry.js";
import { pipelineFlags } from "../../src/pipeline/config-text.js";
import { passes } from "../../src/pipeline/pipeline.js";
import { Random } from "../../src/spirv/random.js";
import { WRONG_PASSES } from "../support/wrong-passes.js";

const SEEDS = Array.from({ length: 24 }, (_, index) => index + 1);

test("generated modules are repeatable, valid, and end with defined results", () => {
  expect(generateModule(7)).toEqual(generateModule(7));
  for (const seed of SEEDS) {
    const module = generateModule(seed);
    expect(validate(module, { targetEnv: "vulkan1.1" }).diagnostics).toEqual([]);
    const { status, outputs } = run(module, { inputs: { seed } });
    expect(status).toBe("finished");
    expect(outputs["set 0 binding 0"].map(({ value }) => value)).not.toContain(null);
  }
});

test("generated modules have the shapes that compilers do not emit", () => {
  const shapes = new Set<string>();
  for (const ir of SEEDS.map((seed) => decode(generateModule(seed)))) {
    for (const cfg of ir.bodies().map((fn) => cfgOf(ir, fn))) {
      for (const [index, block] of cfg.blocks.entries()) {
        const merge = ir.flow.mergeBlock(block);
        if (ir.flow.continueTarget(block) === block) shapes.add("single-block loop");
        if (merge && cfg.blocks.indexOf(merge) < index) shapes.add("merge block before its header");
        if (cfg.isReachable(block)) continue;
        if (ir.flow.isLoopHeader(block)) shapes.add("unreachable cycle");
        if (cfg.successors(block).some((next) => cfg.isReachable(next) && ir.flow.phis(next).length > 0))
          shapes.add("dead edge into a phi");
      }
    }
  }
  expect([...shapes].sort()).toEqual([
    "dead edge into a phi",
    "merge block before its header",
    "single-block loop",
    "unreachable cycle",
  ]);
});

test("random orders keep generated modules valid and the same", () => {
  const [random, steps] = [new Random(1), preservingSteps()];
  for (const seed of SEEDS) {
    const tester = new OrderTester(generateModule(seed, 12), "vulkan1.1");
    for (let count = 0; count < 5; count++) {
      const order = randomOrder(random, steps);
      expect(tester.test(order), `seed ${seed}: ${pipelineFlags(order.pipeline).join(" ")}`).toMatchObject({
        kind: "same",
      });
    }
  }
});

test.each([
  ["subtract-for-add", "different"],
  ["drop-merges", "invalid"],
  ["throw-up", "crashed"],
])("an order with --%s is found %s", (name, kind) => {
  const tester = new OrderTester(generateModule(1), "vulkan1.1", builtInPasses.with(...WRONG_PASSES));
  expect(tester.test({ pipeline: passes("ssa-rewrite", name), strictFloat: false }).kind).toBe(kind);
});
