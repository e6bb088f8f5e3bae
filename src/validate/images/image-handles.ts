import type { Inst } from "../../ir/handles.js";
import { storageOf } from "../../ir/pointers.js";
import { Capability, Dim, ImageFormat, Op, StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import {
  ImageOp,
  OpImageQuerySizeLod,
  OpImageTexelPointer,
  OpLoad,
  OpSampledImage,
  OpTypeSampledImage,
} from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { operandType, standalone } from "../environment/run.js";
import { expectOperand, expectResult, fits, signature } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { laneCount, Shape } from "../types/shapes.js";
import { dimName, hasMipmaps, type Image, planeCoordinates, readImage, Usage } from "./image-types.js";
import { ANY_COORDINATE, checkCoordinate, FLOAT_COORDINATE, INTEGER_COORDINATE, imageOperand } from "./texel-access.js";

/** Instructions that combine, split, query or point into images without touching a texel (§3.3.10). */
export const imageHandleRules: RuleFamily = {
  instructions(on) {
    on(Op.SampledImage, checkSampledImage);
    on(Op.Image, (v, inst) => {
      if (!expectOperand(v, inst, ImageOp.Image, is.SAMPLED_IMAGE)) return;
      const image = v.ir.operand(operandType(v.ir, inst, ImageOp.Image), OpTypeSampledImage.ImageType);
      if (v.ir.typeOf(inst) !== image) v.fault(inst, "result/type", `the result of OpImage must be ${v.name(image)}`);
    });
    on([Op.ImageQueryFormat, Op.ImageQueryOrder, Op.ImageQueryLevels, Op.ImageQuerySamples], signature(is.INT));
    on([Op.ImageQuerySize, Op.ImageQuerySizeLod], signature(is.INTS));
    on(Op.ImageQuerySizeLod, (v, inst) => expectOperand(v, inst, OpImageQuerySizeLod.LevelOfDetail, is.INT32));
    on(Op.ImageQueryLod, signature(is.vector(Shape.Float, 2)));
    for (let op = Op.ImageQueryFormat; op <= Op.ImageQuerySamples; op++) on(op, checkQuery);
    on(Op.ImageSparseTexelsResident, signature(is.BOOL, is.INT));
    on(
      Op.ImageTexelPointer,
      signature(is.pointerInto(StorageClass.Image), is.typedPointerTo(is.IMAGE), INTEGER_COORDINATE, is.INT),
    );
    on(Op.ImageTexelPointer, checkTexelPointer);
  },
};

function checkSampledImage(v: Validation, inst: Inst): void {
  const { ir } = v;
  expectOperand(v, inst, OpSampledImage.Sampler, is.SAMPLER);
  if (!expectResult(v, inst, is.SAMPLED_IMAGE) || !expectOperand(v, inst, OpSampledImage.Image, is.IMAGE)) return;
  const [given, wanted] = [
    operandType(ir, inst, OpSampledImage.Image),
    ir.operand(ir.typeOf(inst), OpTypeSampledImage.ImageType),
  ];
  const differs = (word: Inst, index: number): boolean => index !== 2 && word !== ir.operand(wanted, index);
  if (given !== wanted && (ir.operandCount(given) !== ir.operandCount(wanted) || ir.operands(given).some(differs))) {
    v.fault(inst, "image/kind", `apart from Depth, the image must be like ${v.name(wanted)}, but is ${v.name(given)}`);
  }
  for (let use = ir.uses.first(inst); use; use = ir.uses.next(use)) {
    const user = ir.uses.user(use);
    const op = ir.op(user);
    if (ir.blockOf(user) !== ir.blockOf(inst) && ir.blockOf(user)) {
      v.fault(
        user,
        "image/sampled-image-use",
        `the sampled image ${v.name(inst)} must be used in the block that makes it`,
      );
    } else if (ir.blockOf(user) && !takesSampledImage(v, op)) {
      v.fault(user, "image/sampled-image-use", `the result of OpSampledImage cannot be an operand of ${opName(op)}`);
    }
  }
}

function takesSampledImage({ ir }: Validation, op: Op): boolean {
  if (op === Op.Store) return ir.features.has(Capability.BindlessTextureNV);
  return op === Op.CopyObject || op === Op.ExtInst || /Image|Fragment/.test(opName(op));
}

function checkQuery(v: Validation, inst: Inst): void {
  const { ir } = v;
  const op = ir.op(inst);
  const image = imageOperand(v, inst, op === Op.ImageQueryLod);
  if (!image) return;
  const source = ir.operand(inst, ImageOp.Image);
  if (
    v.isVulkan &&
    ir.op(source) === Op.Load &&
    storageOf(ir, ir.operand(source, OpLoad.Pointer)) === StorageClass.TileAttachmentQCOM
  ) {
    v.fault(inst, "image/kind", "a tile attachment cannot be queried", standalone(v, "TileAttachmentQCOM-10697"));
  }
  const needs = queryNeeds(op, image);
  if (needs) v.fault(inst, "image/kind", `${opName(op)} needs ${needs}, not this ${dimName(image.dim)} image`);
  else if (
    v.isVulkan &&
    image.usage !== Usage.Sampled &&
    [Op.ImageQuerySizeLod, Op.ImageQueryLod, Op.ImageQueryLevels].includes(op)
  ) {
    v.fault(
      inst,
      "image/kind",
      `${opName(op)} needs an image with Sampled 1`,
      standalone(v, "OpImageQuerySizeLod-04659"),
    );
  } else if (op === Op.ImageQueryLod) {
    checkCoordinate(
      v,
      inst,
      ir.features.has(Capability.Kernel) ? ANY_COORDINATE : FLOAT_COORDINATE,
      planeCoordinates(image),
    );
  } else if (op === Op.ImageQuerySize || op === Op.ImageQuerySizeLod) {
    const needed = (image.dim === Dim.Cube ? 2 : planeCoordinates(image)) + image.arrayed;
    const given = laneCount(ir, ir.typeOf(inst)) ?? needed;
    if (given !== needed) v.fault(inst, "result/type", `the size of this image has ${needed} components, not ${given}`);
  }
}

/** The kind of image that a query needs, if this one is not of it. */
function queryNeeds(op: Op, image: Image): string | undefined {
  switch (op) {
    case Op.ImageQuerySizeLod:
      return hasMipmaps(image) && !image.multisampled ? undefined : "a 1D, 2D, 3D or Cube image with one sample";
    case Op.ImageQueryLod:
    case Op.ImageQueryLevels:
      return hasMipmaps(image) ? undefined : "a 1D, 2D, 3D or Cube image";
    case Op.ImageQuerySamples:
      return image.dim === Dim.Dim2D && image.multisampled ? undefined : "a multisampled 2D image";
    case Op.ImageQuerySize: {
      const hasOneLevel = hasMipmaps(image)
        ? image.multisampled || image.usage !== Usage.Sampled
        : image.dim <= Dim.Buffer;
      return hasOneLevel ? undefined : "a storage, multisampled, Rect or Buffer image";
    }
    default:
      return image.dim === Dim.TileImageDataEXT ? "an image in memory" : undefined;
  }
}

const ATOMIC_FORMATS = [ImageFormat.R64i, ImageFormat.R64ui, ImageFormat.R32f, ImageFormat.R32i, ImageFormat.R32ui];

function checkTexelPointer(v: Validation, inst: Inst): void {
  const { ir } = v;
  const type = ir.types.pointee(operandType(ir, inst, OpImageTexelPointer.Image));
  if (ir.op(type) === Op.TypeImage) checkTexelAddress(v, inst, type, 1);
}

/** What the typed and the untyped pointer to a texel have in common. */
export function checkTexelAddress(v: Validation, inst: Inst, imageType: Inst, coordinateIndex: number): void {
  const { ir } = v;
  const image = readImage(ir, imageType);
  const fault = (message: string, rule?: string): void =>
    v.fault(inst, "image/texel-pointer", message, standalone(v, rule));
  const texel = ir.types.pointee(ir.typeOf(inst));
  const isHalfVector = ir.features.has(Capability.AtomicFloat16VectorNV) && isHalfTexel(v, texel, image);
  const needed = image.dim === Dim.Cube ? 3 : planeCoordinates(image) + image.arrayed;
  const spare = (laneCount(ir, operandType(ir, inst, coordinateIndex)) ?? needed) - needed;
  if (texel && texel !== image.sampledType && !isHalfVector) {
    fault(`the result must point to the sampled type, ${v.name(image.sampledType)}`);
  } else if (image.dim >= Dim.SubpassData || (image.arrayed && image.dim !== Dim.Cube && image.dim > Dim.Dim2D)) {
    fault(`there are no pointers into this ${dimName(image.dim)} image`);
  } else if (spare < 0 || (spare > 0 && ir.op(inst) === Op.ImageTexelPointer)) {
    fault(`the coordinate must have ${needed} components`);
  } else if (!image.multisampled && ir.constants.index(ir.operand(inst, coordinateIndex + 1)) !== 0) {
    fault("the sample must be the constant 0, since the image is not multisampled");
  } else if (v.isVulkan && !ATOMIC_FORMATS.includes(image.format) && !isHalfVector) {
    const rule =
      ir.op(inst) === Op.ImageTexelPointer ? "OpImageTexelPointer-04658" : "OpUntypedImageTexelPointerEXT-11416";
    fault("in Vulkan, atomics need the format R32f, R32i, R32ui, R64i or R64ui", rule);
  }
}

/** SPV_NV_shader_atomic_fp16_vector. An untyped pointer has no `texel`. */
function isHalfTexel(v: Validation, texel: Inst, { format, sampledType }: Image): boolean {
  const lanes = format === ImageFormat.Rg16f ? 2 : format === ImageFormat.Rgba16f ? 4 : 0;
  return lanes > 0 && v.ir.types.isFloat(sampledType) && (!texel || fits(v, texel, is.vector(Shape.Float, lanes, 16)));
}
