// A wrong pass tends to score best. No experiment may report what it gives as a result.
import { describe, expect, test } from "vitest";
import {
  assemble,
  builtInPasses,
  comparePipelines,
  equiv,
  functionPass,
  generateModule,
  Op,
  optimize,
  parseFlags,
  passes,
  pipelineFlags,
  search,
} from "../../src/index.js";
import { comparisonPage, comparisonPlot } from "../../src/lab/compare/plot.js";
import { OrderChecker } from "../../src/lab/order-checker.js";
import { planSearch } from "../../src/lab/search/plan.js";
import { localMeasurer, runSearch } from "../../src/lab/search/search.js";
import { withPrelude } from "../support/fixture.js";
import { bundled, HOSTILE_NAME } from "../support/lab.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const dropStores = functionPass({ name: "drop-stores", summary: "" }, (ir, fn) => {
  ir.forEachInst(fn, (inst) => void (ir.op(inst) === Op.Store && ir.erase(inst)));
});
const registry = builtInPasses.with(dropStores);
const SHADER = { name: "generated", bytes: generateModule(3, 10) };
const NO_STORES = { name: "no stores", bytes: assemble(BRANCHING_SHADER) };
const POOL = passes("drop-stores", "ssa-rewrite", "eliminate-dead-code-aggressive", "merge-blocks");
const FROM_SCRATCH = [{ name: "none", pipeline: [] }];
const named = (flags: string) => ({ name: flags, pipeline: parseFlags(flags, { registry }).pipeline });

describe.each(["hill-climbing", "genetic", "random", "exhaustive"] as const)("%s search", (strategy) => {
  const options = { registry, strategy, passes: POOL, starts: FROM_SCRATCH, trials: 60 };

  test("bars a wrong pass, says why, and goes on to a true gain", async () => {
    const { best, check, rejections, standings } = await search([SHADER], options);
    const flags = pipelineFlags(best.trial.pipeline);
    expect(flags).not.toContain("--drop-stores");
    expect(best.tuning.bytes).toBeLessThan(SHADER.bytes.length);
    expect(equiv(SHADER.bytes, optimize(SHADER.bytes, { flags })).verdict).toBe("same");
    expect(check).toMatchObject({ tested: 1, notChecked: [] });
    expect(Math.min(...standings.points.map(({ score }) => score))).toBe(best.tuning.score);

    expect(rejections).toMatchObject([{ barred: "drop-stores", reason: expect.stringMatching(/behaves differently/) }]);
    const { module, step, inputs } = rejections[0].reproducer;
    const repeat = { pipeline: [step], passes: [dropStores], verifyAfterAll: true, verifyInputs: inputs };
    expect(() => optimize(module, repeat)).toThrow(/behaves differently/);
  });

  test("still takes the same course however many trials run at once", async () => {
    const plan = planSearch([SHADER], options);
    const courses = [1, 8].map(async (concurrency) => {
      const orders: string[] = [];
      const onTrial = ({ pipeline }) => orders.push(pipelineFlags(pipeline).join(" "));
      await runSearch(plan, { ...localMeasurer(plan), concurrency }, { trials: 60, onTrial });
      return orders;
    });
    expect(await courses[0]).toEqual(await courses[1]);
  });
});

test("a pass that is wrong only on a module that is held out does not win either", async () => {
  const dead = withPrelude("compute", "%p = OpTypePointer Function %uint\n%v = OpVariable %p Function\nOpStore %v %x");
  const modules = [{ name: "dead store", bytes: assemble(dead, { targetEnv: "vulkan1.1" }) }, SHADER];
  const options = { registry, passes: passes("drop-stores"), starts: FROM_SCRATCH, trials: 5 };
  const seed = [1, 2, 3, 4, 5].find((each) => planSearch(modules, { ...options, seed: each }).heldOut[0] === SHADER);
  const { best, rejections } = await search(modules, { ...options, seed });
  expect([best.name, rejections.map(({ module }) => module)]).toEqual(["none", ["generated"]]);
});

