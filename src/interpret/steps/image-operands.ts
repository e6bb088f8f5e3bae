import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Dim, ImageOperands, Op } from "../../spirv/enums.js";

export interface ImageShape {
  readonly dim: Dim;
  /** The coordinates that address one layer. */
  readonly axes: number;
  readonly isArrayed: boolean;
}

/** Of an image type or a sampled image type. */
export function imageShapeOf(ir: Ir, type: Inst): ImageShape {
  const image = ir.op(type) === Op.TypeSampledImage ? ir.operand(type, 0) : type;
  const dim: Dim = ir.literal(image, 1);
  const axes = dim === Dim.Dim1D || dim === Dim.Buffer ? 1 : dim === Dim.Dim3D || dim === Dim.Cube ? 3 : 2;
  return { dim, axes, isArrayed: ir.literal(image, 3) !== 0 };
}

/** An image operand's value. Those that mean the same, such as Offset and ConstOffset, have the same role. */
export interface ImageOperand {
  readonly role: number;
  readonly value: Inst;
}

/** The bits that have operands, in order, with the role of each operand; 0 for those that change no value. */
const ROLES: readonly (readonly [ImageOperands, ...number[]])[] = [
  [ImageOperands.Bias, 1],
  [ImageOperands.Lod, 2],
  [ImageOperands.Grad, 3, 4],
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
export function imageOperandsOf(ir: Ir, inst: Inst, maskIndex: number): { all: ImageOperand[]; sample: Inst } {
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
