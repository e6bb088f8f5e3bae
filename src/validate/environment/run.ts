import { type Inst, NONE, Section } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Op, OperandKind, type StorageClass } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";
import { isVariable } from "../../spirv/opcodes.js";
import { OpUntypedVariableKHR } from "../../spirv/operand-names.js";
import type { FaultDetails, Validation } from "../context.js";

let factCount = 0;

/** Declares a fact that is computed at most once in a run of the validator. */
export function perRun<Fact>(compute: (v: Validation) => Fact): (v: Validation) => Fact {
  const slot = factCount++;
  return (v) => {
    v.facts[slot] ??= compute(v);
    return v.facts[slot] as Fact;
  };
}

/** Cites one of Vulkan's standalone SPIR-V rules, when the target is Vulkan. */
export function standalone(v: Validation, rule: string | undefined): FaultDetails {
  return v.isVulkan && rule ? { vuid: `VUID-StandaloneSpirv-${rule}` } : {};
}

/** An optional id operand, or NONE. */
export function optionalId(ir: ReadonlyIr, inst: Inst, index: number): Inst {
  return index < ir.operandCount(inst) && ir.isIdOperand(inst, index) ? ir.operand(inst, index) : NONE;
}

/** The type of an id operand; NONE if it is absent or not a value. */
export function operandType(ir: ReadonlyIr, inst: Inst, index: number): Inst {
  return ir.typeOf(optionalId(ir, inst, index));
}

/** The type of what a variable holds; NONE for an untyped variable that does not say. */
export function dataTypeOf(ir: ReadonlyIr, variable: Inst): Inst {
  return ir.op(variable) === Op.UntypedVariableKHR
    ? optionalId(ir, variable, OpUntypedVariableKHR.DataType)
    : ir.types.pointee(ir.typeOf(variable));
}

export const globalVariables = perRun(({ ir }): Inst[] => {
  const variables: Inst[] = [];
  for (let inst = ir.first(Section.Globals); inst; inst = ir.next(inst)) {
    if (isVariable(ir.op(inst))) variables.push(inst);
  }
  return variables;
});

export function storageName(storage: StorageClass | undefined): string {
  return storage === undefined ? "no storage class" : enumerantName(OperandKind.StorageClass, storage);
}

/** "A", "A or B", "A, B or C". */
export function alternatives(names: readonly string[]): string {
  return names.length < 2 ? names.join("") : `${names.slice(0, -1).join(", ")} or ${names[names.length - 1]}`;
}

export function enumerantList(kind: OperandKind, values: readonly number[]): string {
  return alternatives(values.map((value) => enumerantName(kind, value)));
}

export function storageList(classes: readonly StorageClass[]): string {
  return enumerantList(OperandKind.StorageClass, classes);
}

export function hasSeveralBits(mask: number): boolean {
  return (mask & (mask - 1)) !== 0;
}
