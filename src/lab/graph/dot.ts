import { printable } from "../../spirv/strings.js";
import { type FunctionGraph, type GraphBlock, type GraphKind, inStructuredOrder, type Region, TREES } from "./model.js";

export type BlockMark = "added" | "removed" | "changed" | "fault";

export interface DrawOptions {
  readonly kind: GraphKind;
  /** The table that the blocks' code indexes. With it, each block shows its instructions. */
  readonly lines?: readonly string[];
  /** Draw only these blocks. Their other neighbours become stubs. */
  readonly blocks?: readonly GraphBlock[];
  readonly marks?: ReadonlyMap<number, BlockMark>;
}

const MARK_STYLES: Readonly<Record<BlockMark, string>> = {
  added: 'fillcolor="#d3f5dc" color="#1a7f37"',
  removed: 'fillcolor="#ffe2df" color="#b4362c"',
  changed: 'fillcolor="#fff3c4" color="#9a6700"',
  fault: 'fillcolor="#cf222e" color="#82071e" fontcolor=white penwidth=2',
};

const REGION_STYLES: Readonly<Record<Region["kind"], string>> = {
  selection: 'fillcolor="#0969da0d" color="#9cc3f0" fontcolor="#0969da"',
  switch: 'fillcolor="#1b7c830d" color="#8fcbcf" fontcolor="#1b7c83"',
  loop: 'fillcolor="#8250df0f" color="#c4a9f2" fontcolor="#8250df"',
  continue: 'fillcolor="#bc4c000f" color="#f0b48a" fontcolor="#bc4c00"',
};

const MERGE_EDGE = 'class="merge" weight=0 style=dashed color="#0969da" arrowhead=empty';
const CONTINUE_EDGE = 'class="continue" weight=0 style=dotted penwidth=1.5 color="#bc4c00" arrowhead=empty';
/** Beyond this many blocks, Graphviz is told to prefer speed to looks. */
const LARGE_GRAPH = 150;
const LABEL_COLUMNS = 80;
const LABEL_LINES = 100;

/** One function's control-flow graph, or one of its trees, in Graphviz's language. */
export function toDot(graph: FunctionGraph, options: DrawOptions): string {
  const blocks = options.blocks ?? inStructuredOrder(graph);
  const node = (block: GraphBlock): string => nodeStatement(block, options);
  const edges = options.kind === "cfg" ? flowEdges(graph) : treeEdges(graph, TREES.indexOf(options.kind));
  const isUpsideDown = options.kind.endsWith("post-dominators");
  return [
    `digraph ${quote(graph.name)} {`,
    'graph [bgcolor=transparent fontname="Helvetica" fontsize=9 labeljust=l nodesep=0.25 ranksep=0.28 tooltip=" "]',
    ...(isUpsideDown ? ["graph [rankdir=BT]"] : []),
    ...(blocks.length > LARGE_GRAPH ? ["graph [splines=line nslimit=0.2 nslimit1=0.2 mclimit=0.1]"] : []),
    'node [shape=box style="rounded,filled" fillcolor=white color="#8c959f" fontname="Courier" fontsize=10 height=0.3]',
    'edge [color="#57606a" fontcolor="#57606a" arrowsize=0.6 fontname="Helvetica" fontsize=8]',
    ...(options.kind === "cfg" ? nestedNodes(graph.regions, blocks, node) : blocks.map(node)),
    ...edgeStatements(edges, new Set(blocks.map((block) => block.id))),
    "}\n",
  ].join("\n");
}

interface Edge {
  readonly from: number;
  readonly to: number;
  readonly attributes: string;
}

function flowEdges({ blocks }: FunctionGraph): Edge[] {
  const positions = new Map(blocks.map((block) => [block.id, block.position]));
  return blocks.flatMap(({ id, branches, merge, continueTarget, position, isReachable }) => {
    const edges = branches.map(({ to, label }): Edge => {
      const attributes = label ? `label=" ${label}"` : "";
      // Drawn from its target, a back edge keeps the loop's header on top.
      const isBack = isReachable && (positions.get(to) ?? 0) < position;
      return isBack
        ? { from: to, to: id, attributes: `${attributes} dir=back weight=0` }
        : { from: id, to, attributes };
    });
    if (merge) edges.push({ from: id, to: merge, attributes: MERGE_EDGE });
    if (continueTarget) edges.push({ from: id, to: continueTarget, attributes: CONTINUE_EDGE });
    return edges;
  });
}

