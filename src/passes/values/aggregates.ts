import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { hidesPart } from "../../legality/forms.js";
import { Op } from "../../spirv/enums.js";
import { MAX_CONSTITUENTS } from "../../spirv/limits.js";
import {
  OpCompositeConstruct,
  OpCompositeConstructReplicateEXT,
  OpCompositeExtract,
  OpCompositeInsert,
  OpVectorInsertDynamic,
  OpVectorShuffle,
} from "../../spirv/operand-names.js";
import { type Editor, isOnlyUsedBy, type Outcome } from "./editor.js";
import { isLiteralConstant } from "./folder.js";

/** How far a search goes along a chain of insertions, which keeps its cost constant. */
const MAX_STEPS = 128;
/** OpVectorShuffle's component that has no source. */
export const NO_COMPONENT = 0xffffffff;

/** Follows an extraction back through whatever put the composite together. */
export function simplifyExtract(ir: Ir, editor: Editor, extract: Inst): Outcome {
  const original = ir.operand(extract, OpCompositeExtract.Composite);
  if (!isTransparent(ir.op(original))) return NONE;
  const path: number[] = ir.operands(extract, OpCompositeExtract.Indexes);
  let source = original;
  let best: number[] | undefined;
  for (let steps = 0; path.length > 0 && steps < MAX_STEPS; steps++) {
    const op = ir.op(source);
    if (op === Op.Undef) return ir.constants.undef(ir.typeOf(extract));
    if (op === Op.ConstantNull) return ir.constants.null(ir.typeOf(extract));
    if (op === Op.VectorShuffle && ir.literal(source, 2 + path[0]) === NO_COMPONENT) {
      return ir.constants.undef(ir.typeOf(extract));
    }
    const next = stepBack(ir, source, path);
    if (!next) break;
    // Joining two paths makes a longer instruction, which pays only if the other one goes.
    if (op !== Op.CompositeExtract || (source === original && isOnlyUsedBy(ir, source, extract)))
      best = [next, ...path];
    source = next;
  }
  if (path.length === 0) return source;
  return best ? editor.rewrite(extract, Op.CompositeExtract, best) : NONE;
}

function isTransparent(op: Op): boolean {
  return (
    (op >= Op.VectorShuffle && op <= Op.CompositeInsert) ||
    isLiteralConstant(op) ||
    op === Op.Undef ||
    op === Op.SpecConstantComposite ||
    op === Op.CompositeConstructReplicateEXT
  );
}

/** An earlier value that holds the part of `source` at `path`, which is edited to lead there; or NONE. */
function stepBack(ir: Ir, source: Inst, path: number[]): Inst {
  const { types } = ir;
  const type = ir.typeOf(source);
  switch (ir.op(source)) {
    case Op.CompositeExtract:
      path.unshift(...ir.operands(source, OpCompositeExtract.Indexes));
      return ir.operand(source, OpCompositeExtract.Composite);
    case Op.CompositeInsert: {
      const depth = ir.operandCount(source) - 2;
      for (let i = 0; i < depth && i < path.length; i++) {
        if (ir.operand(source, 2 + i) !== path[i]) return ir.operand(source, OpCompositeInsert.Composite);
      }
      if (path.length < depth) return NONE;
      path.splice(0, depth);
      return ir.operand(source, OpCompositeInsert.Object);
    }
    case Op.VectorShuffle: {
      const component = ir.literal(source, 2 + path[0]);
      const split = types.partCount(ir.typeOf(ir.operand(source, OpVectorShuffle.Vector1)));
      if (split === 0) return NONE;
      path[0] = component < split ? component : component - split;
      return ir.operand(source, component < split ? 0 : 1);
    }
    case Op.CompositeConstructReplicateEXT:
    case Op.ConstantCompositeReplicateEXT:
      path.shift();
      return ir.operand(source, OpCompositeConstructReplicateEXT.Value);
    case Op.CompositeConstruct:
    case Op.ConstantComposite:
    case Op.SpecConstantComposite:
      if (ir.operandCount(source) !== types.partCount(type))
        return types.isVector(type) ? constituentAt(ir, source, path) : NONE;
      return hidesPart(ir, source, ir.operand(source, path[0])) ? NONE : ir.operand(source, path.shift() ?? 0);
    default:
      return NONE;
  }
}

/** For a vector that is constructed from scalars and smaller vectors. */
function constituentAt(ir: Ir, construct: Inst, path: number[]): Inst {
  for (let i = 0; i < ir.operandCount(construct); i++) {
    const part = ir.operand(construct, i);
    const lanes = ir.types.lanes(ir.typeOf(part));
    if (path[0] < lanes) {
      if (lanes === 1) path.shift();
      return part;
    }
    path[0] -= lanes;
  }
  return NONE;
}

