import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { assemble, optimize } from "../../src/api.js";
import { decode } from "../../src/format/decode.js";
import { NONE, Section } from "../../src/ir/handles.js";
import { applyPipelinePatches } from "../../src/lab/edit.js";
import { Evaluator } from "../../src/lab/evaluator.js";
import { BYTES, COMPILE_TIME, compressedBytes, EXECUTED, objective } from "../../src/lab/objectives.js";
import { isCutRecord, parseRecord, recordLine, setupOf, trialRecord } from "../../src/lab/search/log.js";
import { LogMerger } from "../../src/lab/search/merge.js";
import { planSearch, type SearchOptions } from "../../src/lab/search/plan.js";
import { localMeasurer, runSearch, search } from "../../src/lab/search/search.js";
import type { Trial } from "../../src/lab/search/trial.js";
import type { SearchControl } from "../../src/lab/search/trial-loop.js";
import { SharedMemory } from "../../src/lab/sharing/memory.js";
import { StateGraph } from "../../src/lab/sharing/state-graph.js";
import { defaultSearchPasses } from "../../src/lab/space.js";
import { functionPass, modulePass } from "../../src/passes/pass.js";
import { builtInPasses } from "../../src/passes/registry.js";
import { pipelineFlags } from "../../src/pipeline/config-text.js";
import { parseFlags } from "../../src/pipeline/flags.js";
import { outputBytes, outputWords } from "../../src/pipeline/output.js";
import { converge, passes, passStepsOf, repeat, untilFixedPoint } from "../../src/pipeline/pipeline.js";
import { SpirvError } from "../../src/spirv/diagnostic.js";
import { Op } from "../../src/spirv/enums.js";
import { Random } from "../../src/spirv/random.js";
import { bundled } from "../support/lab.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const SKINNING = bundled("skinning.vert");
const TINY = { name: "tiny", bytes: assemble(BRANCHING_SHADER) };
const FROM_SCRATCH = [{ name: "none", pipeline: [] }];

async function trialsOf(options: SearchOptions & SearchControl, subject = SKINNING): Promise<Trial[]> {
  const trials: Trial[] = [];
  await search([subject], { ...options, onTrial: (trial) => trials.push(trial) });
  return trials;
}

const checksum = (bytes: Uint8Array) => createHash("md5").update(bytes).digest().readUInt32LE();
const course = (trials: readonly Trial[]) => trials.map(({ pipeline, score }) => [score, ...pipelineFlags(pipeline)]);

