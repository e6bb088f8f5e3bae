import type { Diagnostic } from "../../spirv/diagnostic.js";
import type { BlockMark } from "./dot.js";
import type { FunctionGraph } from "./model.js";

/** The blocks of a function that the validator's faults name, or whose code holds the instruction at fault. */
export function faultMarks(
  graph: FunctionGraph,
  faults: readonly Diagnostic[],
  lines: readonly string[],
): Map<number, BlockMark> {
  const own = faults.filter((fault) => fault.function === graph.id);
  const named = new Set(own.flatMap((fault) => fault.blocks ?? []));
  const quoted = new Set(own.filter((fault) => !fault.blocks?.length).map((fault) => fault.instruction?.trim()));
  const faulty = graph.blocks.filter(({ id, code }) => named.has(id) || code.some((line) => quoted.has(lines[line])));
  return new Map(faulty.map(({ id }) => [id, "fault"]));
}
