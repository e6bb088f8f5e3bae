import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assemble, optimize, validate } from "../../src/api.js";
import { loadModule } from "../../src/format/read-module.js";
import { LineTable, ModuleDescriber } from "../../src/lab/graph/describe.js";
import { toDot } from "../../src/lab/graph/dot.js";
import { faultMarks } from "../../src/lab/graph/faults.js";
import { GRAPH_KINDS, inStructuredOrder } from "../../src/lab/graph/model.js";
import { dotToSvg } from "../../src/lab/graph/svg.js";
import { Chart } from "../../src/lab/pages/chart.js";
import { diffLines } from "../../src/lab/report/diff.js";
import { orderText } from "../../src/lab/report/order-text.js";
import { recordReport, reportSettings } from "../../src/lab/report/record.js";
import { reportPage } from "../../src/lab/report/report-page.js";
import { listingOf, resultsScene, stepScene } from "../../src/lab/report/scene.js";
import { formatCsv, formatTable } from "../../src/lab/table.js";
import { functionPass } from "../../src/passes/pass.js";
import { builtInPasses } from "../../src/passes/registry.js";
import { parseFlags } from "../../src/pipeline/flags.js";
import { outputBytes } from "../../src/pipeline/output.js";
import { passes } from "../../src/pipeline/pipeline.js";
import { compute } from "../interpret/shaders.js";
import { bundled, HOSTILE_NAME, INVALID_SHADER, SHADER_WITH_SOURCE, shaderNamed } from "../support/lab.js";
import { BRANCHING_SHADER } from "../support/modules.js";

function graphNamed(input: Uint8Array | string, start: string) {
  const [ir, table] = [loadModule(input), new LineTable()];
  const graphs = ir.bodies().map((fn) => new ModuleDescriber(ir, table).function(fn));
  return { graph: graphs.filter(({ name }) => name.startsWith(start))[0], lines: table.lines };
}

test("a diff holds both sides, and keeps the lines around a move", () => {
  const lines = fc.array(fc.nat(12).map(String), { maxLength: 40 });
  const property = fc.property(lines, lines, (before, after) => {
    const hunks = diffLines(before, after);
    expect([hunks.flatMap((hunk) => hunk.before), hunks.flatMap((hunk) => hunk.after)]).toEqual([before, after]);
    for (const hunk of hunks) if (hunk.isSame) expect(hunk.before).toEqual(hunk.after);
  });
  fc.assert(property, { seed: 1 });
  expect(diffLines([..."12345"], [..."23416"]).filter(({ isSame }) => !isSame)).toEqual([
    { isSame: false, before: ["1"], after: [] },
    { isSame: false, before: ["5"], after: ["1", "6"] },
  ]);
});

test("recording does not change the result, and its steps chain from the input to the output", () => {
  const { bytes } = bundled("skinning.vert");
  const ir = loadModule(bytes);
  const { steps } = recordReport(ir, parseFlags("-Oz").pipeline);
  expect(outputBytes(ir)).toEqual(optimize(bytes, { flags: "-Oz" }));
  expect([steps[0].bytes, steps.at(-1)?.bytes]).toEqual([bytes.length, outputBytes(ir).length]);
  const live = new Set<number | undefined>();
  for (const { before, after } of steps.flatMap(({ changes }) => changes)) {
    if (before !== undefined) expect(live.delete(before)).toBe(true);
    if (after !== undefined) live.add(after);
  }
  expect(live.size).toBe(1 + ir.functions().length);
});

test("new results keep their ids, so a pass that only deletes shows no added line", () => {
  const pipeline = passes(
    "inline-entry-points-exhaustive",
    "scalar-replacement",
    "ssa-rewrite",
    "eliminate-dead-code-aggressive",
  );
  const [{ before, after }] = stepScene(recordReport(loadModule(bundled("particles.comp").bytes), pipeline), 4).pairs;
  const edits = diffLines(listingOf(before), listingOf(after)).filter(({ isSame }) => !isSame);
  expect(edits.length).toBeGreaterThan(0);
  expect(edits.flatMap((hunk) => hunk.after)).toEqual([]);
});