describe("sharing", () => {
  const graphOf = (memory: SharedMemory) =>
    new StateGraph(decode(SKINNING.bytes), () => (ir) => outputWords(ir), memory, {});

  test.each([1 << 30, 300_000, 5000])("gives the bytes of the optimizer within %i bytes of memory", (cap) => {
    const memory = new SharedMemory(cap);
    const [graph, random, pool] = [graphOf(memory), new Random(cap), defaultSearchPasses()];
    const some = () => random.shuffled(pool).slice(0, 3);
    const prefix = passes("inline-entry-points-exhaustive", "ssa-rewrite");
    for (let trial = 0; trial < 12; trial++) {
      const pipeline = [...prefix, ...some(), converge(some()), repeat(2, some()), untilFixedPoint(some(), 3)];
      const { to } = graph.follow(graph.root(), pipeline);
      expect(graph.bytesOf(to)).toBe(optimize(SKINNING.bytes, { pipeline, skipValidation: true }).length);
      expect(memory.snapshotBytes).toBeLessThanOrEqual(cap);
    }
  });

  test("follows the optimizer through debug information, converging groups and an empty pipeline", () => {
    const shader = { name: "debug", bytes: assemble(readFileSync("test/shaders/debug.spvasm", "utf8")) };
    const evaluator = new Evaluator({ objective: objective("checksum", (ir) => checksum(outputBytes(ir))) });
    const [random, pool] = [new Random(1), defaultSearchPasses()];
    const orders = Array.from({ length: 20 }, () => [
      converge([...passes("ssa-rewrite"), ...random.shuffled(pool).slice(0, 3)]),
    ]);
    for (const pipeline of [[], parseFlags("-Oz").pipeline, ...orders]) {
      expect(evaluator.measure(shader, pipeline).score).toBe(checksum(optimize(shader.bytes, { pipeline })));
    }
  });

  test("agrees with the optimizer on a pass that looks at other functions", () => {
    const isNamed = (ir, fn) => ir.names.of(fn) === "seen";
    const follow = functionPass({ name: "follow", summary: "" }, (ir, fn) => {
      const next = ir.bodies()[ir.bodies().indexOf(fn) + 1];
      if (isNamed(ir, fn) || (next && !isNamed(ir, next))) return;
      ir.names.add(fn, "seen");
      ir.insertBefore(ir.terminator(ir.entryBlock(fn)), ir.create(Op.Nop, NONE, []));
    });
    const [pipeline, registry] = [passes("follow", "follow"), builtInPasses.with(follow)];
    const { bytes } = new Evaluator({ registry }).measure(SKINNING, pipeline);
    expect(optimize(SKINNING.bytes, { pipeline, passes: [follow] }).length).toBe(bytes);
  });

  test("runs no pass twice on a common prefix, nor after two orders have met", () => {
    const graph = graphOf(new SharedMemory());
    const follow = (...names: string[]) => graph.follow(graph.root(), passes(...names)).to;
    const end = follow("inline-entry-points-exhaustive", "eliminate-dead-functions", "ssa-rewrite", "merge-blocks");
    expect(follow("inline-entry-points-exhaustive", "eliminate-dead-functions")).not.toBe(end);
    expect(graph.counts).toEqual({ requested: 6, run: 4 });
    // Both remove the dead functions, so the orders meet although their steps differ.
    const aggressive = "eliminate-dead-code-aggressive";
    const met = follow("inline-entry-points-exhaustive", "eliminate-dead-functions", aggressive);
    expect(follow("inline-entry-points-exhaustive", aggressive)).toBe(met);
  });
});

describe.each(["hill-climbing", "genetic", "random"] as const)("%s search", (strategy) => {
  test("takes the same course whatever is shared, and however many trials run at once", async () => {
    const options = { strategy, trials: 30, starts: FROM_SCRATCH };
    const alone = await trialsOf({ ...options, memoryBytes: 0 });
    const plan = planSearch([SKINNING], options);
    const together: Trial[] = [];
    const measurer = { ...localMeasurer(plan), concurrency: 64 };
    const { best } = await runSearch(plan, measurer, { ...options, onTrial: (trial) => together.push(trial) });
    expect(course(together)).toEqual(course(alone));
    expect(best.tuning.bytes).toBeLessThan(SKINNING.bytes.length);
    expect(course(await trialsOf({ ...options, seed: 2 }))).not.toEqual(course(alone));
  });

  test("records each order as patches on its parent, loops included", async () => {
    const loops = [untilFixedPoint([repeat(2, passes("ccp", "merge-blocks")), ...passes("cfg-cleanup")])];
    const trials = await trialsOf({ strategy, trials: 80, starts: [{ name: "loops", pipeline: loops }] }, TINY);
    for (const { origin, pipeline } of trials) {
      if (origin) expect(applyPipelinePatches(trials[origin.parent].pipeline, origin.patches)).toEqual(pipeline);
    }
    if (strategy !== "genetic") expect(trials.filter(({ pipeline }) => passStepsOf(pipeline).length > 16)).toEqual([]);
    expect(trials.filter(({ origin }) => origin).length).toBeGreaterThan(50);
  });
});

test("exhaustive search tries every sequence once, and its shards divide them", async () => {
  const pool = passes("merge-blocks", "eliminate-dead-branches", "ccp");
  const options = { strategy: "exhaustive", depth: 3, passes: pool, starts: FROM_SCRATCH } as const;
  const orders = async (index: number, count: number) =>
    (await trialsOf({ ...options, shard: { index, count } }, TINY))
      .slice(1)
      .map(({ pipeline }) => pipelineFlags(pipeline).join());
  const whole = await orders(1, 1);
  expect([whole.length, new Set(whole).size]).toEqual([3 + 9 + 27, 39]);
  expect([...(await orders(1, 2)), ...(await orders(2, 2))].sort()).toEqual(whole.sort());
  const { best } = await search([TINY], options);
  expect(pipelineFlags(best.trial.pipeline)).toEqual(["--eliminate-dead-branches", "--merge-blocks"]);
});

