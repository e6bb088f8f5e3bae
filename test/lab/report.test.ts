import fc from "fast-check";
import { expect, test } from "vitest";
import { optimize } from "../../src/api.js";
import { loadModule } from "../../src/format/read-module.js";
import { LineTable, ModuleDescriber } from "../../src/lab/graph/describe.js";
import { toDot } from "../../src/lab/graph/dot.js";
import { faultMarks } from "../../src/lab/graph/faults.js";
import { codeOf, GRAPH_KINDS, inStructuredOrder } from "../../src/lab/graph/model.js";
import { dotToSvg } from "../../src/lab/graph/svg.js";
import { diffLines } from "../../src/lab/report/diff.js";
import { recordReport } from "../../src/lab/report/record.js";
import { reportPage } from "../../src/lab/report/report-page.js";
import { formatCsv, formatTable } from "../../src/lab/table.js";
import { functionPass } from "../../src/passes/pass.js";
import { builtInPasses } from "../../src/passes/registry.js";
import { parseFlags } from "../../src/pipeline/flags.js";
import { outputBytes } from "../../src/pipeline/output.js";
import { passes } from "../../src/pipeline/pipeline.js";
import { compute } from "../interpret/shaders.js";
import { bundled, HOSTILE_NAME, INVALID_SHADER, shaderNamed } from "../support/lab.js";
import { BRANCHING_SHADER } from "../support/modules.js";

function graphNamed(input: Uint8Array | string, start: string) {
  const [ir, table] = [loadModule(input), new LineTable()];
  const graphs = ir.bodies().map((fn) => new ModuleDescriber(ir, table).function(fn));
  return { graph: graphs.filter(({ name }) => name.startsWith(start))[0], lines: table.lines };
}

test("a diff holds both sides, and keeps the lines around a move", () => {
  const lines = fc.array(fc.nat(12), { maxLength: 40 });
  const property = fc.property(lines, lines, (before, after) => {
    const without = (kind: string) =>
      diffLines(before, after).flatMap((each) => (each.kind === kind ? [] : [each.line]));
    expect([without("added"), without("removed")]).toEqual([before, after]);
  });
  fc.assert(property, { seed: 1 });
  expect(diffLines([1, 2, 3, 4, 5], [2, 3, 4, 1, 5]).filter(({ kind }) => kind !== "same")).toEqual([
    { kind: "removed", line: 1 },
    { kind: "added", line: 1 },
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
  const { steps, versions, lines } = recordReport(loadModule(bundled("particles.comp").bytes), pipeline);
  const [{ before = 0, after = 0 }] = steps[4].changes;
  const diff = diffLines(codeOf(versions[before]), codeOf(versions[after]));
  expect(diff.filter(({ kind }) => kind === "removed").length).toBeGreaterThan(0);
  expect(diff.filter(({ kind }) => kind === "added").map(({ line }) => lines[line])).toEqual([]);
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
