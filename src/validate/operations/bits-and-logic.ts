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
  const anyWidth = is.all(is.INTS, is.sameDimensions(RESULT));
  const sameInts = is.sameInts(RESULT);
  table.signatures("bit/type", [
    [span(Op.ShiftRightLogical, Op.ShiftLeftLogical), is.INTS, sameInts, anyWidth],
    [span(Op.BitwiseOr, Op.Not), is.INTS, sameInts, sameInts],
    [[Op.BitFieldInsert], is.INTS, is.SAME, is.SAME, is.INT, is.INT],
    [[Op.BitFieldSExtract, Op.BitFieldUExtract, Op.BitReverse], is.INTS, is.SAME, is.INT, is.INT],
    [[Op.BitCount], is.INTS, anyWidth],
  ]);
  table.add(span(Op.BitFieldInsert, Op.BitCount), (operation) => {
    const { v, ir } = operation;
    if (!v.isVulkan || v.options.allowVulkan32BitBitwise || componentWidth(ir, operation.operandType(0)) === 32) return;
    const expected = "32 bits wide in Vulkan (see --allow-vulkan-32-bit-bitwise)";
    operation.reject("bit/width", 0, expected, { vuid: "VUID-RuntimeSpirv-None-10824" });
  });
}

/** §3.3.15. */
export function addLogicalOperations(table: OperationTable<Op>): void {
  const floats = is.all(is.FLOATS, is.sameDimensions(RESULT));
  const ints = is.all(is.INTS, is.sameDimensions(RESULT));
  table.signatures(LOGIC, [
    [[Op.Any, Op.All], is.BOOL, is.shaped(Shape.Bool | Shape.Vector)],
    [span(Op.IsNan, Op.Unordered), is.BOOLS, floats, is.sameType(0)],
    [span(Op.FOrdEqual, Op.FUnordGreaterThanEqual), is.BOOLS, floats, is.sameType(0)],
    [span(Op.LogicalEqual, Op.LogicalNot), is.BOOLS, is.SAME, is.SAME],
    [span(Op.IEqual, Op.SLessThanEqual), is.BOOLS, ints, is.all(ints, is.sameWidth(0))],
    [[Op.Select], undefined, is.BOOLS, is.SAME, is.SAME],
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