test("each objective scores what it says", async () => {
  const starts = [...FROM_SCRATCH, { name: "clean", pipeline: passes("eliminate-dead-branches", "merge-blocks") }];
  const scores = async (chosen: typeof BYTES) =>
    (await search([TINY], { objective: chosen, starts, trials: 2 })).starts.map(({ tuning }) => tuning.score);
  const outputs = starts.map(({ pipeline }) => optimize(TINY.bytes, { pipeline }));
  expect(await scores(BYTES)).toEqual(outputs.map((bytes) => bytes.length));
  expect(await scores(compressedBytes(gzipSync))).toEqual(outputs.map((bytes) => gzipSync(bytes).length));
  // Two branches and a return become the return alone.
  const [before, after] = await scores(EXECUTED);
  expect(before / after).toBe(3);

  const { best } = await search([TINY], { objective: COMPILE_TIME, starts: starts.toReversed(), trials: 20 });
  expect(best.tuning.bytes).toBeLessThanOrEqual(outputs[1].length);
  await expect(scores(objective("vague", () => Number.NaN))).rejects.toThrow("must return a finite number");
});

test("an order that throws or breaks the module does not win", async () => {
  const crash = functionPass({ name: "crash", summary: "" }, () => {
    throw new Error("no");
  });
  const cheat = modulePass({ name: "cheat", summary: "" }, (ir) => {
    const sections = [Section.Capabilities, Section.MemoryModel, Section.ExecutionModes, Section.Names];
    for (const inst of sections.flatMap((section) => ir.children(section))) ir.erase(inst);
  });
  const { best, rejections, standings } = await search([TINY], {
    registry: builtInPasses.with(crash, cheat),
    passes: passes("crash", "cheat", "eliminate-dead-branches"),
    strategy: "exhaustive",
    depth: 1,
    starts: FROM_SCRATCH,
  });
  expect(pipelineFlags(best.trial.pipeline)).toEqual(["--eliminate-dead-branches"]);
  expect([standings.firstFailure?.index, rejections.map(({ index }) => index)]).toEqual([1, [2]]);
});

test("the default space keeps meaning and debug information, and has a user's passes", () => {
  const own = functionPass({ name: "own", summary: "" }, () => {});
  const names = defaultSearchPasses(builtInPasses.with(own)).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["own", "ccp", "outline-repeats", "unify-const", "compact-ids"]));
  expect(names.filter((name) => /strip|freeze|trim-cap|outline-region/.test(name))).toEqual([]);
});

test("a damaged log gives a result or a diagnostic, and every cut line is recognized", async () => {
  const options = { trials: 4, starts: FROM_SCRATCH };
  const header = recordLine({ type: "header", shard: "1/1", setup: setupOf(planSearch([TINY], options)) });
  const lines = [header, ...(await trialsOf(options, TINY)).map((trial) => recordLine(trialRecord(trial)))];
  for (let end = 1; end < lines[2].length - 1; end++) expect(isCutRecord(lines[2].slice(0, end))).toBe(true);
  expect([lines[2].trim(), "a note"].map(isCutRecord)).toEqual([false, false]);

  const random = new Random(1);
  const damage = (line: string): string => {
    const { 0: token, index } = random.pick([...line.matchAll(/"[^"]*"|[\d.]+|\[[^[\]]*\]/g)]);
    const junk = random.pick(["null", "-1", "1e999", "0.5", '""', "[]", "[null]", "{}", '"--end"', '"__proto__"']);
    return line.slice(0, index) + junk + line.slice(index + token.length);
  };
  const outcomes = Array.from({ length: 500 }, () => {
    const [merger, victim] = [new LogMerger(), random.below(lines.length)];
    try {
      for (const [index, line] of lines.entries()) merger.add(parseRecord(index === victim ? damage(line) : line));
      return merger.result().standings.trials > 0 ? "read" : "empty";
    } catch (error) {
      return error instanceof SpirvError ? "refused" : String(error);
    }
  });
  expect([...new Set(outcomes)].sort()).toEqual(["read", "refused"]);
});
