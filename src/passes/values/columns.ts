import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpTypeVector } from "../../spirv/operand-names.js";
import { haveSameOperands } from "./aggregates.js";
import { type Editor, isOnlyUsedBy, type Outcome } from "./editor.js";
import { MAX_LANES } from "./vectors.js";

/**
 * A vector construction takes neighbouring components from one vector within a matrix or other composite, as
 * `mat3(m)` does: it takes that vector, or a shuffle of it, instead.
 */
export function takeColumn(ir: Ir, editor: Editor, construct: Inst): Outcome {
  const count = ir.operandCount(construct);
  for (let start = 0, end = 1; end < count && count <= MAX_LANES; start = end++) {
    const first = ir.operand(construct, start);
    if (!isDeepExtractFor(ir, first, construct)) continue;
    while (end < count && isFromSameColumn(ir, ir.operand(construct, end), first, construct)) end++;
    const outcome = end - start > 1 ? replaceRun(ir, editor, construct, start, end) : NONE;
    if (outcome) return outcome;
  }
  return NONE;
}

function isDeepExtractFor(ir: Ir, inst: Inst, user: Inst): boolean {
  return ir.op(inst) === Op.CompositeExtract && ir.operandCount(inst) > 2 && isOnlyUsedBy(ir, inst, user);
}

function isFromSameColumn(ir: Ir, inst: Inst, first: Inst, user: Inst): boolean {
  const count = ir.operandCount(first);
  if (inst === first || !isDeepExtractFor(ir, inst, user) || ir.operandCount(inst) !== count) return false;
  return haveSameOperands(ir, inst, 0, first, 0, count - 1);
}

function replaceRun(ir: Ir, editor: Editor, construct: Inst, start: number, end: number): Outcome {
  const parts = ir.operands(construct);
  const path = ir.operands(parts[start]).slice(0, -1);
  const columnType = ir.types.typeAt(ir.typeOf(path[0]), path.slice(1));
  if (!ir.types.isVector(columnType)) return NONE;
  const components = parts.slice(start, end).map((part) => ir.literal(part, path.length));
  const column = editor.emitBefore(construct, Op.CompositeExtract, columnType, path);
  const shuffle = [column, column, ...components];
  if (end - start === parts.length) return editor.rewrite(construct, Op.VectorShuffle, shuffle);
  const pieceType = ir.types.vector(ir.operand(columnType, OpTypeVector.ComponentType), end - start);
  parts.splice(start, end - start, editor.emitBefore(construct, Op.VectorShuffle, pieceType, shuffle));
  return editor.rewrite(construct, Op.CompositeConstruct, parts);
}
