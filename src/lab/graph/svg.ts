import type { Graphviz } from "@hpcc-js/wasm-graphviz";
import { fail, messageOf } from "../../spirv/diagnostic.js";

let loading: Promise<Graphviz> | undefined;

/** Lays a graph out. Graphviz is large, so it is loaded only on the first call. */
export async function dotToSvg(dot: string): Promise<string> {
  const library = await import("@hpcc-js/wasm-graphviz");
  loading ??= library.Graphviz.load();
  const graphviz = await loading;
  try {
    return graphviz.dot(dot);
  } catch (error) {
    // A failure can leave its memory in any state.
    library.Graphviz.unload();
    loading = undefined;
    fail("graph/layout", `Graphviz could not lay the graph out: ${messageOf(error)}`);
  }
}
