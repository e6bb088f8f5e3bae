/** A block, as plain data. Blocks are named by their ids, and 0 stands for none. */
export interface GraphBlock {
  readonly id: number;
  readonly name: string;
  /** Its instructions, label included, as indexes into a table of lines. */
  readonly code: readonly number[];
  readonly terminator: string;
  readonly branches: readonly { readonly to: number; readonly label?: string }[];
  readonly merge: number;
  readonly continueTarget: number;
  readonly isReachable: boolean;
  /** Its place in the structured order; blocks that are structurally unreachable come last. */
  readonly position: number;
  /** The index of the innermost region that holds it, or -1. */
  readonly region: number;
  /** Its parent in each of `TREES`. */
  readonly parents: readonly number[];
}

/** A construct. A loop's continue construct is a region of its own inside the loop's. */
export interface Region {
  readonly kind: "selection" | "switch" | "loop" | "continue";
  readonly entry: number;
  readonly parent: number;
}

export interface FunctionGraph {
  readonly id: number;
  readonly name: string;
  /** The instructions before the first block. */
  readonly head: readonly number[];
  /** In the order of the module. */
  readonly blocks: readonly GraphBlock[];
  /** Outer before inner. */
  readonly regions: readonly Region[];
}

export const TREES = ["dominators", "post-dominators", "structural-dominators", "structural-post-dominators"] as const;

export const GRAPH_KINDS = ["cfg", ...TREES] as const;

export type GraphKind = (typeof GRAPH_KINDS)[number];

export function codeOf(graph: FunctionGraph): number[] {
  return [...graph.head, ...graph.blocks.flatMap((block) => block.code)];
}

export function inStructuredOrder(graph: FunctionGraph): GraphBlock[] {
  return graph.blocks.toSorted((a, b) => a.position - b.position);
}
