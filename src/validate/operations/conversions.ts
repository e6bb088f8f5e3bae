import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { AddressingModel, Op, StorageClass } from "../../spirv/enums.js";
import { Version } from "../../spirv/version.js";
import { storageName } from "../environment/run.js";
import { isAllowedChangeOfUse, isTransposing, keepsSize } from "../extensions/matrix-uses.js";
import {
  componentOf,
  componentWidth,
  hasShape,
  haveSameDimensions,
  isCooperativeMatrix,
  laneCount,
  mayEqual,
  Shape,
} from "../types/shapes.js";
import type { Operation, OperationTable } from "./signatures.js";
import * as is from "./type-rules.js";
import { RESULT } from "./type-rules.js";

const CODE = "conversion/type";

/** §3.3.11. */
export function addConversions(table: OperationTable<Op>): void {
  const to = (component: Shape): is.TypeRule => is.shaped(component | Shape.ScalarOrVector | Shape.Cooperative);
  const alike = is.typeRule(is.sameDimensions(RESULT).text, (type, { ir, inst, result }) => {
    if (ir.op(type) === Op.TypeVectorIdEXT || ir.op(result) === Op.TypeVectorIdEXT) {
      return ir.op(type) === ir.op(result) && mayEqual(laneCount(ir, type), laneCount(ir, result));
    }
    if (ir.op(type) !== Op.TypeCooperativeMatrixKHR || ir.op(result) !== ir.op(type)) {
      return haveSameDimensions(ir, type, result);
    }
    if (!isTransposing(ir, inst) && haveSameDimensions(ir, type, result)) return true;
    return keepsSize(ir, inst, type) && isAllowedChangeOfUse(ir, inst, type);
  });
  const wider = is.typeRule(
    "of a greater bit width than the result",
    (type, { ir, result }) => componentWidth(ir, type) > componentWidth(ir, result),
  );
  const from = (component: Shape): is.TypeRule => is.all(to(component), alike);
  const otherWidth = is.typeRule(
    "of a bit width other than the result's",
    (type, { ir, result }) => componentWidth(ir, type) !== componentWidth(ir, result),
  );
  const otherFormat = is.typeRule(
    "of a component type other than the result's",
    (type, { ir, result }) => componentOf(ir, type) !== componentOf(ir, result),
  );
  const generic = is.pointerInto(StorageClass.Generic);
  const specific = is.pointerInto(
    StorageClass.Workgroup,
    StorageClass.CrossWorkgroup,
    StorageClass.Function,
    StorageClass.CodeSectionINTEL,
  );
  const samePointee = is.samePointee(RESULT);
  const orVector = (rule: is.TypeRule): is.TypeRule =>
    is.typeRule(rule.text, (type, site) => !is.brokenRule(rule, site.ir.types.scalarOf(type), site));
  table.signatures(CODE, [
    [[Op.ConvertFToU], to(Shape.Unsigned), from(Shape.AnyFloat)],
    [[Op.ConvertFToS], to(Shape.Int), from(Shape.AnyFloat)],
    [[Op.ConvertSToF, Op.ConvertUToF], to(Shape.AnyFloat), from(Shape.Int)],
    [[Op.UConvert], to(Shape.Unsigned), is.all(from(Shape.Int), otherWidth)],
    [[Op.SConvert], to(Shape.Int), is.all(from(Shape.Int), otherWidth)],
    [[Op.FConvert], to(Shape.AnyFloat), is.all(from(Shape.AnyFloat), otherFormat)],
    [[Op.BitcastExtractEXT], is.NUMBERS, is.all(is.NUMBERS, alike, wider), is.INT],
    [[Op.QuantizeToF16], is.all(is.FLOATS, is.width(32)), is.SAME],
    [[Op.SatConvertSToU, Op.SatConvertUToS], is.INTS, is.all(is.INTS, alike)],
    [[Op.ConvertPtrToU], is.UINTS, is.all(orVector(is.POINTER), alike)],
    [[Op.ConvertUToPtr], orVector(is.POINTER), is.all(is.INTS, alike)],
    [[Op.PtrCastToGeneric], generic, is.all(specific, samePointee)],
    [[Op.GenericCastToPtr, Op.GenericCastToPtrExplicit], specific, is.all(generic, samePointee)],
  ]);
  table.add([Op.ConvertPtrToU], (operation) => checkAddressConversion(operation, operation.operandType(0), RESULT));
  table.add([Op.ConvertUToPtr], (operation) => checkAddressConversion(operation, operation.result, 0));
  table.add([Op.GenericCastToPtrExplicit], (operation) => {
    if (operation.ir.types.storageClass(operation.result) === operation.literal(1)) return;
    operation.reject(CODE, RESULT, `a pointer into ${storageName(operation.literal(1))}, as the Storage operand says`);
  });
  table.add([Op.Bitcast], checkBitcast);
}

