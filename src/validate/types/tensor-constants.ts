// SPV_ARM_tensors: a tensor with a shape is a composite, of elements or of tensors with one dimension less.
import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpTypeTensorARM } from "../../spirv/operand-names.js";
import type { Operation } from "../operations/signatures.js";
import { mayEqual } from "./shapes.js";
import { typeText } from "./type-text.js";

export function isShapedTensor(ir: ReadonlyIr, type: Inst): boolean {
  return ir.op(type) === Op.TypeTensorARM && ir.operandCount(type) === 3;
}

/** For a constant that lists each part of a shaped tensor. */
export function checkTensorConstituents(operation: Operation, code: string): boolean {
  const { v, ir, result, operandCount } = operation;
  const expected = extentOf(ir, result, 0);
  if (!mayEqual(expected, operandCount)) {
    return operation.fault(code, `${typeText(v, result)} takes ${expected} constituents, not ${operandCount}`);
  }
  for (let i = 0; i < operandCount; i++) {
    if (isPartOf(ir, operation.operandType(i), result)) continue;
    return operation.reject(code, i, `a slice of ${typeText(v, result)} along its first dimension`);
  }
  return true;
}

function isPartOf(ir: ReadonlyIr, part: Inst, tensor: Inst): boolean {
  const rank = rankOf(ir, tensor);
  if (part === ir.operand(tensor, OpTypeTensorARM.ElementType)) return mayEqual(rank, 1);
  if (
    !isShapedTensor(ir, part) ||
    ir.operand(part, OpTypeTensorARM.ElementType) !== ir.operand(tensor, OpTypeTensorARM.ElementType)
  )
    return false;
  if (rank === undefined) return true;
  if (!mayEqual(rankOf(ir, part), rank - 1)) return false;
  const listed = Math.min(rank, ir.operandCount(ir.operand(tensor, OpTypeTensorARM.Shape)));
  for (let dimension = 1; dimension < listed; dimension++) {
    if (!mayEqual(extentOf(ir, part, dimension - 1), extentOf(ir, tensor, dimension))) return false;
  }
  return true;
}

/** Undefined, like an extent, if a specialization constant decides. */
function rankOf(ir: ReadonlyIr, tensor: Inst): number | undefined {
  return ir.constants.index(ir.operand(tensor, OpTypeTensorARM.Rank));
}

function extentOf(ir: ReadonlyIr, tensor: Inst, dimension: number): number | undefined {
  const shape = ir.operand(tensor, OpTypeTensorARM.Shape);
  const isListed = ir.op(shape) === Op.ConstantComposite && dimension < ir.operandCount(shape);
  return isListed ? ir.constants.index(ir.operand(shape, dimension)) : undefined;
}
