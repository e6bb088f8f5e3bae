import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Capability, Op } from "../../spirv/enums.js";
import { OpTypeMatrix } from "../../spirv/operand-names.js";
import { requireCapability } from "../features/availability.js";
import { hasShape, laneCount, Shape } from "../types/shapes.js";
import { type OperationTable, span } from "./signatures.js";
import * as is from "./type-rules.js";
import { RESULT, type Site } from "./type-rules.js";

const CODE = "arithmetic/type";

/** §3.3.13 and §3.3.16. */
export function addArithmetic(table: OperationTable<Op>): void {
  const floatVector = is.shaped(Shape.Float | Shape.Vector);
  const floatMatrix = is.shaped(Shape.Float | Shape.Matrix);
  const elementwise = Shape.ScalarOrVector | Shape.Cooperative;
  const sameKind = is.typeRule(
    "an OpTypeVectorIdEXT, like the result",
    (type, { ir, result }) => ir.op(result) !== Op.TypeVectorIdEXT || ir.op(type) === Op.TypeVectorIdEXT,
  );
  const sameInts = is.all(is.sameInts(RESULT, Shape.Int | elementwise), sameKind);
  const sameComponent = is.sameComponent(RESULT);
  const member = is.typeRule(
    "of the type of the result's members",
    (type, { ir, result }) => type === ir.operand(result, 0),
  );
  table.signatures(CODE, [
    [[Op.FNegate, Op.FAdd, Op.FSub, Op.FMul, Op.FDiv], is.shaped(Shape.Float | elementwise), is.SAME, is.SAME],
    [[Op.FRem, Op.FMod, Op.FmaKHR], is.FLOATS, is.SAME, is.SAME, is.SAME],
    [[Op.SNegate, Op.IAdd, Op.ISub, Op.IMul, Op.SDiv], is.shaped(Shape.Int | elementwise), sameInts, sameInts],
    [[Op.SRem, Op.SMod], is.INTS, sameInts, sameInts],
    [[Op.UDiv], is.shaped(Shape.Unsigned | elementwise), is.SAME, is.SAME],
    [[Op.UMod], is.UINTS, is.SAME, is.SAME],
    [[Op.IAddCarry, Op.ISubBorrow, Op.UMulExtended], pairOf(Shape.Unsigned, "unsigned integer"), member, member],
    [[Op.SMulExtended], pairOf(Shape.Int, "integer"), member, member],
    [
      [Op.Dot],
      is.shaped(Shape.Float | Shape.BFloat16 | Shape.Scalar),
      is.all(is.shaped(Shape.AnyFloat | Shape.Vector), sameComponent),
      is.all(is.shaped(Shape.AnyFloat | Shape.Vector), sameComponent, is.sameDimensions(0)),
    ],
    [[Op.VectorTimesScalar], floatVector, is.SAME, is.componentOfType(RESULT)],
    [
      [Op.MatrixTimesScalar],
      is.either(floatMatrix, is.shaped(Shape.Number | Shape.Cooperative), floatMatrix.text),
      is.SAME,
      is.componentOfType(RESULT),
    ],
    [
      [Op.VectorTimesMatrix],
      floatVector,
      is.all(floatVector, sameComponent),
      is.all(
        floatMatrix,
        sameComponent,
        sized("a column for each component of the result", columns, (site) => laneCount(site.ir, site.result)),
        sized("a row for each component of the vector", rows, (site) => laneCount(site.ir, site.operandType(0))),
      ),
    ],
    [
      [Op.MatrixTimesVector],
      floatVector,
      is.all(
        floatMatrix,
        is.typeRule(
          "a matrix whose columns have the result type",
          (type, { ir, result }) => ir.operand(type, OpTypeMatrix.ColumnType) === result,
        ),
      ),
      is.all(
        floatVector,
        sameComponent,
        sized("a component for each column of the matrix", laneCount, (site) => columns(site.ir, site.operandType(0))),
      ),
    ],
    [
      [Op.MatrixTimesMatrix],
      floatMatrix,
      is.all(
        floatMatrix,
        is.typeRule(
          "a matrix with the result's column type",
          (type, { ir, result }) =>
            ir.operand(type, OpTypeMatrix.ColumnType) === ir.operand(result, OpTypeMatrix.ColumnType),
        ),
      ),
      is.all(
        floatMatrix,
        sameComponent,
        sized("as many columns as the result", columns, (site) => columns(site.ir, site.result)),
        sized("a row for each column of the left matrix", rows, (site) => columns(site.ir, site.operandType(0))),
      ),
    ],
    [
      [Op.OuterProduct],
      floatMatrix,
      is.typeRule(
        "of the result's column type",
        (type, { ir, result }) => type === ir.operand(result, OpTypeMatrix.ColumnType),
      ),
      is.all(
        floatVector,
        sameComponent,
        sized("a component for each column of the result", laneCount, (site) => columns(site.ir, site.result)),
      ),
    ],
  ]);
  table.signatures("derivative/type", [
    [span(Op.DPdx, Op.FwidthCoarse), is.all(is.FLOATS, is.singleOrAmdHalf()), is.SAME],
  ]);
  table.add([Op.Dot], ({ v, ir, inst, result }) => {
    if (!hasShape(ir, result, Shape.BFloat16 | Shape.Scalar)) return;
    requireCapability(v, inst, "OpDot on bfloat16", Capability.BFloat16DotProductKHR);
  });
}

function pairOf(component: Shape, text: string): is.TypeRule {
  return is.typeRule(
    `a struct of two members of one ${text} scalar or vector type`,
    (type, { ir }) =>
      ir.op(type) === Op.TypeStruct &&
      ir.operandCount(type) === 2 &&
      ir.operand(type, 0) === ir.operand(type, 1) &&
      hasShape(ir, ir.operand(type, 0), component | Shape.ScalarOrVector),
  );
}

function columns(ir: ReadonlyIr, matrix: Inst): number {
  return ir.literal(matrix, OpTypeMatrix.ColumnCount);
}

function rows(ir: ReadonlyIr, matrix: Inst): number {
  return ir.types.lanes(ir.operand(matrix, OpTypeMatrix.ColumnType));
}

function sized(text: string, measure: typeof laneCount, wanted: (site: Site) => number | undefined): is.TypeRule {
  return is.typeRule(`of a type with ${text}`, (type, site) => measure(site.ir, type) === wanted(site));
}
