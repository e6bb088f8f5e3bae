import { AddressingModel, Capability, Op } from "../../spirv/enums.js";
import { Version } from "../../spirv/version.js";
import { requireCapability } from "../features/availability.js";
import { hasLogicalPointers } from "../memory/logical-pointers.js";
import { componentWidth, haveSameDimensions, Shape, shapeOf } from "../types/shapes.js";
import { type Operation, type OperationTable, span } from "./signatures.js";
import * as is from "./type-rules.js";
import { RESULT } from "./type-rules.js";

const LOGIC = "logic/type";

/** §3.3.14. */
export function addBitOperations(table: OperationTable<Op>): void {
  const ints = is.shaped(Shape.Int | Shape.ScalarOrVector);
  const intScalar = is.shaped(Shape.Int | Shape.Scalar);
  const anyWidth = is.all(ints, is.sameDimensions(RESULT));
  const sameInts = is.sameInts(RESULT);
  const same = is.sameType(RESULT);
  table.signatures("bit/type", [
    [span(Op.ShiftRightLogical, Op.ShiftLeftLogical), ints, sameInts, anyWidth],
    [span(Op.BitwiseOr, Op.Not), ints, sameInts, sameInts],
    [[Op.BitFieldInsert], ints, same, same, intScalar, intScalar],
    [[Op.BitFieldSExtract, Op.BitFieldUExtract, Op.BitReverse], ints, same, intScalar, intScalar],
    [[Op.BitCount], ints, anyWidth],
  ]);
  table.add(span(Op.BitFieldInsert, Op.BitCount), (operation) => {
    const { v, ir } = operation;
    if (!v.isVulkan || v.options.allowVulkan32BitBitwise || componentWidth(ir, operation.operandType(0)) === 32) return;
    const expected = "32 bits wide in Vulkan (see --allow-vulkan-32-bit-bitwise)";
    operation.reject("bit/width", 0, expected, "VUID-RuntimeSpirv-None-10824");
  });
}

/** §3.3.15. */
export function addLogicalOperations(table: OperationTable<Op>): void {
  const bools = is.shaped(Shape.Bool | Shape.ScalarOrVector);
  const floats = is.all(is.shaped(Shape.Float | Shape.ScalarOrVector), is.sameDimensions(RESULT));
  const ints = is.all(is.shaped(Shape.Int | Shape.ScalarOrVector), is.sameDimensions(RESULT));
  const same = is.sameType(RESULT);
  table.signatures(LOGIC, [
    [[Op.Any, Op.All], is.shaped(Shape.Bool | Shape.Scalar), is.shaped(Shape.Bool | Shape.Vector)],
    [span(Op.IsNan, Op.Unordered), bools, floats, is.sameType(0)],
    [span(Op.FOrdEqual, Op.FUnordGreaterThanEqual), bools, floats, is.sameType(0)],
    [span(Op.LogicalEqual, Op.LogicalNot), bools, same, same],
    [span(Op.IEqual, Op.SLessThanEqual), bools, ints, is.all(ints, is.sameWidth(0))],
    [[Op.Select], undefined, bools, same, same],
  ]);
  table.add([Op.Select], checkSelect);
}

function checkSelect(operation: Operation): void {
  const { v, ir, inst, result } = operation;
  const condition = operation.operandType(0);
  const takesComposites = ir.header.version >= Version.V1_4;
  if (!haveSameDimensions(ir, condition, result) && !(takesComposites && ir.types.isBool(condition))) {
    operation.reject(LOGIC, 0, `of as many components as the result${takesComposites ? ", or a scalar" : ""}`);
  }
  if (shapeOf(ir, result) & Shape.ScalarOrVector) return;
  switch (ir.op(result)) {
    case Op.TypePointer:
    case Op.TypeUntypedPointerKHR:
      if (ir.features.addressingModel !== AddressingModel.Logical) return;
      // The rules for logical pointers cover OpSelect, unless an option relaxes them.
      if (ir.op(inst) === Op.Select && hasLogicalPointers(v)) return;
      requireCapability(
        v,
        inst,
        "OpSelect on pointers",
        Capability.VariablePointers,
        Capability.VariablePointersStorageBuffer,
      );
      return;
    case Op.TypeImage:
    case Op.TypeSampler:
    case Op.TypeSampledImage:
      requireCapability(v, inst, "OpSelect on images and samplers", Capability.BindlessTextureNV);
      return;
    case Op.TypeArray:
    case Op.TypeMatrix:
    case Op.TypeStruct:
      if (!takesComposites) operation.reject(LOGIC, RESULT, "a scalar, vector or pointer before SPIR-V 1.4");
      return;
    default:
      operation.reject(LOGIC, RESULT, "a scalar, composite or pointer");
  }
}
