import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Op, Scope, CooperativeMatrixUse as Use } from "../../spirv/enums.js";
import { OpTypeArray } from "../../spirv/operand-names.js";
import { fits } from "../operations/expect.js";
import { rareOperations } from "../operations/rare-operations.js";
import { type Operation, span } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { RESULT } from "../operations/type-rules.js";
import { componentWidth, mayEqual, Shape } from "../types/shapes.js";
import { Field, field } from "./matrix-uses.js";

const CODE = "cooperative/conversion";
/** The size of a row of an A matrix, and of a column of a B matrix. */
const LINE_BITS = 256;

/** SPV_QCOM_cooperative_matrix_conversion. */
export const matrixConversionRules = rareOperations(
  () => [Op.BitCastArrayQCOM, ...span(Op.CompositeConstructCoopMatQCOM, Op.ExtractSubArrayQCOM)],
  (table) => {
    const array = is.ofType(Op.TypeArray);
    const words = is.arrayOf(is.either(is.INT32, is.scalar(Shape.Float, 16, 32)));
    const matrix = is.ofType(Op.TypeCooperativeMatrixKHR);
    const sameSize = is.typeRule("as large as the result", (type, { ir, result }) =>
      mayEqual(arrayBits(ir, type), arrayBits(ir, result)),
    );
    const sameElement = is.typeRule(
      "an array of the result's element type",
      (type, { ir, result }) =>
        ir.operand(type, OpTypeArray.ElementType) === ir.operand(result, OpTypeArray.ElementType),
    );
    table.signatures(CODE, [
      [[Op.BitCastArrayQCOM], words, is.all(words, sameSize)],
      [[Op.ExtractSubArrayQCOM], array, is.all(words, sameElement), is.INT32],
      [[Op.CompositeConstructCoopMatQCOM], matrix, array],
      [[Op.CompositeExtractCoopMatQCOM], array, matrix],
    ]);
    table.add([Op.CompositeConstructCoopMatQCOM], (operation) => checkLines(operation, RESULT, 0));
    table.add([Op.CompositeExtractCoopMatQCOM], (operation) => checkLines(operation, 0, RESULT));
  },
);

/** Undefined if a specialization constant decides. */
function arrayBits(ir: ReadonlyIr, array: Inst): number | undefined {
  return ir.types.partCount(array) * ir.types.width(ir.operand(array, OpTypeArray.ElementType)) || undefined;
}

/** Each invocation's array is one row of the matrix, or one column of a B matrix, as it is or packed into words. */
function checkLines(operation: Operation, matrixPlace: number, arrayPlace: number): boolean {
  const { v, ir } = operation;
  const [matrix, array] = [matrixPlace, arrayPlace].map((at) =>
    at === RESULT ? operation.result : operation.operandType(at),
  );
  const [component, element] = [ir.operand(matrix, Field.Component), ir.operand(array, OpTypeArray.ElementType)];
  const use = field(v, matrix, Field.Use);
  const isSum = use === Use.MatrixAccumulatorKHR;
  if (!mayEqual(field(v, matrix, Field.Scope), Scope.Subgroup) || use === undefined || use > Use.MatrixAccumulatorKHR) {
    return operation.reject(CODE, matrixPlace, "an A, B or Accumulator matrix of Subgroup scope");
  }
  const components = is.either(is.scalar(Shape.Int, isSum ? 32 : 8), is.scalar(Shape.Float, 16, 32));
  if (!fits(v, component, components)) return operation.reject(CODE, matrixPlace, `made of ${components.text}`);
  const length = field(v, matrix, use === Use.MatrixBKHR ? Field.Rows : Field.Columns);
  const bits = length && length * componentWidth(ir, matrix);
  const line = use === Use.MatrixBKHR ? "column" : "row";
  if (!isSum && !mayEqual(bits, LINE_BITS))
    return operation.reject(CODE, matrixPlace, `of ${LINE_BITS} bits a ${line}`);
  if ((element === component || fits(v, element, is.UINT32)) && mayEqual(arrayBits(ir, array), bits)) return true;
  return operation.reject(CODE, arrayPlace, `one ${line} of the matrix, as its components or as unsigned 32-bit words`);
}