test("the results of two orders are compared by their code, and not by the ids that passes gave it", () => {
  const record = (flags: string) =>
    recordReport(loadModule(bundled("lighting.frag").bytes), parseFlags(flags).pipeline);
  const differences = (a: string, b: string) => resultsScene(record(a), record(b)).pairs.map(({ name }) => name);
  const [inline, prune] = ["--inline-entry-points-exhaustive", "--eliminate-dead-functions"];
  // What is inlined into functions that then go uses up ids.
  expect(differences(`--ssa-rewrite ${inline} ${prune}`, `--ssa-rewrite ${prune} ${inline} ${prune}`)).toEqual([]);
  expect(differences(inline, `${inline} ${prune}`)).toContainEqual(expect.stringMatching(/^shadow.* \(only in A\)$/));
  expect(differences("", "--ssa-rewrite")).toContain("main");
  const scene = resultsScene(record("-O"), record("-O"));
  const line = (id: number) => scene.keyOf(`%${id} = OpFAdd %float %1 %2`);
  expect([line(5) === line(6), line(50_000) === line(50_001)]).toEqual([false, true]);
});

test.each(["", "-Oz", "--strict-float --ccp -O -Os --inline=5", '--set-spec-const-default-value="1:2 3:4"'])(
  "the order `%s` is written as it was typed",
  (text) => {
    const { pipeline, settings } = parseFlags(text);
    expect(orderText(pipeline, settings)).toBe(text);
  },
);

describe("source text", () => {
  const pageOf = (input: Uint8Array | string, flags: string, settings = {}) =>
    reportPage(recordReport(loadModule(input), parseFlags(flags).pipeline, settings), "");

  test.each(["", "-O", "--strip-nonsemantic --compact-ids", "--strip-debug"])("is left out under `%s`", (flags) => {
    const page = pageOf(SHADER_WITH_SOURCE, flags);
    expect(validate(SHADER_WITH_SOURCE).diagnostics).toEqual([]);
    expect(page).not.toMatch(/secret/i);
    expect(page).toContain("shown.comp");
    expect(page).toContain("but not its source text");
  });

  test("is kept on request, and the page says so", () => {
    const page = pageOf(SHADER_WITH_SOURCE, "-O", { sourceText: true });
    expect(new Set(page.match(/secret \w+/g)).size).toBe(8);
    expect(page).toContain("and any source text");
  });

  test("is left out of what a fault quotes", () => {
    const broken = SHADER_WITH_SOURCE.replace("OpSourceContinued", 'OpSourceExtension "x"\nOpSourceContinued').replace(
      "450 %file",
      "450 %void",
    );
    expect(JSON.stringify(validate(broken).diagnostics)).toContain("secret");
    expect(pageOf(broken, "")).toContain('"severity":"error"');
    expect(pageOf(broken, "")).not.toMatch(/secret/i);
  });

  test("is left out when it is not UTF-8, and so is listed as words", () => {
    const text = Buffer.from(assemble(SHADER_WITH_SOURCE)).toString("latin1");
    const bytes = Buffer.from(text.replaceAll("secret", "s\xe9cret"), "latin1");
    expect(pageOf(bytes, "", { sourceText: true })).toMatch(/ !\d+/);
    expect(pageOf(bytes, "")).not.toMatch(/ !\d+|cret/);
  });
});

