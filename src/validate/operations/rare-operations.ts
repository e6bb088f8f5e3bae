import type { Op } from "../../spirv/enums.js";
import type { RuleFamily } from "../context.js";
import { OperationTable, onOperation } from "./signatures.js";

/** The code for types that an instruction's specification gives, and spirv-val does not check: a warning. */
export const VENDOR_TYPE = "vendor/type";

/** Rules for opcodes that few modules have. `fill` runs when one of them is first met. */
export function rareOperations(ops: () => Op[], fill: (table: OperationTable<Op>) => void): RuleFamily {
  let table: OperationTable<Op> | undefined;
  const check = onOperation((operation) => {
    if (!table) {
      table = new OperationTable<Op>();
      fill(table);
    }
    table.rules.get(operation.ir.op(operation.inst))?.(operation);
  });
  return { rareInstructions: (on) => on(ops(), check) };
}
