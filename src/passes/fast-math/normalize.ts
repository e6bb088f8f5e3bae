import { cfgOf } from "../../analysis/cfg.js";
import { FINITE, Liberty } from "../../eval/float-modes.js";
import { glslOf } from "../../ir/glsl.js";
import type { Inst, Use } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowSet, type InstSet } from "../../ir/tables.js";
import { Dim, Glsl, ImageOperands, Op } from "../../spirv/enums.js";
import { OpExtInst, OpImageSampleExplicitLod, OpTypeImage, OpTypeSampledImage } from "../../spirv/operand-names.js";
import { forgetValue } from "../debug/lost-values.js";
import { functionPass } from "../pass.js";
import { Freedom } from "./freedom.js";
import { argumentsOf } from "./instructions.js";

export const eliminateNormalize = functionPass(
  {
    name: "eliminate-normalize",
    summary:
      "Removes a normalize of a vector that has unit length already, or whose length matters to no user: one that " +
      "is normalized again after linear steps, or looks into a given level of a cube map. It changes rounding.",
  },
  (ir, fn, { options }) => {
    const freedom = new Freedom(ir, fn, options, Liberty.AllowTransform | Liberty.Approximate | FINITE);
    // At low precision, a vector that is not normalized could overflow.
    const isFree = (inst: Inst): boolean => freedom.hasFullPrecision(inst) && freedom.mayRewrite(inst);
    const vectors = cfgOf(ir, fn).order.flatMap((block) =>
      ir.children(block).filter((inst) => ir.types.isVector(ir.typeOf(inst))),
    );
    dropRepeated(ir, vectors, isFree);
    dropUnheeded(ir, vectors, (inst) => isFree(inst) && !freedom.decidesCoverage(inst));
  },
);

function dropRepeated(ir: Ir, vectors: readonly Inst[], isFree: (inst: Inst) => boolean): void {
  const unit = borrowSet();
  for (const inst of vectors) {
    const isNormalize = glslOf(ir, inst) === Glsl.Normalize;
    const keepsLength = ir.op(inst) === Op.FNegate || glslOf(ir, inst) === Glsl.Reflect;
    if (!(isNormalize || keepsLength) || !isFree(inst)) continue;
    const operands = argumentsOf(ir, inst);
    const takesUnits = operands.every((operand) => unit.has(operand));
    if (isNormalize && takesUnits) ir.replace(inst, operands[0]);
    else if (isNormalize || takesUnits) unit.add(inst);
  }
}

/** Users come before their operands, so a dropped normalize hands its operand to users that have been judged. */
function dropUnheeded(ir: Ir, vectors: readonly Inst[], isFree: (inst: Inst) => boolean): void {
  /** The instructions that take any positive multiple of an operand for the operand. */
  const indifferent = borrowSet();
  const forgotten = borrowSet();
  for (const inst of vectors.toReversed()) {
    const isNormalize = glslOf(ir, inst) === Glsl.Normalize;
    if (ir.isErased(inst) || !(isNormalize || isLinear(ir, inst)) || !isFree(inst)) continue;
    let isDirection = ir.hasUses(inst);
    for (let use = ir.uses.first(inst); use && isDirection; use = ir.uses.next(use))
      isDirection = takesDirection(ir, use, indifferent);
    if (isNormalize && isDirection) {
      forgetScaled(ir, inst, forgotten);
      ir.replace(inst, ir.operand(inst, OpExtInst.Operand1));
    } else if (isNormalize || isDirection) indifferent.add(inst);
  }
}

/** A debugger must not show the values whose lengths change. */
function forgetScaled(ir: Ir, normalize: Inst, forgotten: InstSet): void {
  const scaled = [normalize];
  for (const value of scaled) {
    forgetValue(ir, value);
    for (const user of ir.uses.users(value)) if (isLinear(ir, user) && forgotten.add(user)) scaled.push(user);
  }
}

/** Whether scaling a vector operand scales the result by as much. */
function isLinear(ir: Ir, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op === Op.VectorShuffle) return new Set(ir.operands(inst).slice(0, 2)).size === 1;
  if (glslOf(ir, inst) === Glsl.Cross || glslOf(ir, inst) === Glsl.Reflect) return true;
  return op === Op.FNegate || op === Op.FMul || (op >= Op.VectorTimesScalar && op <= Op.MatrixTimesVector);
}

function takesDirection(ir: Ir, use: Use, indifferent: InstSet): boolean {
  const [user, index] = [ir.uses.user(use), ir.uses.index(use)];
  // A mirror's normal must have unit length.
  if (glslOf(ir, user) === Glsl.Reflect && index !== OpExtInst.Operand1) return false;
  return indifferent.has(user) || (index === OpImageSampleExplicitLod.Coordinate && isPlainCubeLookup(ir, user));
}

/**
 * Gradients, given or taken from neighbours, are in the units of the coordinate, and so choose another level when it
 * is scaled. An array's layer is a part of the coordinate.
 */
function isPlainCubeLookup(ir: Ir, inst: Inst): boolean {
  if (ir.op(inst) !== Op.ImageSampleExplicitLod) return false;
  const { ImageOperands: mask, SampledImage } = OpImageSampleExplicitLod;
  if (ir.literal(inst, mask) & ImageOperands.Grad) return false;
  const image = ir.operand(ir.typeOf(ir.operand(inst, SampledImage)), OpTypeSampledImage.ImageType);
  return ir.literal(image, OpTypeImage.Dim) === Dim.Cube && ir.literal(image, OpTypeImage.Arrayed) === 0;
}
