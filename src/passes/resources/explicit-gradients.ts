import { Builder } from "../../ir/builder.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Dim, Glsl, ImageOperands, Op } from "../../spirv/enums.js";
import { instructions, opName } from "../../spirv/grammar.js";
import {
  OpImageSampleDrefImplicitLod,
  OpImageSampleImplicitLod,
  OpTypeImage,
  OpTypeSampledImage,
} from "../../spirv/operand-names.js";

/** Each sampling instruction's form with an explicit level, and where both have their image operands. */
const EXPLICIT_FORMS: ReadonlyMap<Op, readonly [Op, number]> = new Map([
  [Op.ImageSampleImplicitLod, [Op.ImageSampleExplicitLod, OpImageSampleImplicitLod.ImageOperands]],
  [Op.ImageSampleDrefImplicitLod, [Op.ImageSampleDrefExplicitLod, OpImageSampleDrefImplicitLod.ImageOperands]],
  [Op.ImageSparseSampleImplicitLod, [Op.ImageSparseSampleExplicitLod, OpImageSampleImplicitLod.ImageOperands]],
  [
    Op.ImageSparseSampleDrefImplicitLod,
    [Op.ImageSparseSampleDrefExplicitLod, OpImageSampleDrefImplicitLod.ImageOperands],
  ],
]);

/**
 * Takes the derivatives of a sampling instruction ahead of it, so that it may go where its neighbours in the quad do
 * not follow. Returns false for an instruction that has no such form.
 */
export function makeGradientsExplicit(ir: Ir, sample: Inst): boolean {
  const form = EXPLICIT_FORMS.get(ir.op(sample));
  if (!form) return false;
  const [op, maskAt] = form;
  const { types } = ir;
  const build = Builder.before(ir, sample);
  const operands: number[] = ir.operands(sample).slice(0, maskAt);
  const [mask = ImageOperands.None, ...parameters] = ir.operands(sample, maskAt);
  const coordinate = ir.operand(sample, OpImageSampleImplicitLod.Coordinate);
  const combined = ir.typeOf(ir.operand(sample, OpImageSampleImplicitLod.SampledImage));
  const dim: Dim = ir.literal(ir.operand(combined, OpTypeSampledImage.ImageType), OpTypeImage.Dim);
  const lanes = Array.from({ length: dim === Dim.Cube ? 3 : dim + 1 }, (_, lane) => lane);
  const type = types.vector(types.scalarOf(ir.typeOf(coordinate)), lanes.length);
  let position = coordinate;
  if (type !== ir.typeOf(coordinate)) {
    position =
      lanes.length === 1
        ? build.extract(coordinate, lanes)
        : build.emit(Op.VectorShuffle, type, [coordinate, coordinate, ...lanes]);
  }
  // The level is the logarithm of the gradients' length, so a bias scales them.
  const [bias] = mask & ImageOperands.Bias ? parameters.splice(0, 1) : [];
  const scale = bias && build.glsl(Glsl.Exp2, ir.typeOf(bias), [bias]);
  const gradients = [Op.DPdx, Op.DPdy]
    .map((derivative) => build.emit(derivative, type, [position]))
    .map((each) =>
      scale ? build.emit(lanes.length === 1 ? Op.FMul : Op.VectorTimesScalar, type, [each, scale]) : each,
    );
  ir.rewrite(sample, op, [...operands, (mask & ~ImageOperands.Bias) | ImageOperands.Grad, ...gradients, ...parameters]);
  return true;
}

export function needsDerivatives(op: Op): boolean {
  return op === Op.ImageQueryLod || instructions.get(op)?.group === "Derivative" || opName(op).endsWith("ImplicitLod");
}
