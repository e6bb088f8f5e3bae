import type { Inst } from "../../ir/handles.js";
import { forEachWithin } from "../../ir/traversal.js";
import { Capability, Op, StorageClass } from "../../spirv/enums.js";
import { instructions, opName } from "../../spirv/grammar.js";
import { OpVariable } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { dataTypeOf, globalVariables, operandType, perRun, storageName } from "../environment/run.js";
import { hasAnyCapability } from "../features/availability.js";
import { hasShape, Shape } from "../types/shapes.js";

const SUB_BYTE_CAPABILITIES = [Capability.Float4EXT, Capability.Float6EXT];
const CAPABILITIES = [...SUB_BYTE_CAPABILITIES, Capability.Float8UnsignedE8M0EXT, Capability.MXInt8EXT];
/** The grammar's classes of the instructions that compute with their operands. */
const COMPUTING = ["Arithmetic", "Relational_and_Logical", "Derivative", "Non-Uniform", "Group", "Atomic"];

/** SPV_EXT_ocp_microscaling_types: these floats can be moved and converted, and no more. */
export const microscalingRules: RuleFamily = {
  function(v, fn) {
    if (isDeclared(v)) forEachWithin(v.ir, fn, (inst) => checkUse(v, inst));
  },
  module(v) {
    if (hasAnyCapability(v, SUB_BYTE_CAPABILITIES))
      for (const variable of globalVariables(v)) checkStorage(v, variable);
  },
};

const isDeclared = perRun((v) => hasAnyCapability(v, CAPABILITIES));

function checkUse(v: Validation, inst: Inst): void {
  const { ir } = v;
  const op = ir.op(inst);
  const group = instructions.get(op)?.group ?? "";
  if (op === Op.Select || !COMPUTING.includes(group)) return;
  const types = [ir.typeOf(inst), ...ir.operands(inst).map((_, index) => operandType(ir, inst, index))];
  if (!types.some((type) => hasShape(ir, type, Shape.Microscaled | Shape.ScalarOrVector | Shape.Matrix))) return;
  const isWarning = (group === "Group" && op !== Op.GroupNonUniformRotateKHR) || op === Op.GroupNonUniformPartitionEXT;
  v.fault(inst, "microscaling/use", `${opName(op)} cannot take or give a microscaling float; convert it first`, {
    isWarning,
  });
}

function checkStorage(v: Validation, variable: Inst): void {
  const { ir } = v;
  const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
  const type = dataTypeOf(ir, variable);
  const isSubByte = (part: Inst): boolean => ir.types.isFloat(part) && ir.types.width(part) < 8;
  if (storage === StorageClass.Private || !type || !ir.types.contains(type, isSubByte)) return;
  const message = `4- and 6-bit floats are only for Function and Private; ${v.name(variable)} is in`;
  v.fault(variable, "microscaling/storage", `${message} ${storageName(storage)}`);
}
