import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpCompositeExtract, OpVectorShuffle } from "../../spirv/operand-names.js";

export interface Size {
  readonly rows: number;
  readonly columns: number;
}

export function sizeOf(ir: Ir, matrix: Inst): Size {
  const { types } = ir;
  const type = ir.typeOf(matrix);
  return { rows: types.lanes(types.partType(type, 0)), columns: types.partCount(type) };
}

/** The matrix whose top left corner a constructed one is, as `mat3(m)` is of `m`; or NONE. */
export function cornerSourceOf(ir: Ir, matrix: Inst): Inst {
  if (ir.op(matrix) !== Op.CompositeConstruct) return NONE;
  const [first, ...others] = ir.operands(matrix).map((column, index) => {
    const isHead =
      ir.op(column) === Op.VectorShuffle &&
      ir.operands(column, OpVectorShuffle.Components).every((lane, at) => lane === at);
    const whole = isHead ? ir.operand(column, OpVectorShuffle.Vector1) : column;
    const isColumn = ir.op(whole) === Op.CompositeExtract && ir.operandCount(whole) === OpCompositeExtract.Indexes + 1;
    const fits = isColumn && ir.types.lanes(ir.typeOf(whole)) >= ir.types.lanes(ir.typeOf(column));
    return fits && ir.literal(whole, OpCompositeExtract.Indexes) === index
      ? ir.operand(whole, OpCompositeExtract.Composite)
      : NONE;
  });
  return ir.op(ir.typeOf(first)) === Op.TypeMatrix && others.every((other) => other === first) ? first : NONE;
}
