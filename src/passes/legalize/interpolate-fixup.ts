import { Builder } from "../../ir/builder.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir, ReadonlyIr } from "../../ir/ir.js";
import { storageOf } from "../../ir/pointers.js";
import { Glsl, Op, StorageClass } from "../../spirv/enums.js";
import { Derived, OpCompositeExtract, OpExtInst, OpLoad, OpVectorShuffle } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { refuse } from "../refusal.js";
import { inheritQualifiers } from "../resources/variables.js";

/** The operand of an InterpolateAt instruction, after its set and number. */
const INTERPOLANT = 2;

export const interpolateFixup = modulePass(
  {
    name: "interpolate-fixup",
    summary: "Gives GLSL.std.450's InterpolateAt instructions a pointer to the input, where HLSL gave them its value.",
    guarantees: true,
    checkResult(ir) {
      const left = interpolations(ir).find((inst) => !ir.types.isPointer(ir.typeOf(ir.operand(inst, INTERPOLANT))));
      if (left) refuse(ir, "the value to interpolate is not a part of an input", left);
    },
  },
  (ir) => {
    for (const inst of interpolations(ir)) fix(ir, inst);
  },
);

function interpolations(ir: ReadonlyIr): Inst[] {
  const set = ir.features.findImport("GLSL.std.450");
  return (set ? ir.uses.users(set) : []).filter((inst) => {
    if (ir.op(inst) !== Op.ExtInst || !ir.blockOf(inst)) return false;
    const instruction = ir.literal(inst, OpExtInst.Instruction);
    return instruction >= Glsl.InterpolateAtCentroid && instruction <= Glsl.InterpolateAtOffset;
  });
}

function fix(ir: Ir, interpolation: Inst): void {
  const { types } = ir;
  // Interpolation works on each component alone, so it commutes with picking components.
  const picks: Inst[] = [];
  let value = ir.operand(interpolation, INTERPOLANT);
  for (; picksFromFirstOperand(ir, value); value = ir.operand(value, Derived.Source)) picks.unshift(value);
  if (ir.op(value) !== Op.Load || storageOf(ir, ir.operand(value, OpLoad.Pointer)) !== StorageClass.Input) return;

  const build = Builder.before(ir, interpolation);
  let pointer = ir.operand(value, OpLoad.Pointer);
  while (picks.length > 0 && ir.op(picks[0]) !== Op.VectorShuffle) {
    const path = ir.operands(picks.shift() as Inst, OpCompositeExtract.Indexes);
    pointer = build.accessChain(
      pointer,
      path.map((index) => ir.constants.uint(index)),
    );
  }
  const operands = ir.operands(interpolation);
  operands[INTERPOLANT] = pointer;
  let result = build.emit(Op.ExtInst, types.pointee(ir.typeOf(pointer)), operands);
  ir.decorations.copy(interpolation, result);
  for (const pick of picks) {
    const isShuffle = ir.op(pick) === Op.VectorShuffle;
    const sources = isShuffle ? [result, result] : [result];
    result = build.emit(ir.op(pick), ir.typeOf(pick), [...sources, ...ir.operands(pick, sources.length)]);
    inheritQualifiers(ir, interpolation, result);
  }
  ir.replace(interpolation, result);
}

function picksFromFirstOperand(ir: Ir, value: Inst): boolean {
  const op = ir.op(value);
  if (op !== Op.VectorShuffle) return op === Op.CompositeExtract || op === Op.CopyObject;
  const lanes = ir.types.lanes(ir.typeOf(ir.operand(value, OpVectorShuffle.Vector1)));
  return (
    ir.operand(value, OpVectorShuffle.Vector1) === ir.operand(value, OpVectorShuffle.Vector2) ||
    ir.operands(value, OpVectorShuffle.Components).every((lane) => lane < lanes)
  );
}
