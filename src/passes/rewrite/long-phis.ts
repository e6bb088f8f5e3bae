import type { Fn } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { MAX_PHI_ENTRIES } from "../../spirv/limits.js";
import { markAliasing } from "../memory/accesses.js";
import { Temporaries } from "./temporaries.js";

/**
 * A block may have more predecessors than a phi has room for, as when returns or the breaks of an unrolled loop come
 * together. Any pass may build such a phi: its values then go through a variable.
 */
export function demoteLongPhis(ir: Ir, fn: Fn): void {
  if (ir.flow.blockBound(fn) <= MAX_PHI_ENTRIES) return;
  for (const block of ir.blocks(fn)) {
    if (ir.flow.phis(block).every((phi) => ir.operandCount(phi) <= 2 * MAX_PHI_ENTRIES)) continue;
    for (const variable of new Temporaries(ir, fn).demotePhis(block)) markAliasing(ir, variable);
  }
}
