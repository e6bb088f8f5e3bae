import { Capability, Op } from "../../spirv/enums.js";
import { requireCapability } from "../features/availability.js";
import { componentWidth, hasShape, laneCount, Shape } from "../types/shapes.js";
import { VENDOR_TYPE } from "./rare-operations.js";
import { type Operation, type OperationTable, span } from "./signatures.js";
import * as is from "./type-rules.js";
import { RESULT } from "./type-rules.js";

const CODE = "arithmetic/type";

/** The dot products that extensions add to OpDot. */
export function addDotProducts(table: OperationTable<Op>): void {
  addIntegerDotProducts(table);
  addMixedDotProducts(table);
}

/** SPV_VALVE_mixed_float_dot_product. */
function addMixedDotProducts(table: OperationTable<Op>): void {
  const halves = is.all(is.shaped(Shape.AnyFloat | Shape.Vector), is.width(16));
  const pair = is.all(is.vector(Shape.AnyFloat, 2, 16), is.sameComponent(0));
  const quad = is.vector(Shape.AnyFloat, 4, 8);
  table.signatures(CODE, [
    [[Op.FDot2MixAcc32VALVE], is.FLOAT32, halves, pair, is.SAME],
    [[Op.FDot2MixAcc16VALVE], is.componentOfType(0), halves, pair, is.SAME],
    [[Op.FDot4MixAcc32VALVE], is.FLOAT32, quad, quad, is.SAME],
  ]);
  // spirv-val counts the components of the second vector only.
  table.signatures(VENDOR_TYPE, [[[Op.FDot2MixAcc32VALVE, Op.FDot2MixAcc16VALVE], undefined, is.sameType(1)]]);
  table.add([Op.FDot2MixAcc32VALVE], (operation) =>
    checkEncoding(operation, Capability.DotProductFloat16AccFloat32VALVE),
  );
  table.add([Op.FDot2MixAcc16VALVE], (operation) =>
    checkEncoding(operation, Capability.DotProductFloat16AccFloat16VALVE),
  );
}

function checkEncoding(operation: Operation, forHalves: Capability): void {
  const { v, ir, inst } = operation;
  if (hasShape(ir, operation.operandType(0), Shape.BFloat16 | Shape.Vector)) {
    requireCapability(v, inst, "a dot product of bfloat16", Capability.DotProductBFloat16AccVALVE);
  } else requireCapability(v, inst, "this dot product of IEEE floats", forHalves);
}

/** SPV_KHR_integer_dot_product. */
function addIntegerDotProducts(table: OperationTable<Op>): void {
  const input = (component: Shape): is.TypeRule => {
    const vector = is.shaped(component | Shape.Vector);
    return is.either(vector, is.INT32, `${vector.text}, or a 32-bit integer`);
  };
  const [signed, unsigned] = [input(Shape.Int), input(Shape.Unsigned)];
  const like = (first: is.TypeRule): is.TypeRule => is.all(first, is.sameDimensions(0), is.sameWidth(0));
  table.signatures(CODE, [
    [[Op.SDot, Op.SDotAccSat], is.INT, signed, like(signed)],
    [[Op.UDot, Op.UDotAccSat], is.UINT, unsigned, like(unsigned)],
    [[Op.SUDot, Op.SUDotAccSat], is.INT, signed, like(unsigned)],
    [span(Op.SDotAccSat, Op.SUDotAccSat), undefined, undefined, undefined, is.SAME],
  ]);
  table.add(span(Op.SDot, Op.SUDotAccSat), checkDotProductInputs);
}

function checkDotProductInputs(operation: Operation): void {
  const { v, ir, inst, result } = operation;
  const type = operation.operandType(0);
  const isPacked = ir.types.isInt(type);
  const inputWidth = isPacked ? 8 : componentWidth(ir, type);
  if (componentWidth(ir, result) < inputWidth) operation.reject(CODE, RESULT, `at least ${inputWidth} bits wide`);
  const hasFormat = !ir.isIdOperand(inst, ir.operandCount(inst) - 1);
  if (isPacked && !hasFormat) operation.fault(CODE, "scalar operands need a packed vector format");
  if (isPacked) requireCapability(v, inst, "a packed dot product", Capability.DotProductInput4x8BitPacked);
  else if (inputWidth === 8 && laneCount(ir, type) === 4) {
    requireCapability(v, inst, "this dot product", Capability.DotProductInput4x8Bit, Capability.DotProductInputAll);
  } else requireCapability(v, inst, "this dot product", Capability.DotProductInputAll);
}
