import { type Inst, NONE } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Dim, ImageOperands, Op } from "../../spirv/enums.js";
import { OpTypeImage, OpTypeSampledImage } from "../../spirv/operand-names.js";

export interface ImageShape {
  readonly dim: Dim;
  /** The coordinates that address one layer. */
  readonly axes: number;
  readonly isArrayed: boolean;
}

/** Of an image type or a sampled image type. */
export function imageShapeOf(ir: ReadonlyIr, type: Inst): ImageShape {
  const image = ir.op(type) === Op.TypeSampledImage ? ir.operand(type, OpTypeSampledImage.ImageType) : type;
  const dim: Dim = ir.literal(image, OpTypeImage.Dim);
  const axes = dim === Dim.Dim1D || dim === Dim.Buffer ? 1 : dim === Dim.Dim3D || dim === Dim.Cube ? 3 : 2;
  return { dim, axes, isArrayed: ir.literal(image, OpTypeImage.Arrayed) !== 0 };
}

/** An image operand's value. Those that mean the same, such as Offset and ConstOffset, have the same role. */
export interface ImageOperand {
  readonly role: number;
  readonly value: Inst;
}

export const GRADIENT_ROLE = 3;

/** The bits that have operands, in order, with the role of each operand; 0 for those that change no value. */
const ROLES: readonly (readonly [ImageOperands, ...number[]])[] = [
  [ImageOperands.Bias, 1],
  [ImageOperands.Lod, 2],
  [ImageOperands.Grad, GRADIENT_ROLE, 4],
  [ImageOperands.ConstOffset, 5],
  [ImageOperands.Offset, 5],
  [ImageOperands.ConstOffsets, 6],
  [ImageOperands.Sample, 7],
  [ImageOperands.MinLod, 8],
  [ImageOperands.MakeTexelAvailable, 0],
  [ImageOperands.MakeTexelVisible, 0],
  [ImageOperands.Offsets, 6],
];
export const LAST_OPERAND_ROLE = 8;

/** Reads the optional mask at `maskIndex`, and the operands that follow it. */
export function imageOperandsOf(ir: ReadonlyIr, inst: Inst, maskIndex: number): { all: ImageOperand[]; sample: Inst } {
  const mask = maskIndex < ir.operandCount(inst) ? ir.literal(inst, maskIndex) : 0;
  const all: ImageOperand[] = [];
  let sample: Inst = NONE;
  let index = maskIndex + 1;
  for (const [bit, ...roles] of ROLES) {
    if (!(mask & bit)) continue;
    if (bit === ImageOperands.Sample) sample = ir.operand(inst, index);
    for (const role of roles) all.push({ role, value: ir.operand(inst, index++) });
  }
  return { all: all.filter(({ role }) => role > 0), sample };
}