function treeEdges({ blocks }: FunctionGraph, tree: number): Edge[] {
  return blocks
    .filter(({ parents }) => parents[tree] !== 0)
    .map(({ id, parents }) => ({ from: parents[tree], to: id, attributes: "" }));
}

/** A block can have thousands of neighbours out of sight: they share one stub. */
function edgeStatements(edges: readonly Edge[], shown: ReadonlySet<number>): string[] {
  const statements: string[] = [];
  const stubs = new Map<string, Edge[]>();
  for (const edge of edges) {
    const [hasFrom, hasTo] = [shown.has(edge.from), shown.has(edge.to)];
    if (hasFrom && hasTo) statements.push(`b${edge.from} -> b${edge.to} [${edge.attributes}]`);
    if (hasFrom === hasTo) continue;
    const name = hasFrom ? `after${edge.from}` : `before${edge.to}`;
    if (!stubs.get(name)?.push(edge)) stubs.set(name, [edge]);
  }
  for (const [name, hidden] of stubs) {
    const { from, to, attributes } = hidden[0];
    const others = [...new Set(hidden.map((edge) => `%${shown.has(from) ? edge.to : edge.from}`))];
    const label = others.length > 3 ? `${others.length} more blocks` : others.join(" ");
    statements.push(`${name} [shape=plain style="" fontcolor="#6e7781" label="${label}"]`);
    const ends = shown.has(from) ? `b${from} -> ${name}` : `${name} -> b${to}`;
    statements.push(`${ends} [${hidden.length === 1 ? attributes : ""}]`);
  }
  return statements;
}

/** The nodes, within a cluster for each construct that begins among them. */
function nestedNodes(
  regions: readonly Region[],
  blocks: readonly GraphBlock[],
  node: (block: GraphBlock) => string,
): string[] {
  const shown = new Set(blocks.map((block) => block.id));
  const contents = new Map<number, (string | number)[]>([[-1, []]]);
  const drawnAs: number[] = [];
  regions.forEach(({ entry, parent }, index) => {
    const outer = drawnAs[parent] ?? -1;
    drawnAs[index] = shown.has(entry) ? index : outer;
    if (shown.has(entry)) contents.set(index, []).get(outer)?.push(index);
  });
  for (const block of blocks) contents.get(drawnAs[block.region] ?? -1)?.push(node(block));

  const statements: string[] = [];
  const pending = contents.get(-1)?.toReversed() ?? [];
  for (let item = pending.pop(); item !== undefined; item = pending.pop()) {
    if (typeof item === "string") {
      statements.push(item);
      continue;
    }
    const { kind } = regions[item];
    statements.push(
      `subgraph cluster${item} {`,
      `graph [label="${kind}" class="${kind}" margin=6 style="rounded,filled" ${REGION_STYLES[kind]}]`,
    );
    pending.push("}");
    for (const inner of contents.get(item)?.toReversed() ?? []) pending.push(inner);
  }
  return statements;
}

function nodeStatement({ id, name, code, terminator, isReachable }: GraphBlock, { lines, marks }: DrawOptions): string {
  const mark = marks?.get(id);
  const listing = lines && code.slice(1, LABEL_LINES).map((line) => lines[line]);
  if (code.length > LABEL_LINES) listing?.push(`(${code.length - LABEL_LINES} more)`);
  const ending = terminator.startsWith("OpBranch") ? "" : `, ${terminator.slice(2)}`;
  const label = listing
    ? [name, ...listing].map((line) => `${escapeText(line)}\\l`).join("")
    : `${escapeText(name)}\\n${code.length - 1} inst${ending}`;
  const classes = [`block-${id}`, ...(isReachable ? [] : ["unreachable"]), ...(mark ? [mark] : [])];
  const attributes = [`label="${label}"`, `class="${classes.join(" ")}"`, `tooltip="%${id}"`];
  if (!isReachable) attributes.push('style="rounded,filled,dashed" fillcolor="#eaeef2"');
  if (mark) attributes.push(MARK_STYLES[mark]);
  return `b${id} [${attributes.join(" ")}]`;
}

function quote(text: string): string {
  return `"${escapeText(text)}"`;
}

/** Graphviz reads backslash escapes and entities in a label, and copies what looks like an entity into its SVG. */
function escapeText(text: string): string {
  const clipped = text.length > LABEL_COLUMNS ? `${text.slice(0, LABEL_COLUMNS - 1)}…` : text;
  return printable(clipped)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/["\\]/g, "\\$&")
    .replace(/&(?=#?\w*;)/g, "&\u200b");
}