test("no two labels of an axis read the same", () => {
  const property = fc.property(fc.nat(1e7), fc.integer({ min: -6, max: 6 }), fc.nat(90), (min, exponent, digits) => {
    const axis = { min, max: min + (1 + digits / 10) * 10 ** exponent, title: "" };
    const { source } = new Chart(axis, axis, 300).render([]);
    for (const side of ["up", "across"]) {
      const labels = [...source.matchAll(new RegExp(`tick ${side}"[^>]*>([^<]*)`, "g"))].map(([, label]) => label);
      expect(labels.length).toBeGreaterThan(0);
      expect(new Set(labels).size).toBe(labels.length);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a report stops at the pass that breaks the module, or at an invalid input, and marks the block", () => {
  const unmerge = functionPass({ name: "unmerge", summary: "" }, (ir, fn) => ir.erase(ir.mergeInst(ir.entryBlock(fn))));
  const registry = builtInPasses.with(unmerge);
  const broken = recordReport(loadModule(BRANCHING_SHADER), passes("unmerge", "ccp"), { registry });
  expect(broken.steps.map(({ label, faults }) => [label, faults.length > 0])).toEqual([
    ["input", false],
    ["--unmerge", true],
  ]);
  const { steps, versions, lines } = recordReport(loadModule(INVALID_SHADER), passes("ccp"));
  const marks = faultMarks(versions[0], steps[0].faults, lines);
  expect(steps).toHaveLength(1);
  expect(versions[0].blocks.filter(({ id }) => marks.has(id)).at(-1)?.name).toMatch(/merge$/);
});

test("a report fails at its end if the result is not legal, as the optimizer does", () => {
  const pointerToPointer = BRANCHING_SHADER.replace(
    "%main = OpFunction",
    "%inner = OpTypePointer Function %bool\n%outer = OpTypePointer Function %inner\n%main = OpFunction",
  ).replace("%entry = OpLabel", "%entry = OpLabel\n%slot = OpVariable %outer Function");
  const lastOf = (flags: string) => {
    const { pipeline, settings } = parseFlags(flags);
    return recordReport(loadModule(pointerToPointer), pipeline, reportSettings(pipeline, settings)).steps.at(-1);
  };
  expect(lastOf("--before-hlsl-legalization --require-legal")).toMatchObject({
    label: "--require-legal",
    error: expect.stringContaining("legal"),
  });
  expect(lastOf("--legalize-hlsl")?.error).toBeUndefined();
});

test("a report that ignores faults still stops where a pass might never end", () => {
  const stepsOf = (body: string) =>
    recordReport(loadModule(compute(body)), passes("ccp"), { ignoreFaults: true }).steps.map(({ label }) => label);
  expect(stepsOf("%a = OpIAdd %float %x %y")).toEqual(["input", "--ccp"]);
  expect(stepsOf("%a = OpIAdd %uint %b %u1\n%b = OpIAdd %uint %a %u1")).toEqual(["input"]);
});

test("constructs nest, with a region for each continue construct", () => {
  const { graph } = graphNamed(bundled("lighting.frag").bytes, "shadow");
  const path = (index: number): string =>
    index < 0 ? "" : `${path(graph.regions[index].parent)}/${graph.regions[index].kind}`;
  expect([...new Set(inStructuredOrder(graph).map(({ region }) => path(region)))]).toEqual([
    "/selection",
    "",
    "/loop",
    "/loop/loop",
    "/loop/loop/continue",
    "/loop/continue",
  ]);
});

test.each(GRAPH_KINDS)("a part of the %s graph is drawn with stubs for the rest", async (kind) => {
  const { graph } = graphNamed(bundled("lighting.frag").bytes, "shadow");
  const svg = await dotToSvg(toDot(graph, { kind, blocks: inStructuredOrder(graph).slice(4, 9) }));
  expect(svg.match(/class="node block/g)).toHaveLength(5);
  expect(svg).toMatch(/<title>(before|after)\d+<\/title>/);
});

test("a name stays text in a page, a graph, a table and a CSV file", async () => {
  const source = shaderNamed(HOSTILE_NAME);
  const page = reportPage(recordReport(loadModule(source), [], { title: HOSTILE_NAME }), '"</script>"');
  expect(page).not.toContain("<img");
  expect(page.match(/<\/script>/g)).toHaveLength(2);

  const { graph, lines } = graphNamed(source, "=");
  const svg = await dotToSvg(toDot(graph, { kind: "cfg", lines }));
  expect(svg).toContain("&lt;img src=x onerror=alert(1)&gt;&quot;]\\N&amp;\u200blt;</text>");
  expect(svg).not.toContain("<img");

  const table = { columns: ["name", "n"], rows: [['=1+"\x1b[2J",', -1234]] };
  expect(formatCsv(table)).toBe(`name,n\n"'=1+""\\u{1b}[2J"",",-1234\n`);
  expect(formatTable(table)).toContain('=1+"\\u{1b}[2J",  -1,234');
});
