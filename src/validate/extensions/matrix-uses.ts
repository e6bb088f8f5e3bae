import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Capability, Decoration, Op, CooperativeMatrixUse as Use } from "../../spirv/enums.js";
import { optionalId } from "../environment/run.js";
import { mayEqual } from "../types/shapes.js";

/** The operands of both cooperative matrix types. Only the KHR type has a use. */
export enum Field {
  Component,
  Scope,
  Rows,
  Columns,
  Use,
}

/** Undefined if the type has no such field, or a specialization constant decides it. */
export function field({ ir }: { readonly ir: ReadonlyIr }, type: Inst, index: Field): number | undefined {
  return ir.constants.index(optionalId(ir, type, index));
}

export function isTransposing(ir: ReadonlyIr, conversion: Inst): boolean {
  return (
    ir.op(conversion) === Op.CooperativeMatrixTransposeNV ||
    ir.decorations.has(conversion, Decoration.CooperativeMatrixTransposeEXT)
  );
}

/** Whether a conversion's result has the scope and size of its operand, swapped if it transposes. */
export function keepsSize(ir: ReadonlyIr, conversion: Inst, from: Inst): boolean {
  const to = ir.typeOf(conversion);
  const same = (ours: Field, theirs: Field): boolean => mayEqual(field({ ir }, to, ours), field({ ir }, from, theirs));
  const [rows, columns] = isTransposing(ir, conversion) ? [Field.Columns, Field.Rows] : [Field.Rows, Field.Columns];
  return same(Field.Scope, Field.Scope) && same(Field.Rows, rows) && same(Field.Columns, columns);
}

/**
 * SPV_NV_cooperative_matrix2 lets a conversion turn an accumulator into an A or B matrix.
 * SPV_EXT_cooperative_matrix_maintenance1 also allows the way back, without a transposition.
 */
export function isAllowedChangeOfUse(ir: ReadonlyIr, conversion: Inst, from: Inst): boolean {
  const [before, after] = [from, ir.typeOf(conversion)].map((type) => field({ ir }, type, Field.Use));
  const leaves = (a: number | undefined, b: number | undefined): boolean =>
    mayEqual(a, Use.MatrixAccumulatorKHR) && (mayEqual(b, Use.MatrixAKHR) || b === Use.MatrixBKHR);
  const hasExt = ir.features.has(Capability.CooperativeMatrixConversionsEXT);
  if (leaves(before, after)) return hasExt || ir.features.has(Capability.CooperativeMatrixConversionsNV);
  return hasExt && leaves(after, before) && !isTransposing(ir, conversion);
}
