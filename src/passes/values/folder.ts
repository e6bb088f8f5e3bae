import { onlyMovesBits } from "../../eval/composites.js";
import { floatFormat, isDenormal } from "../../eval/float-formats.js";
import { Accuracy } from "../../eval/kernel.js";
import { type BoundOperation, type Operation, operationOf, shapeOf } from "../../eval/operation.js";
import { constantOf, constantValue, isDefined, type Value } from "../../eval/value.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isStorageOnly } from "../../legality/placement.js";
import { Op } from "../../spirv/enums.js";
import type { PassOptions } from "../pass.js";
import { grants, Liberties, Liberty } from "./liberties.js";

/** Larger aggregates are never spelled out as values. */
const MAX_PARTS = 256;

/** Evaluates instructions at compile time, where the result is one that the device could have given. */
export class Folder {
  readonly liberties: Liberties;

  constructor(
    private readonly ir: Ir,
    options: Pick<PassOptions, "strictFloat">,
  ) {
    this.liberties = new Liberties(ir, options);
  }

  /** The whole value of a constant of modest size, or undefined. */
  knownValue(inst: Inst): Value {
    const { ir } = this;
    if (!isLiteralConstant(ir.op(inst)) || !hasFewParts(ir, ir.typeOf(inst))) return undefined;
    const value = constantValue(ir, inst);
    return isDefined(value) ? value : undefined;
  }

  /** The constant that an instruction gives, if its operands are known and it may be folded; or else NONE. */
  fold(inst: Inst): Inst {
    const operation = this.operationOf(inst);
    const values = operation?.inputs.map((input) => this.knownValue(input));
    if (!operation || !values || values.includes(undefined)) return NONE;
    return constantOf(this.ir, this.ir.typeOf(inst), this.apply(inst, operation, values));
  }

  /** The operation of an instruction, if it is one that may be folded given the right operands. */
  operationOf(inst: Inst): BoundOperation | undefined {
    const { ir } = this;
    const operation = operationOf(ir, inst);
    const type = ir.typeOf(inst);
    if (!operation || isStorageOnly(ir, type) || !hasFewParts(ir, type)) return undefined;
    return operation.accuracy === Accuracy.Exact || permits(this.liberties.of(inst), operation) ? operation : undefined;
  }

  /** The result for some defined operand values; undefined if SPIR-V or the device's float modes leave it open. */
  apply(inst: Inst, operation: BoundOperation, values: readonly Value[]): Value {
    const { ir } = this;
    const result = operation.apply(values);
    if (!isDefined(result)) return undefined;
    if (onlyMovesBits(ir.op(inst))) return result;
    if (someFloat(ir, ir.typeOf(inst), result, isNanOrDenormal)) return undefined;
    return operation.inputs.some((input, i) => someFloat(ir, ir.typeOf(input), values[i], isDenormalAt))
      ? undefined
      : result;
  }
}

export function permits(liberties: Liberty, { accuracy }: Operation): boolean {
  if (accuracy === Accuracy.Exact) return true;
  return grants(liberties, accuracy === Accuracy.Rounded ? Liberty.RoundToNearest : Liberty.Approximate);
}

/** OpConstant and its kin, but no specialization constant. A composite may still have undefined parts. */
export function isLiteralConstant(op: Op): boolean {
  return (
    (op >= Op.ConstantTrue && op <= Op.ConstantComposite) ||
    op === Op.ConstantNull ||
    op === Op.ConstantCompositeReplicateEXT
  );
}

/** Whether any float in a value passes a test. */
export function someFloat(ir: Ir, type: Inst, value: Value, test: (x: number, width: number) => boolean): boolean {
  if (typeof value === "object") return value.some((part, i) => someFloat(ir, ir.types.partType(type, i), part, test));
  const shape = ir.types.isFloat(type) ? shapeOf(ir, type) : undefined;
  return shape !== undefined && value !== undefined && test(floatFormat(shape.width).decode(value), shape.width);
}

/** Devices differ in whether they flush denormals. */
export function isDenormalAt(x: number, width: number): boolean {
  return isDenormal(floatFormat(width), x);
}

/** They also differ in which NaN they give. */
function isNanOrDenormal(x: number, width: number): boolean {
  return Number.isNaN(x) || isDenormalAt(x, width);
}

function hasFewParts(ir: Ir, type: Inst): boolean {
  const { types } = ir;
  if (types.isScalar(types.scalarOf(type))) return true;
  const parts = [type];
  for (const part of parts) {
    const count = types.partCount(part);
    if (parts.length + count > MAX_PARTS || (count === 0 && !types.isScalar(part))) return false;
    for (let i = 0; i < count; i++) parts.push(types.partType(part, i));
  }
  return true;
}
