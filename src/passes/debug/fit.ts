import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { DebugOp } from "../../spirv/enums.js";
import { debugOpOf } from "./debug-insts.js";
import { isStatement } from "./statements.js";
import { recordsIn } from "./variables.js";

/**
 * Gives up debug records until the module `fits`, and tells whether it does: first the lines that have no code, and
 * then the values of promoted variables. Values go all at once, since a debugger would take those left for current.
 */
export function fitDebugInfo(ir: Ir, fits: () => boolean): boolean {
  if (fits()) return true;
  const records = ir.debug.records.isEmpty ? [] : ir.bodies().flatMap((fn) => recordsIn(ir, ir.blocks(fn)));
  const fitsWithout = (isSpare: (record: Inst) => boolean): boolean => {
    const spare = records.filter((record) => !ir.isErased(record) && isSpare(record));
    for (const record of spare) ir.erase(record);
    return spare.length > 0 && fits();
  };
  return (
    fitsWithout((record) => isStatement(ir, record)) ||
    fitsWithout((record) => debugOpOf(ir, record) === DebugOp.DebugValue)
  );
}
