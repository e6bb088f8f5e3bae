import type { Inst } from "../../ir/handles.js";
import { Capability, Dim, ImageFormat, ImageOperands as Mask, Op, OperandKind } from "../../spirv/enums.js";
import { enumerantName, opName } from "../../spirv/grammar.js";
import type { Validation } from "../context.js";
import { hasSeveralBits, standalone } from "../environment/run.js";
import { expectValue } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { checkMemoryScope } from "../sync/scopes.js";
import { Shape } from "../types/shapes.js";
import { dimName, hasMipmaps, type Image, planeCoordinates } from "./image-types.js";

/** How an instruction gets at texels. */
export enum Access {
  ImplicitLod = 1,
  ExplicitLod = 2,
  Fetch = 4,
  Gather = 8,
  Read = 16,
  Write = 32,
}

const OFFSETS = Mask.ConstOffset | Mask.Offset | Mask.ConstOffsets | Mask.Offsets;
const WITH_PARAMETERS = 2 * Mask.MakeTexelVisible - 1 + Mask.Offsets;
const FOUR_OFFSETS = is.arrayOf(is.vector(Shape.Int, 2, 32), 4);
const GRADIENTS = [1, 2, 3].map((count) => is.vector(Shape.Float, count, 32));
const TEXEL_OFFSETS = [1, 2, 3].map((count) => is.vector(Shape.Int, count, 32));
const CONSTANT_OFFSETS = TEXEL_OFFSETS.map(is.constant);

/** The accesses that can have an image operand. */
function accessesFor({ ir }: Validation, inst: Inst, bit: Mask): number {
  const isPlainGather = ir.op(inst) === Op.ImageGather || ir.op(inst) === Op.ImageSparseGather;
  const gather = isPlainGather && ir.features.has(Capability.ImageGatherBiasLodAMD) ? Access.Gather : 0;
  switch (bit) {
    case Mask.Bias:
      return Access.ImplicitLod | gather;
    case Mask.Lod: {
      const storage = ir.features.has(Capability.ImageReadWriteLodAMD) ? Access.Read | Access.Write : 0;
      return Access.ExplicitLod | Access.Fetch | gather | storage;
    }
    case Mask.Grad:
      return Access.ExplicitLod;
    case Mask.ConstOffsets:
      return Access.Gather;
    case Mask.Sample:
      return Access.Fetch | Access.Read | Access.Write;
    case Mask.MakeTexelAvailable:
      return Access.Write;
    case Mask.MakeTexelVisible:
      return Access.Read;
    default:
      return -1;
  }
}

function parameterRule(bit: Mask, image: Image, access: Access): is.TypeRule {
  switch (bit) {
    case Mask.Lod:
      return access & (Access.ExplicitLod | Access.Gather) ? is.FLOAT32 : is.INT32;
    case Mask.Grad:
      return GRADIENTS[planeCoordinates(image) - 1];
    case Mask.ConstOffset:
      return CONSTANT_OFFSETS[planeCoordinates(image) - 1];
    case Mask.Offset:
      return TEXEL_OFFSETS[planeCoordinates(image) - 1];
    case Mask.ConstOffsets:
      return is.constant(FOUR_OFFSETS);
    case Mask.Sample:
      return is.INT32;
    default:
      return is.FLOAT32;
  }
}

