import { decodeSource, locate } from "../../format/read-module.js";
import { entryPoints } from "../../ir/entry-points.js";
import { Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { LineTable, ModuleDescriber } from "../../lab/graph/describe.js";
import { toDot } from "../../lab/graph/dot.js";
import { faultMarks } from "../../lab/graph/faults.js";
import { type FunctionGraph, GRAPH_KINDS, type GraphKind, TREES } from "../../lab/graph/model.js";
import { dotToSvg } from "../../lab/graph/svg.js";
import { checkInput } from "../../lab/settings.js";
import type { Table } from "../../lab/table.js";
import { lowerDebugInfo } from "../../passes/debug/lower.js";
import { choiceRow, switchRow, valueRow } from "../../pipeline/option-table.js";
import { runPipeline } from "../../pipeline/runner.js";
import { fail } from "../../spirv/diagnostic.js";
import { quoted } from "../../spirv/strings.js";
import { validateIr } from "../../validate/validate.js";
import { mapInputs, readExperiment } from "./experiment.js";
import { COMMON_ROWS, EXPERIMENT, type ExperimentFlags } from "./options.js";
import { outputWriter } from "./outputs.js";
import { joinTables, printAsWarnings, printResult } from "./presentation.js";
import type { CommandLine, SubCommand } from "./sub-command.js";

interface CfgFlags extends ExperimentFlags {
  readonly output?: string;
  readonly format?: "dot" | "svg" | "table";
  readonly graph: GraphKind;
  readonly function?: string;
  readonly instructions?: boolean;
}

export const CFG: SubCommand<CfgFlags> = {
  ...EXPERIMENT,
  name: "cfg",
  summary: "Draw a function's control-flow graph or one of its trees, after any FLAGs.",
  rows: [
    valueRow("-o --output FILE", "output", "Write the graph there; for several modules, a folder of graphs."),
    choiceRow(
      "--format",
      "format",
      ["dot", "svg", "table"],
      "The default is dot, or svg for a FILE that ends in .svg.",
    ),
    choiceRow("--graph", "graph", GRAPH_KINDS, "What to draw."),
    valueRow("--function NAME", "function", "The function, by name or id. The default is the first entry point."),
    switchRow("--instructions", "instructions", "Show each block's instructions."),
    ...COMMON_ROWS,
  ],
  defaults: { graph: "cfg" },
  run: cfgCommand,
};

async function cfgCommand(flags: CfgFlags, line: CommandLine): Promise<void> {
  const experiment = readExperiment(line);
  const { pipeline, settings } = experiment;
  const { output, format = output?.toLowerCase().endsWith(".svg") ? "svg" : "dot" } = flags;
  const wantsTable = flags.json || flags.csv || format === "table";
  if (format === "table" && output !== undefined) fail("usage/output", "a table goes to standard output: leave out -o");
  const write = wantsTable && output === undefined ? undefined : outputWriter(experiment, output ?? "-", format);
  const results = await mapInputs(experiment, async (source, input) => {
    const ir = decodeSource(source);
    if (pipeline.length > 0) checkInput(ir, source, settings);
    runPipeline(ir, pipeline, experiment);
    lowerDebugInfo(ir);
    const faults = validateIr(ir, settings);
    printAsWarnings(pipeline.length === 0 ? locate(faults, source) : faults, input.path);

    const table = new LineTable();
    const graph = chooseFunction(ir, table, flags.function);
    const marks = faultMarks(graph, faults, table.lines);
    const dot = toDot(graph, { kind: flags.graph, marks, lines: flags.instructions ? table.lines : undefined });
    write?.(input, format === "svg" ? await dotToSvg(dot) : dot);
    return { file: input.path, graph };
  });
  if (!wantsTable || results.length === 0) return;
  const tables = results.map(({ file, graph }) => blockTable(file, graph));
  const json = results.map(({ file, graph }) => ({ file, function: graph.name, blocks: blockRecords(graph) }));
  printResult(flags, { json, csv: joinTables("file", tables), text: tables });
}

function chooseFunction(ir: Ir, table: LineTable, wanted: string | undefined): FunctionGraph {
  const describer = new ModuleDescriber(ir, table);
  const functions = new Set([...entryPoints(ir).map(({ fn }) => fn), ...ir.functions()]);
  const names: string[] = [];
  for (const fn of functions) {
    if (ir.parent(fn) !== Section.Functions || !ir.entryBlock(fn)) continue;
    const graph = describer.function(fn);
    // GLSL compilers append a function's parameter types to its name.
    const spellings = [graph.name, graph.name.split("(")[0], String(graph.id)];
    if (wanted === undefined || spellings.includes(wanted.replace(/^%/, ""))) return graph;
    names.push(graph.name);
  }
  if (wanted === undefined) fail("usage/function", "the module has no function with a body");
  fail("usage/function", `there is no function ${quoted(wanted)}; the module has ${names.slice(0, 20).join(", ")}`);
}

function blockRecords({ blocks }: FunctionGraph) {
  return blocks.map(({ id, code, branches, merge, continueTarget, isReachable, parents }) => ({
    id,
    instructions: code.length - 1,
    successors: branches.map(({ to }) => to),
    merge: merge || null,
    continueTarget: continueTarget || null,
    isReachable,
    parents: Object.fromEntries(TREES.map((tree, index) => [tree, parents[index] || null])),
  }));
}

function blockTable(title: string, { blocks }: FunctionGraph): Table {
  const named = (id: number): string => (id ? `%${id}` : "");
  return {
    title,
    columns: ["block", "instructions", "successors", "merge", "continue", "dominator", "post-dominator"],
    rows: blocks.map(({ name, code, branches, merge, continueTarget, parents }) => [
      name,
      code.length - 1,
      branches.map(({ to }) => named(to)).join(" "),
      ...[merge, continueTarget, parents[0], parents[1]].map(named),
    ]),
  };
}
