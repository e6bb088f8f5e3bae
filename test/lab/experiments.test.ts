import { expect, test } from "vitest";
import { assemble, optimize, validate } from "../../src/api.js";
import { decode } from "../../src/format/decode.js";
import { ablate } from "../../src/lab/ablate.js";
import { measureCosts } from "../../src/lab/cost/cost.js";
import { enlarge } from "../../src/lab/cost/enlarge.js";
import { applyPipelinePatches, editPipeline } from "../../src/lab/edit.js";
import { metricsOf } from "../../src/lab/metrics.js";
import { passOptionFlags } from "../../src/lab/settings.js";
import { type Estimate, geometricMeanOf, growthExponent, medianOf, quantile, sum } from "../../src/lab/statistics.js";
import { Workbench } from "../../src/lab/workbench.js";
import { modulePass } from "../../src/passes/pass.js";
import { builtInPasses } from "../../src/passes/registry.js";
import { parseFlags } from "../../src/pipeline/flags.js";
import { outputBytes } from "../../src/pipeline/output.js";
import { passes, repeat } from "../../src/pipeline/pipeline.js";
import { passOptionsOf } from "../../src/pipeline/settings.js";
import { Random } from "../../src/spirv/random.js";
import { withPrelude } from "../support/fixture.js";
import { bundled, INVALID_SHADER } from "../support/lab.js";
import { BRANCHING_SHADER, refusalOf } from "../support/modules.js";

test("a workbench returns to a snapshot any number of times", () => {
  const { bytes } = bundled("skinning.vert");
  const bench = new Workbench(bytes);
  const input = bench.snapshot();
  for (const flags of ["-O", "--merge-return --ssa-rewrite", "-O"]) {
    bench.restore(input);
    expect(bench.run(flags)).toBe(true);
    expect(bench.bytes()).toEqual(optimize(bytes, { flags }));
    expect(bench.metrics()).toMatchObject({
      bytes: bench.bytes().length,
      instructions: bench.text().match(/^ *(%\w+ = )?Op/gm)?.length,
    });
  }
  expect(refusalOf(() => new Workbench(INVALID_SHADER))[0].message).toContain("dominat");
  expect(refusalOf(() => bench.run("--print-all"))[0].message).toContain("--print-all cannot be used");
});

test("an edit leaves its original alone, and its patches lead both ways", () => {
  const original = [...passes("ccp"), repeat(2, passes("merge-blocks"))];
  const { pipeline, patches, inversePatches } = editPipeline(original, (draft) => draft.reverse());
  expect([original[0].kind, pipeline[0].kind]).toEqual(["pass", "repeat"]);
  expect(applyPipelinePatches(original, patches)).toEqual(pipeline);
  expect(applyPipelinePatches(pipeline, inversePatches)).toEqual(original);
});

test("an ablation tells a step's own gain from what it enables, and from what a repeat makes up for", () => {
  const bytes = assemble(BRANCHING_SHADER);
  const size = (...names: string[]): number => optimize(bytes, { pipeline: passes(...names) }).length;
  const [branches, merge] = passes("eliminate-dead-branches", "merge-blocks");
  const { steps, pairs, finalScore } = ablate([{ name: "a", bytes }], [branches, merge, merge]);
  const [half, end] = [size(branches.name), size(branches.name, merge.name)];
  expect(finalScore).toBe(end);
  expect(steps).toMatchObject([
    { modulesChanged: 1, gain: bytes.length - half, lossWithoutStep: size(merge.name) - end },
    { modulesChanged: 1, gain: half - end, lossWithoutStep: 0, lossWithoutPass: half - end },
    { modulesChanged: 0, gain: 0, lossWithoutStep: 0, lossWithoutPass: half - end },
  ]);
  expect(pairs).toEqual([
    { enabler: "--eliminate-dead-branches", enabled: "--merge-blocks", modules: 1, gain: half - end },
  ]);
});

test("an enlarged module is valid, with more and larger functions", () => {
  const ir = decode(bundled("lighting.frag").bytes);
  const before = metricsOf(ir);
  enlarge(ir, 3);
  expect(validate(outputBytes(ir)).diagnostics).toEqual([]);
  expect(metricsOf(ir).functions).toBe(1 + 3 * (before.functions - 1));
  expect(metricsOf(ir).blocks).toBeGreaterThan(2.8 * before.blocks);
});

test("statistics", () => {
  expect([0, 0.5, 1].map((fraction) => quantile([10, 2, 4, 8], fraction))).toEqual([2, 6, 10]);
  const squares = [1, 2, 4].map((size) => ({ size, cost: 3 * size ** 2 }));
  expect(growthExponent(squares)).toEqual({ value: expect.closeTo(2), error: expect.closeTo(0) });
  expect(growthExponent([10, 11, 12].map((size) => ({ size, cost: size })))).toBeUndefined();
  expect(medianOf([1, 2, 3, 4, 5])).toEqual({ value: 3 });
  expect(medianOf([9, 8, 7, 6, 5, 4, 3, 2, 1])).toEqual({ value: 5, low: 2, high: 8 });
  expect(geometricMeanOf([0.5, 2]).high).toBeCloseTo(2 ** 12.706, 0);
});

test("each interval holds the true value about 95 times in 100", () => {
  const random = new Random(1);
  const noise = () => Math.exp(sum(Array.from({ length: 12 }, () => random.below(1001) / 1000 - 0.5)) / 5);
  const hits = (holds: () => boolean) => Array.from({ length: 2000 }, holds).filter(Boolean).length / 2000;
  const holdsOne = ({ low, high }: Estimate) => low <= 1 && 1 <= high;
  const growth = () => growthExponent([1, 2, 4, 8, 1, 2, 4, 8].map((size) => ({ size, cost: size * noise() })));
  const shares = [
    hits(() => holdsOne(geometricMeanOf(Array.from({ length: 4 }, noise)))),
    hits(() => holdsOne(medianOf(Array.from({ length: 17 }, noise)))),
    hits(() => [growth()].every(({ value, error }) => Math.abs(value - 1) <= error)),
  ];
  for (const share of shares) expect(Math.abs(share - 0.95)).toBeLessThan(0.015);
});

test("cost counts CPU time, which waiting does not add to", () => {
  const sleep = modulePass(
    { name: "sleep", summary: "" },
    () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10),
  );
  const subject = { name: "a", bytes: assemble(BRANCHING_SHADER) };
  const [cost] = measureCosts([subject], { registry: builtInPasses.with(sleep), pipeline: passes("sleep") });
  expect(cost.lowMilliseconds).toBeLessThan(10);
  expect([cost.lowMilliseconds <= cost.medianMilliseconds, cost.medianMilliseconds <= cost.highMilliseconds]).toEqual([
    true,
    true,
  ]);
  expect(cost.growthError).toBeGreaterThan(0);
});

test("every option that steers passes is written back as its flag", () => {
  const flags = `--target-env=vulkan1.1 --strict-float --preserve-bindings --preserve-interface
    --preserve-spec-constants --max-id-bound=99 --loop-peeling-threshold=5`;
  expect(passOptionFlags(passOptionsOf(parseFlags(flags).settings)).sort()).toEqual(flags.split(/\s+/).sort());
});

test("without validation, a module on which passes might never end is still refused, at its line", () => {
  const circular = withPrelude("compute", "%a = OpIAdd %uint %b %u1\n%b = OpIAdd %uint %a %u1\nOpStore %out %b");
  const bench = new Workbench(circular, { skipValidation: true });
  expect(refusalOf(() => bench.run("-O"))[0].line).toBeGreaterThan(1);
});
