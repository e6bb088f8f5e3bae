import { Builder } from "../../ir/builder.js";
import { type Fn, type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, Decoration, Op } from "../../spirv/enums.js";
import { Trait, traitsOf } from "../../spirv/opcodes.js";
import { Binary, OpCompositeExtract, OpTypeMatrix } from "../../spirv/operand-names.js";
import { forgetValue } from "../debug/lost-values.js";
import { modulePass } from "../pass.js";
import { replaceOperand } from "../rewrite/values.js";
import { isFloat32, isFloatArithmetic, isFloatComparison, isRearrangement } from "./float-ops.js";

export const convertRelaxedToHalf = modulePass(
  {
    name: "convert-relaxed-to-half",
    summary:
      "Computes RelaxedPrecision arithmetic in 16-bit floats, converting at its edges, and removes those " +
      "decorations. Run it after --ssa-rewrite, and --simplify-instructions after it.",
    changesMeaning: true,
  },
  (ir) => {
    if (!ir.decorations.mayExist(Decoration.RelaxedPrecision)) return;
    for (const fn of ir.bodies()) narrow(ir, relaxedOperations(ir, fn));
    for (const inst of ir.children(Section.Annotations)) {
      const isDecoration = traitsOf(ir.op(inst)) & Trait.Annotation;
      if (isDecoration && ir.decorations.kindOf(inst) === Decoration.RelaxedPrecision) ir.erase(inst);
    }
  },
);

/** Those that are decorated, and those that only rearrange their results, which saves converting there and back. */
function relaxedOperations(ir: Ir, fn: Fn): Set<Inst> {
  const relaxed = new Set<Inst>();
  ir.forEachInst(fn, (inst) => {
    if (ir.decorations.has(inst, Decoration.RelaxedPrecision) && canNarrow(ir, inst)) relaxed.add(inst);
  });
  for (const inst of relaxed) {
    for (const user of ir.uses.users(inst)) {
      if (relaxed.has(user) || !isRearrangement(ir.op(user)) || !canNarrow(ir, user)) continue;
      if (floatOperands(ir, user).every((index) => relaxed.has(ir.operand(user, index)))) relaxed.add(user);
    }
  }
  return relaxed;
}

function canNarrow(ir: Ir, inst: Inst): boolean {
  const op = ir.op(inst);
  if (isFloatComparison(op)) return isFloat32(ir, ir.typeOf(ir.operand(inst, Binary.Left)));
  if (!isFloat32(ir, ir.typeOf(inst))) return false;
  // Structs and arrays keep their types.
  if (op === Op.CompositeExtract) return isFloat32(ir, ir.typeOf(ir.operand(inst, OpCompositeExtract.Composite)));
  return isRearrangement(op) || isFloatArithmetic(ir, inst);
}

function floatOperands(ir: Ir, inst: Inst): number[] {
  const indices: number[] = [];
  ir.forEachOperand(inst, (def, index) => {
    if (isFloat32(ir, ir.typeOf(def))) indices.push(index);
  });
  return indices;
}

function narrow(ir: Ir, relaxed: ReadonlySet<Inst>): void {
  if (relaxed.size === 0) return;
  ir.features.require(Capability.Float16);
  for (const inst of relaxed) {
    const narrowed = new Map<Inst, Inst>();
    for (const index of floatOperands(ir, inst)) {
      const value = ir.operand(inst, index);
      if (relaxed.has(value)) continue;
      const isPhi = ir.op(inst) === Op.Phi;
      const place = isPhi ? ir.flow.blockEnd(ir.blockOperand(inst, index + 1)) : inst;
      const half = narrowed.get(value) ?? convert(Builder.before(ir, place), value, halfOf(ir, ir.typeOf(value)));
      if (!isPhi) narrowed.set(value, half);
      ir.setOperand(inst, index, half);
    }
  }
  for (const inst of relaxed) if (!isFloatComparison(ir.op(inst))) narrowResult(ir, inst, relaxed);
}

function narrowResult(ir: Ir, inst: Inst, relaxed: ReadonlySet<Inst>): void {
  const full = ir.typeOf(inst);
  ir.setType(inst, halfOf(ir, full));
  let widened: Inst = NONE;
  for (const user of ir.uses.users(inst).filter((each) => !relaxed.has(each))) {
    widened ||= convert(Builder.after(ir, inst), inst, full);
    replaceOperand(ir, user, inst, widened);
  }
  forgetValue(ir, inst, widened);
}

function halfOf(ir: Ir, type: Inst): Inst {
  const { types } = ir;
  const isMatrix = ir.op(type) === Op.TypeMatrix;
  const column = types.vector(
    types.float(16),
    types.lanes(isMatrix ? ir.operand(type, OpTypeMatrix.ColumnType) : type),
  );
  return isMatrix ? ir.intern(Op.TypeMatrix, NONE, [column, types.partCount(type)]) : column;
}

function convert(build: Builder, value: Inst, type: Inst): Inst {
  const { ir } = build;
  if (ir.op(value) === Op.Undef) return ir.constants.undef(type);
  if (ir.op(type) !== Op.TypeMatrix) return build.emit(Op.FConvert, type, [value]);
  const columns = Array.from({ length: ir.types.partCount(type) }, (_, index) =>
    build.emit(Op.FConvert, ir.operand(type, OpTypeMatrix.ColumnType), [build.extract(value, [index])]),
  );
  return build.construct(type, columns);
}
