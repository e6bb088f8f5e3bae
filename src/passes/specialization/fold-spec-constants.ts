import { Accuracy } from "../../eval/kernel.js";
import { operationOf } from "../../eval/operation.js";
import { constantOf, constantValue } from "../../eval/value.js";
import { type Inst, Section } from "../../ir/handles.js";
import { mustBeUnique } from "../../ir/interner.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, Op } from "../../spirv/enums.js";
import { isTypeOp } from "../../spirv/opcodes.js";
import { OpSpecConstantOp } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { emptiesType } from "./extents.js";

export const foldSpecConstants = modulePass(
  {
    name: "fold-spec-const-op-composite",
    summary: "Evaluates each OpSpecConstantOp and OpSpecConstantComposite whose operands are ordinary constants.",
  },
  (ir) => {
    for (const inst of ir.children(Section.Globals)) {
      const op = ir.op(inst);
      if (op === Op.SpecConstantOp) foldOperation(ir, inst);
      else if (op === Op.SpecConstantComposite) foldComposite(ir, inst, Op.ConstantComposite);
      else if (op === Op.SpecConstantCompositeReplicateEXT) foldComposite(ir, inst, Op.ConstantCompositeReplicateEXT);
    }
  },
);

function foldComposite(ir: Ir, inst: Inst, op: Op): void {
  if (ir.op(ir.next(inst)) === Op.SpecConstantCompositeContinuedINTEL) return;
  const parts = ir.operands(inst);
  if (parts.every((part) => ir.op(part) === Op.Undef || ir.constants.isKnown(part))) ir.rewrite(inst, op, parts);
}

function foldOperation(ir: Ir, inst: Inst): void {
  const operation = operationOf(ir, inst);
  if (!operation || !isExact(ir, inst, operation.accuracy)) return;
  const value = operation.apply(operation.inputs.map((input) => constantValue(ir, input)));
  if (emptiesType(ir, inst, value)) return;
  const constant = constantOf(ir, ir.typeOf(inst), value);
  if (!constant) return;
  // It stays apart if it carries a decoration, or if sharing a constant could make two unique types the same.
  const staysApart =
    ir.decorations.any(inst) || ir.uses.users(inst).some((user) => isTypeOp(ir.op(user)) && mustBeUnique(ir.op(user)));
  if (staysApart) ir.rewrite(inst, ir.op(constant), ir.operands(constant));
  else ir.replace(inst, constant);
}

/** How a float result rounds can depend on the entry point, which a global constant does not have. */
function isExact(ir: Ir, inst: Inst, accuracy: Accuracy): boolean {
  return (
    accuracy === Accuracy.Exact ||
    ir.literal(inst, OpSpecConstantOp.Opcode) === Op.QuantizeToF16 ||
    !declaresFloatControls(ir)
  );
}

function declaresFloatControls(ir: Ir): boolean {
  return [Capability.DenormFlushToZero, Capability.RoundingModeRTZ].some((each) => ir.features.has(each));
}
