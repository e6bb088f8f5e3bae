import { holdingAnalyses } from "../analysis/cache.js";
import type { Fn } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { withTables } from "../ir/tables.js";
import type { Pass, PassContext } from "./pass.js";
import { refuseFrozenFunctions } from "./refusal.js";
import { demoteLongPhis } from "./rewrite/long-phis.js";
import { replaceNegativeIndices } from "./rewrite/negative-indices.js";
import { restoreBlockOrder, restoreGlobalOrder } from "./rewrite/ordering.js";
import { copyConvertedParameters } from "./rewrite/parameter-copies.js";

/** Runs one pass and tidies up after it. Returns whether it edited. */
export function runPass(ir: Ir, pass: Pass, context: PassContext): boolean {
  if (pass.guarantees) refuseFrozenFunctions(ir);
  const before = ir.history.clock;
  holdingAnalyses(ir, () => {
    if (pass.scope === "module") withTables(() => pass.run(ir, context));
    else for (const fn of ir.bodies()) withTables(() => pass.run(ir, fn, context));
  });
  if (ir.history.clock === before) return false;
  replaceNegativeIndices(ir);
  for (const fn of ir.bodies()) {
    if (ir.history.stamp(fn) <= before) continue;
    demoteLongPhis(ir, fn);
    copyConvertedParameters(ir, fn);
  }
  for (const fn of ir.bodies()) if (ir.history.edgeStamp(fn) > before) withTables(() => tidyBlocks(ir, fn));
  if (ir.history.globalEditStamp > before) withTables(() => restoreGlobalOrder(ir));
  return true;
}

function tidyBlocks(ir: Ir, fn: Fn): void {
  // Analyses take room for every block number ever used, so numbers are reclaimed once most are stale.
  if (ir.flow.blockBound(fn) > 2 * ir.blocks(fn).length) ir.renumberBlocks(fn);
  restoreBlockOrder(ir, fn);
}
