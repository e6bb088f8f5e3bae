import { onlyMovesBits } from "../eval/composites.js";
import { floatFormat, isDenormal } from "../eval/float-formats.js";
import { floatModesOf } from "../eval/float-modes.js";
import type { Apply } from "../eval/kernel.js";
import { type BoundOperation, shapeOf } from "../eval/operation.js";
import type { Lane, Value } from "../eval/value.js";
import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import { isAccessChain } from "../spirv/opcodes.js";
import { Binary } from "../spirv/operand-names.js";
import { mapLanes } from "./numbers.js";

/** The width of a type's components if they are floats, and otherwise 0. */
export function floatWidth(ir: ReadonlyIr, type: Inst): number {
  const shape = shapeOf(ir, type);
  return shape?.kind === "float" ? shape.width : 0;
}

/** Whether an opcode only moves or inspects bits, so that no float rule applies to it. */
export function keepsBits(op: Op): boolean {
  return onlyMovesBits(op) || op === Op.IsNan || op === Op.IsInf;
}

/** How far to look for two computations of one value, as unoptimized code has for `v[i].x != v[i].x`. */
const MAX_LIKENESS_DEPTH = 6;

/** Whether it compares a value with itself, which shaders do to test for NaN, even if it fetches the value twice. */
export function comparesWithItself(ir: ReadonlyIr, inst: Inst): boolean {
  if (ir.op(inst) < Op.FOrdEqual || ir.op(inst) > Op.FUnordGreaterThanEqual) return false;
  const isAlike = (a: Inst, b: Inst, depth: number): boolean => {
    if (a === b) return true;
    const op = ir.op(a);
    const isFetch = op === Op.Load || isAccessChain(op) || op === Op.Bitcast || onlyMovesBits(op);
    if (!isFetch || depth === 0 || op !== ir.op(b) || ir.operandCount(a) !== ir.operandCount(b)) return false;
    return ir
      .operands(a)
      .every((part, i) =>
        ir.isIdOperand(a, i) ? isAlike(part, ir.operand(b, i), depth - 1) : part === ir.operand(b, i),
      );
  };
  return isAlike(ir.operand(inst, Binary.Left), ir.operand(inst, Binary.Right), MAX_LIKENESS_DEPTH);
}

/** Changes each component of a value of floats. With a width of 0 it has none, and stays as it is. */
export function mapNumbers(value: Value, width: number, change: (number: number) => number | undefined): Value {
  if (width === 0) return value;
  const { decode, encode } = floatFormat(width);
  return mapLanes(value, (lane): Lane | undefined => {
    const changed = change(decode(lane));
    return changed === undefined ? undefined : Object.is(changed, decode(lane)) ? lane : encode(changed);
  });
}

/** The operation under DenormFlushToZero, if the module asks for that. */
export function flushingDenormals(ir: ReadonlyIr, inst: Inst, { apply, inputs }: BoundOperation): Apply {
  const flushed = floatModesOf(ir).flushedWidths;
  if (flushed.length === 0 || keepsBits(ir.op(inst))) return apply;
  const flusher = (type: Inst): ((value: Value) => Value) => {
    const width = flushed.includes(floatWidth(ir, type)) ? floatWidth(ir, type) : 0;
    return (value) => mapNumbers(value, width, (x) => (isDenormal(floatFormat(width), x) ? x * 0 : x));
  };
  const [ofResult, ...ofOperands] = [inst, ...inputs].map((each) => flusher(ir.typeOf(each)));
  return (values) => ofResult(apply(values.map((value, i) => ofOperands[i](value))));
}
