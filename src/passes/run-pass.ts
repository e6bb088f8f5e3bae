import type { Fn } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { withTables } from "../ir/tables.js";
import type { Pass, PassContext } from "./pass.js";
import { replaceNegativeIndices } from "./rewrite/negative-indices.js";
import { restoreBlockOrder, restoreGlobalOrder } from "./rewrite/ordering.js";

/** Runs one pass and tidies up after it. Returns whether it edited. */
export function runPass(ir: Ir, pass: Pass, context: PassContext): boolean {
  const before = ir.clock;
  if (pass.scope === "module") withTables(() => pass.run(ir, context));
  else for (const fn of ir.bodies()) withTables(() => pass.run(ir, fn, context));
  if (ir.clock === before) return false;
  replaceNegativeIndices(ir);
  for (const fn of ir.bodies()) if (ir.stateOf(fn).edgeStamp > before) withTables(() => tidyBlocks(ir, fn));
  if (ir.globalEditStamp > before) withTables(() => restoreGlobalOrder(ir));
  return true;
}

function tidyBlocks(ir: Ir, fn: Fn): void {
  // Analyses take room for every block number ever used, so numbers are reclaimed once most are stale.
  if (ir.stateOf(fn).blockBound > 2 * ir.blockCount(fn)) ir.renumberBlocks(fn);
  restoreBlockOrder(ir, fn);
}