/** Checks the image operands (§3.2.13) from `index`, present or not. */
export function checkImageOperands(v: Validation, inst: Inst, index: number, image: Image, access: Access): void {
  const { ir } = v;
  const mask = index < ir.operandCount(inst) ? ir.literal(inst, index) : Mask.None;
  const problem = combinationProblem(v, mask, image, access);
  if (problem) v.fault(inst, "image/operands", problem);
  else if (v.env.api === "opencl" && access === Access.Write && index < ir.operandCount(inst)) {
    v.fault(inst, "image/operands", "in OpenCL, OpImageWrite has no image operands");
  }
  let next = index + 1;
  for (let rest = mask & WITH_PARAMETERS; rest !== 0; rest &= rest - 1) {
    const bit: Mask = rest & -rest;
    const name = enumerantName(OperandKind.ImageOperands, bit);
    if (!(accessesFor(v, inst, bit) & access))
      v.fault(inst, "image/operands", `${opName(ir.op(inst))} cannot have ${name}`);
    if (bit === Mask.MakeTexelAvailable || bit === Mask.MakeTexelVisible) checkMemoryScope(v, inst, next++);
    else if (bit !== Mask.Offsets) {
      for (let count = bit === Mask.Grad ? 2 : 1; count > 0; count--) {
        expectValue(v, inst, ir.operand(inst, next++), name, parameterRule(bit, image, access));
      }
    }
  }
  if (mask & (Mask.SignExtend | Mask.ZeroExtend)) checkExtension(v, inst, mask);
  if (v.isVulkan && image.format >= ImageFormat.Rgba32i) checkSignedness(v, inst, mask, image);
  const allowsOffset = v.options.allowOffsetTextureOperand || v.options.beforeHlslLegalization;
  if (v.isVulkan && mask & Mask.Offset && access !== Access.Gather && !allowsOffset) {
    const message =
      "in Vulkan, only a gather can have Offset, unless maintenance8 is on (--allow-offset-texture-operand)";
    v.fault(inst, "image/operands", message, { vuid: "VUID-RuntimeSpirv-Offset-10213" });
  }
}

function checkExtension(v: Validation, inst: Inst, mask: number): void {
  const { types } = v.ir;
  const result = v.ir.typeOf(inst);
  const isNumeric = types.width(result) > 0;
  if (isNumeric && (!types.isInt(types.scalarOf(result)) || (mask & Mask.ZeroExtend && types.isSigned(result)))) {
    v.fault(inst, "image/operands", "SignExtend needs an integer result, and ZeroExtend an unsigned one");
  }
}

/** An access has the signedness of its SignExtend or ZeroExtend operand, or else that of the sampled type. */
function checkSignedness(v: Validation, inst: Inst, mask: number, { format, sampledType }: Image): void {
  const isSignedFormat = format <= ImageFormat.R8i || format === ImageFormat.R64i;
  const isSigned = mask & Mask.SignExtend || (!(mask & Mask.ZeroExtend) && v.ir.types.isSigned(sampledType));
  if (Boolean(isSigned) === isSignedFormat) return;
  const message = `the access is ${isSigned ? "signed" : "unsigned"}, but the format ${enumerantName(OperandKind.ImageFormat, format)} is not`;
  v.fault(inst, "image/operands", message, standalone(v, "Image-04965"));
}

function combinationProblem(v: Validation, mask: number, image: Image, access: Access): string | undefined {
  if (Boolean(image.multisampled) !== Boolean(mask & Mask.Sample)) {
    return "the Sample operand is needed for a multisampled image, and allowed for no other";
  }
  if (mask === Mask.None) return undefined;
  if (mask & Mask.Lod && mask & Mask.Grad) return "Lod and Grad exclude each other";
  if (hasSeveralBits(mask & OFFSETS)) return "Offset, ConstOffset, Offsets and ConstOffsets exclude each other";
  if (mask & OFFSETS & ~Mask.Offsets && image.dim === Dim.Cube) return "a Cube image cannot have an offset";
  if (mask & (Mask.Bias | Mask.Lod | Mask.MinLod) && (!hasMipmaps(image) || image.multisampled)) {
    return `a ${image.multisampled ? "multisampled" : dimName(image.dim)} image has no levels of detail`;
  }
  if (mask & Mask.MinLod && access !== Access.ImplicitLod && !(mask & Mask.Grad))
    return "MinLod needs an implicit level, or Grad";
  if (mask & (Mask.MakeTexelAvailable | Mask.MakeTexelVisible) && !(mask & Mask.NonPrivateTexel)) {
    return "MakeTexelAvailable and MakeTexelVisible need NonPrivateTexel";
  }
  const isKernelRead = v.env.api === "opencl" && access & (Access.Read | Access.ExplicitLod);
  return isKernelRead && mask & Mask.ConstOffset ? "OpenCL has no ConstOffset" : undefined;
}
