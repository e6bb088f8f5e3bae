import { Op, StorageClass } from "../../spirv/enums.js";
import { OpSpecConstantOp } from "../../spirv/operand-names.js";
import type { RegisterRule, RuleFamily } from "../context.js";
import { Shape } from "../types/shapes.js";
import { addArithmetic } from "./arithmetic.js";
import { addBitOperations, addLogicalOperations } from "./bits-and-logic.js";
import { addComposites } from "./composites.js";
import { addConversions } from "./conversions.js";
import { addDotProducts } from "./dot-products.js";
import { addKernelOperations } from "./kernel-operations.js";
import { VENDOR_TYPE } from "./rare-operations.js";
import { OperationTable, onOperation } from "./signatures.js";
import * as is from "./type-rules.js";
import { RESULT } from "./type-rules.js";
import { addVendorOperations } from "./vendor-operations.js";

/** The operand and result types of the core instructions that compute a value from values. */
export const operationRules: RuleFamily = {
  instructions(on) {
    const table = register(on, [
      addArithmetic,
      addBitOperations,
      addLogicalOperations,
      addConversions,
      addComposites,
      addMiscellaneous,
    ]);
    on(
      Op.SpecConstantOp,
      onOperation((operation) =>
        table.rules.get(operation.ir.literal(operation.inst, OpSpecConstantOp.Opcode))?.(operation),
      ),
    );
  },
  rareInstructions(on) {
    register(on, [addDotProducts, addKernelOperations, addVendorOperations]);
  },
};

function register(on: RegisterRule, parts: readonly ((table: OperationTable<Op>) => void)[]): OperationTable<Op> {
  const table = new OperationTable<Op>();
  for (const add of parts) add(table);
  table.rules.forEach((rule, op) => {
    on(op, onOperation(rule));
  });
  return table;
}

function addMiscellaneous(table: OperationTable<Op>): void {
  const bool = is.shaped(Shape.Bool | Shape.Scalar);
  const same = is.sameType(RESULT);
  const intsOrBools = is.either(
    is.shaped(Shape.Int | Shape.ScalarOrVector),
    is.shaped(Shape.Bool | Shape.ScalarOrVector),
  );
  table.signatures("misc/type", [
    [[Op.Undef, Op.PoisonKHR], is.typeRule("a value", (type, { ir }) => !ir.types.isVoid(type))],
    [[Op.AssumeTrueKHR], undefined, bool],
    [[Op.ExpectKHR], intsOrBools, same, same],
    [[Op.IsHelperInvocationEXT], bool],
  ]);
  table.signatures(VENDOR_TYPE, [
    [[Op.FreezeKHR], undefined, same],
    [[Op.GenericPtrMemSemantics], is.INT32, is.pointerInto(StorageClass.Generic)],
  ]);
}