test("a start that is wrong has no score, and a search of nothing else fails", async () => {
  const options = { registry, trials: 2, passes: passes("drop-stores") };
  const { best, starts } = await search([SHADER], { ...options, starts: [named("--drop-stores"), named("-O")] });
  expect([best.name, starts[0].tuning.score]).toEqual(["-O", Number.POSITIVE_INFINITY]);
  await expect(search([SHADER], { ...options, starts: [named("--drop-stores")] })).rejects.toThrow(
    /behaves differently/,
  );
});

test("a winner that cannot be checked says so", async () => {
  const library = BRANCHING_SHADER.replace(/OpEntryPoint.*\n.*\n/, "").replace("\n", "\nOpCapability Linkage\n");
  const { check } = await search([{ name: "library", bytes: library }], { trials: 3 });
  expect(check).toMatchObject({
    tested: 0,
    notChecked: [{ module: "library", reason: "the module has no entry point" }],
  });
});

test("a fault of a built-in pass is found at the end, and traced to its pass", () => {
  const ccp = builtInPasses.get("ccp");
  const { run } = ccp;
  Object.assign(ccp, { scope: "function", run: dropStores.run, was: ccp.scope });
  try {
    const checker = (verifyAfterAll: boolean) => new OrderChecker(SHADER, { verifyAfterAll });
    const pipeline = passes("merge-blocks", "ccp", "ssa-rewrite");
    const fault = { verdict: "failed", reproducer: { step: { name: "ccp" } } };
    expect(checker(false).screen(pipeline)).toBeUndefined();
    expect(checker(false).check(pipeline)).toMatchObject(fault);
    expect(checker(true).screen(pipeline)).toMatchObject(fault);
  } finally {
    Object.assign(ccp, { run, scope: ccp.was });
    delete ccp.was;
  }
});

describe("comparePipelines", () => {
  test("gives the optimizer's sizes, their geometric mean and the regressions", () => {
    const modules = [SHADER, bundled("skinning.vert")];
    const { baseline, pipelines, modules: rows } = comparePipelines(modules, [named("-O"), named("--ssa-rewrite")]);
    const sizes = modules.map(({ bytes }) => ["-O", "--ssa-rewrite"].map((flags) => optimize(bytes, { flags }).length));
    expect(rows.map(({ results }) => results.map(({ bytes }) => bytes))).toEqual(sizes);
    const ratios = sizes.map(([first, second]) => second / first);
    expect(baseline).toBe("-O");
    expect(pipelines[1].againstBaseline.bytes).toMatchObject({
      value: expect.closeTo(Math.sqrt(ratios[0] * ratios[1])),
      worse: 2,
    });
    const worst = pipelines[1].regressions.filter(({ metric }) => metric === "bytes");
    expect(worst.map(({ ratio }) => ratio)).toEqual(ratios.sort((a, b) => b - a));
    expect(pipelines[0].againstInput.executed.value).toBeLessThan(1);
  });

  test("leaves a wrong output out of the means", () => {
    const { pipelines, modules } = comparePipelines([SHADER, NO_STORES], [named("--drop-stores")], { registry });
    expect(modules[0].results).toMatchObject([{ verdict: "failed", reproducer: { step: { name: "drop-stores" } } }]);
    expect(pipelines).toMatchObject([{ failures: 1, againstBaseline: { bytes: { value: 1, modules: 1 } } }]);
  });

  test("keeps names as text in its plot and page", () => {
    const comparison = comparePipelines(
      [{ ...NO_STORES, name: HOSTILE_NAME }],
      [{ ...named("-O"), name: HOSTILE_NAME }],
    );
    for (const text of [comparisonPlot(comparison), comparisonPage(HOSTILE_NAME, comparison, 5)]) {
      expect(text).toContain("<circle");
      expect(text).not.toMatch(/<img|NaN/);
    }
  });
});
