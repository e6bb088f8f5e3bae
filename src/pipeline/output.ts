import { encode } from "../format/encode.js";
import type { Ir } from "../ir/ir.js";
import { moduleWords } from "../ir/traversal.js";
import { lowerDebugInfo } from "../passes/debug/lower.js";

/** Calls `read` on the module as it would be written, debug information in place. `ir` itself stays as it is. */
export function withOutputForm<Result>(ir: Ir, read: (output: Ir) => Result): Result {
  if (!ir.debug.isLifted) return read(ir);
  const copy = ir.clone();
  lowerDebugInfo(copy);
  const result = read(copy);
  copy.dispose();
  return result;
}

/** The module as a binary, with its debug information in place. */
export function outputBytes(ir: Ir, maxIdBound?: number): Uint8Array {
  return withOutputForm(ir, (output) => encode(output, maxIdBound));
}

export function outputWords(ir: Ir): number {
  return withOutputForm(ir, moduleWords);
}