/** For a struct, array or matrix: a constant, or a composite that was only taken apart to be put together again. */
export function simplifyConstruct(ir: Ir, editor: Editor, construct: Inst): Outcome {
  const type = ir.typeOf(construct);
  const count = ir.operandCount(construct);
  if (count === 0 || count !== ir.types.partCount(type)) return NONE;
  const first = ir.operand(construct, OpCompositeConstruct.Constituents);
  if (ir.op(first) !== Op.CompositeExtract) {
    if (!isLiteralConstant(ir.op(first)) && ir.op(first) !== Op.Undef) return NONE;
    const parts = ir.operands(construct);
    if (parts.every((part) => ir.op(part) === Op.Undef)) return ir.constants.undef(type);
    const isPlain = parts.every((part) => isLiteralConstant(ir.op(part))) && !holdsPointer(ir, type);
    return isPlain ? ir.constants.composite(type, parts) : NONE;
  }
  const last = ir.operandCount(first) - 1;
  for (let i = 0; i < count; i++) {
    const part = ir.operand(construct, i);
    if (ir.op(part) !== Op.CompositeExtract || ir.operandCount(part) !== last + 1) return NONE;
    if (ir.literal(part, last) !== i || !haveSameOperands(ir, part, 0, first, 0, last)) return NONE;
  }
  const whole = ir.operands(first).slice(0, last);
  if (ir.types.typeAt(ir.typeOf(whole[0]), whole.slice(1)) !== type) return NONE;
  return last === 1 ? whole[0] : editor.rewrite(construct, Op.CompositeExtract, whole);
}

function holdsPointer(ir: Ir, type: Inst): boolean {
  return ir.types.contains(type, (part) => ir.types.isPointer(part));
}

/** Drops insertions that change nothing or are overwritten, and turns a chain that sets every part into a construction. */
export function simplifyInsert(ir: Ir, editor: Editor, insert: Inst): Outcome {
  const part = ir.operand(insert, OpCompositeInsert.Object);
  const base = ir.operand(insert, OpCompositeInsert.Composite);
  const depth = ir.operandCount(insert) - 2;
  if (ir.op(part) === Op.Undef && ir.op(base) === Op.Undef) return base;
  const isOwnPart =
    ir.op(part) === Op.CompositeExtract &&
    ir.operand(part, OpCompositeExtract.Composite) === base &&
    ir.operandCount(part) === depth + 1;
  if (isOwnPart && haveSameOperands(ir, part, 1, insert, 2, depth)) return base;
  const mayOverwrite = ir.op(base) === Op.CompositeInsert && ir.operandCount(base) >= depth + 2;
  if (mayOverwrite && haveSameOperands(ir, base, 2, insert, 2, depth)) {
    return editor.rewrite(insert, Op.CompositeInsert, [
      part,
      ir.operand(base, OpCompositeInsert.Composite),
      ...ir.operands(insert, OpCompositeInsert.Indexes),
    ]);
  }
  if (depth !== 1 || ir.types.isVector(ir.typeOf(insert))) return NONE;
  const user = ir.uses.soleUser(insert);
  const chainGoesOn =
    ir.op(user) === Op.CompositeInsert &&
    ir.operandCount(user) === 3 &&
    ir.operand(user, OpCompositeInsert.Composite) === insert;
  return chainGoesOn ? NONE : constructFromChain(ir, editor, insert);
}

function constructFromChain(ir: Ir, editor: Editor, last: Inst): Outcome {
  const count = ir.types.partCount(ir.typeOf(last));
  const parts = new Map<number, Inst>();
  let words = 0;
  let link = last;
  for (let user = NONE as Inst; isWholePartInsert(ir, link) && (!user || ir.uses.soleUser(link) === user); ) {
    if (!parts.has(ir.literal(link, OpCompositeInsert.Indexes)))
      parts.set(ir.literal(link, OpCompositeInsert.Indexes), ir.operand(link, OpCompositeInsert.Object));
    words += 6;
    user = link;
    link = ir.operand(link, OpCompositeInsert.Composite);
  }
  const baseOp = ir.op(link);
  const listsParts =
    (baseOp === Op.CompositeConstruct || baseOp === Op.ConstantComposite) && ir.operandCount(link) === count;
  if (baseOp === Op.CompositeConstruct && ir.uses.soleUser(link)) words += 3 + count;
  if (count === 0 || count > MAX_CONSTITUENTS || 3 + count > words || (parts.size < count && !listsParts)) return NONE;
  const operands = Array.from({ length: count }, (_, i) => parts.get(i) ?? ir.operand(link, i));
  return editor.rewrite(last, Op.CompositeConstruct, operands);
}

function isWholePartInsert(ir: Ir, inst: Inst): boolean {
  return ir.op(inst) === Op.CompositeInsert && ir.operandCount(inst) === 3;
}

export function haveSameOperands(ir: Ir, a: Inst, fromA: number, b: Inst, fromB: number, count: number): boolean {
  for (let i = 0; i < count; i++) if (ir.operand(a, fromA + i) !== ir.operand(b, fromB + i)) return false;
  return true;
}

/** A dynamic access with a constant index that is in range becomes a static one. */
export function simplifyDynamicAccess(ir: Ir, editor: Editor, access: Inst): Outcome {
  const vector = ir.operand(access, OpVectorInsertDynamic.Vector);
  const index = ir.constants.index(ir.operand(access, ir.operandCount(access) - 1));
  if (index === undefined || index >= ir.types.partCount(ir.typeOf(vector))) return NONE;
  if (ir.op(access) === Op.VectorExtractDynamic) return editor.rewrite(access, Op.CompositeExtract, [vector, index]);
  return editor.rewrite(access, Op.CompositeInsert, [
    ir.operand(access, OpVectorInsertDynamic.Component),
    vector,
    index,
  ]);
}