function checkAddressConversion(operation: Operation, pointer: Inst, integerPlace: number): void {
  const { v, ir } = operation;
  const model = ir.features.addressingModel;
  if (model === AddressingModel.Logical) operation.fault("conversion/address", "logical pointers have no address");
  if (model !== AddressingModel.PhysicalStorageBuffer64) return;
  if (ir.types.storageClass(ir.types.scalarOf(pointer)) !== StorageClass.PhysicalStorageBuffer) {
    operation.reject(
      "conversion/address",
      integerPlace === RESULT ? 0 : RESULT,
      "a pointer into PhysicalStorageBuffer",
    );
  }
  const integer = integerPlace === RESULT ? operation.result : operation.operandType(0);
  if (v.isVulkan && componentWidth(ir, integer) !== 64) {
    const vuid = "VUID-StandaloneSpirv-PhysicalStorageBuffer64-04710";
    operation.reject("conversion/address", integerPlace, "64 bits wide in Vulkan", { vuid });
  }
}

function checkBitcast(operation: Operation): boolean {
  const { ir, result } = operation;
  const source = operation.operandType(0);
  const { types } = ir;
  const isCastable = (type: Inst): boolean =>
    types.isPointer(type) || hasShape(ir, type, Shape.Number | Shape.ScalarOrVector | Shape.Cooperative);
  if (!isCastable(result)) return operation.reject(CODE, RESULT, "a pointer, or a numeric scalar or vector");
  if (!isCastable(source)) return operation.reject(CODE, 0, "a pointer, or a numeric scalar or vector");
  if (isCooperativeMatrix(ir, result) || isCooperativeMatrix(ir, source)) {
    if (!haveSameDimensions(ir, source, result)) {
      return operation.reject(CODE, 0, "a cooperative matrix exactly when the result is one, and of its size");
    }
    const isAsWide = componentWidth(ir, source) === componentWidth(ir, result);
    return isAsWide || operation.reject(CODE, 0, "of the result's bit width", { isWarning: true });
  }
  if (types.isPointer(result) && types.isPointer(source)) return true;
  if (types.isPointer(result)) return holdsAddress(operation, source, 0);
  if (types.isPointer(source)) return holdsAddress(operation, result, RESULT);
  const bits = totalBits(ir, result);
  const size = bits === undefined ? "of a specialized length" : `${bits} bits in all`;
  return bits === totalBits(ir, source) || operation.reject(CODE, 0, `${size}, like the result`);
}

function holdsAddress(operation: Operation, type: Inst, place: number): boolean {
  const { ir } = operation;
  if (ir.types.isInt(type)) return true;
  const takesVectors = ir.header.version >= Version.V1_5 || ir.features.hasExtension("SPV_KHR_physical_storage_buffer");
  if (takesVectors && hasShape(ir, type, Shape.Int | Shape.Vector) && componentWidth(ir, type) === 32) return true;
  return operation.reject(
    CODE,
    place,
    `a pointer or an integer${takesVectors ? ", or a vector of 32-bit integers" : ""}`,
  );
}

function totalBits(ir: ReadonlyIr, type: Inst): number | undefined {
  const lanes = laneCount(ir, type);
  return lanes && lanes * componentWidth(ir, type);
}
