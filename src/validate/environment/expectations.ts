import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op, type StorageClass } from "../../spirv/enums.js";
import { instructions, opName } from "../../spirv/grammar.js";
import type { FaultDetails, InstructionRule, Validation } from "../context.js";
import { laneCount } from "../types/shapes.js";
import { typeText } from "../types/type-text.js";
import { optionalId, storageList } from "./run.js";
import { componentType } from "./type-facts.js";

/** What a type, or a value of that type, has to look like. `text` completes "must be ...". */
export interface Expectation {
  readonly text: () => string;
  readonly fits: (ir: Ir, type: Inst, value: Inst) => boolean;
}

export function expectation(text: string | (() => string), fits: Expectation["fits"]): Expectation {
  return { text: typeof text === "string" ? () => text : text, fits };
}

export const ANY = expectation("anything", () => true);
export const BOOL = expectation("a Boolean", (ir, type) => ir.types.isBool(type));
export const INT = expectation("an integer", (ir, type) => ir.types.isInt(type));
export const UINT = expectation("an unsigned integer", (ir, type) => ir.types.isInt(type) && !ir.types.isSigned(type));
export const FLOAT = expectation("a float", (ir, type) => ir.types.isFloat(type));
export const NUMBER = either(INT, FLOAT);
export const INT32 = sized(INT, 32);
export const UINT32 = sized(UINT, 32);
export const FLOAT32 = sized(FLOAT, 32);
export const POINTER = expectation("a pointer", (ir, type) => ir.types.isPointer(type));

export function either(first: Expectation, second: Expectation): Expectation {
  return expectation(
    () => `${first.text()} or ${second.text()}`,
    (ir, type, value) => first.fits(ir, type, value) || second.fits(ir, type, value),
  );
}

export function sized(scalar: Expectation, ...widths: number[]): Expectation {
  return expectation(
    () => `${scalar.text()} of ${widths.join(" or ")} bits`,
    (ir, type) => scalar.fits(ir, type, NONE) && widths.includes(ir.types.width(type)),
  );
}

export function vectorOf(component: Expectation, count: number): Expectation {
  return expectation(
    () => `a vector of ${count} components, each ${component.text()}`,
    (ir, type) => (laneCount(ir, type) ?? count) === count && component.fits(ir, componentType(ir, type), NONE),
  );
}

export function scalarOrVector(component: Expectation): Expectation {
  return expectation(
    () => `${component.text()}, or a vector of them`,
    (ir, type) => component.fits(ir, componentType(ir, type), NONE),
  );
}

export function matrixOf(column: Expectation, count: number): Expectation {
  return expectation(
    () => `a matrix of ${count} columns, each ${column.text()}`,
    (ir, type) =>
      ir.op(type) === Op.TypeMatrix && ir.literal(type, 1) === count && column.fits(ir, ir.operand(type, 0), NONE),
  );
}

export function arrayOf(element: Expectation, length?: number): Expectation {
  return expectation(
    () => `an array${length ? ` of ${length}` : ""} whose element is ${element.text()}`,
    (ir, type) =>
      ir.op(type) === Op.TypeArray &&
      element.fits(ir, ir.operand(type, 0), NONE) &&
      (length === undefined || (ir.types.partCount(type) || length) === length),
  );
}

export function ofType(op: Op): Expectation {
  return expectation(
    () => `an ${opName(op)}`,
    (ir, type) => ir.op(type) === op,
  );
}

export function pointerTo(pointee: Expectation): Expectation {
  return expectation(
    () => `a pointer to ${pointee.text()}`,
    (ir, type) => pointee.fits(ir, ir.types.pointee(type), NONE),
  );
}

export function pointerInto(...classes: StorageClass[]): Expectation {
  return expectation(
    () => `a pointer into ${storageList(classes)}`,
    (ir, type) => ir.types.isPointer(type) && classes.includes(ir.literal(type, 0)),
  );
}

export function variableIn(...classes: StorageClass[]): Expectation {
  return expectation(
    () => `a variable in ${storageList(classes)}`,
    (ir, _, value) => ir.op(value) === Op.Variable && classes.includes(ir.literal(value, 0)),
  );
}

export function constant(of: Expectation): Expectation {
  return expectation(
    () => `a constant that is ${of.text()}`,
    (ir, type, value) => ir.constants.isAny(value) && of.fits(ir, type, value),
  );
}

export function operandName(ir: Ir, inst: Inst, index: number): string {
  const operands = instructions.get(ir.op(inst))?.operands ?? [];
  return operands[Math.min(index, operands.length - 1)]?.name.replaceAll("~", "") || `operand ${index}`;
}

/** Checks an id that an instruction uses as `role`. */
export function expectValue(
  v: Validation,
  inst: Inst,
  value: Inst,
  role: string,
  expected: Expectation,
  details?: FaultDetails,
): boolean {
  const { ir } = v;
  if (expected.fits(ir, ir.typeOf(value), value)) return true;
  const found = `${v.name(value)} has the type ${typeText(v, ir.typeOf(value))}`;
  v.fault(inst, "operand/type", `the ${role} of ${opName(ir.op(inst))} must be ${expected.text()}; ${found}`, details);
  return false;
}

/** Checks an operand, unless it is optional and absent. */
export function expectOperand(
  v: Validation,
  inst: Inst,
  index: number,
  expected: Expectation,
  details?: FaultDetails,
): boolean {
  const { ir } = v;
  const value = optionalId(ir, inst, index);
  if (!value || expected.fits(ir, ir.typeOf(value), value)) return true;
  return expectValue(v, inst, value, operandName(ir, inst, index), expected, details);
}

export function expectResult(v: Validation, inst: Inst, expected: Expectation, details?: FaultDetails): boolean {
  const { ir } = v;
  if (expected.fits(ir, ir.typeOf(inst), inst)) return true;
  const message = `the result of ${opName(ir.op(inst))} must be ${expected.text()}, not ${typeText(v, ir.typeOf(inst))}`;
  v.fault(inst, "result/type", message, details);
  return false;
}

/** Checks that an operand has exactly one type, which `source` explains. */
export function expectOperandType(v: Validation, inst: Inst, index: number, type: Inst, source: string): boolean {
  const { ir } = v;
  const found = ir.typeOf(ir.operand(inst, index));
  if (found === type) return true;
  const subject = `the ${operandName(ir, inst, index)} of ${opName(ir.op(inst))}`;
  v.fault(inst, "operand/type", `${subject} must have ${source}, ${typeText(v, type)}, but has ${typeText(v, found)}`);
  return false;
}

/** A rule from what is expected of an instruction's result and leading operands. */
export function signature(result: Expectation, ...operands: Expectation[]): InstructionRule {
  return (v, inst) => {
    expectResult(v, inst, result);
    for (let i = 0; i < operands.length; i++) expectOperand(v, inst, i, operands[i]);
  };
}
