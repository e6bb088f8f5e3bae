import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Capability, Dim, ImageFormat, Op, OperandKind } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";
import { OpTypeImage, OpTypeSampledImage } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { type Problem, reportProblem } from "../environment/problem.js";

/** The Sampled operand of OpTypeImage. */
export enum Usage {
  Unknown,
  Sampled,
  Storage,
}

/** An OpTypeImage, read out. */
export interface Image {
  readonly sampledType: Inst;
  readonly dim: Dim;
  readonly depth: number;
  readonly arrayed: number;
  readonly multisampled: number;
  readonly usage: Usage;
  readonly format: ImageFormat;
}

export function readImage(ir: ReadonlyIr, type: Inst): Image {
  return {
    sampledType: ir.operand(type, OpTypeImage.SampledType),
    dim: ir.literal(type, OpTypeImage.Dim),
    depth: ir.literal(type, OpTypeImage.Depth),
    arrayed: ir.literal(type, OpTypeImage.Arrayed),
    multisampled: ir.literal(type, OpTypeImage.MS),
    usage: ir.literal(type, OpTypeImage.Sampled),
    format: ir.literal(type, OpTypeImage.ImageFormat),
  };
}

/** The coordinates that locate a texel within one layer. */
export function planeCoordinates({ dim }: Image): number {
  return dim === Dim.Dim1D || dim === Dim.Buffer ? 1 : dim === Dim.Dim3D || dim === Dim.Cube ? 3 : 2;
}

export function hasMipmaps({ dim }: Image): boolean {
  return dim <= Dim.Cube;
}

export function dimName(dim: Dim): string {
  return enumerantName(OperandKind.Dim, dim);
}

/** OpTypeImage and OpTypeSampledImage (§3.3.6). */
export const imageTypeRules: RuleFamily = {
  instructions(on) {
    on(Op.TypeImage, (v, inst) => {
      const image = readImage(v.ir, inst);
      const problem = universalProblem(v.ir, image) ?? clientProblem(v, inst, image);
      reportProblem(v, inst, "image/type", problem);
    });
    on(Op.TypeSampledImage, (v, inst) => {
      const problem = sampledImageProblem(v.ir, v.ir.operand(inst, OpTypeSampledImage.ImageType));
      reportProblem(v, inst, "image/type", problem);
    });
  },
};

function universalProblem(ir: ReadonlyIr, image: Image): Problem | undefined {
  const { types, features } = ir;
  const { sampledType, dim, usage } = image;
  if (!types.isVoid(sampledType) && !types.isInt(sampledType) && !types.isFloat(sampledType)) {
    return ["the sampled type of an image must be void, an integer or a float", "OpTypeImage-04656"];
  }
  if (image.depth > 2 || usage > 2) return ["the Depth and Sampled operands of an image must be 0, 1 or 2"];
  if (image.arrayed > 1 || image.multisampled > 1) return ["the Arrayed and MS operands of an image must be 0 or 1"];
  if (dim === Dim.SubpassData || dim === Dim.TileImageDataEXT) {
    if (usage !== Usage.Storage) return [`a ${dimName(dim)} image must have Sampled 2`, "OpTypeImage-06214"];
    if (image.format !== ImageFormat.Unknown) return [`a ${dimName(dim)} image must have the format Unknown`];
    if (dim === Dim.TileImageDataEXT && (types.isVoid(sampledType) || image.depth || image.arrayed)) {
      return ["a tile image must have a sampled type, and be neither a depth image nor arrayed"];
    }
  } else if (image.multisampled && usage === Usage.Storage && !features.has(Capability.StorageImageMultisample)) {
    return ["a multisampled storage image needs the StorageImageMultisample capability"];
  }
  return undefined;
}

function clientProblem(v: Validation, inst: Inst, image: Image): Problem | undefined {
  if (v.isVulkan) return vulkanProblem(v.ir, image);
  if (v.env.api !== "opencl") return undefined;
  if (!v.ir.types.isVoid(image.sampledType)) return ["in OpenCL, the sampled type of an image must be void"];
  if (image.arrayed && image.dim > Dim.Dim2D) return ["in OpenCL, only 1D and 2D images can be arrayed"];
  if (image.multisampled || image.usage !== Usage.Unknown) return ["in OpenCL, an image must have MS 0 and Sampled 0"];
  return v.ir.operandCount(inst) > 7 ? undefined : ["in OpenCL, an image needs an access qualifier"];
}

function vulkanProblem(ir: ReadonlyIr, image: Image): Problem | undefined {
  const { sampledType, format } = image;
  const width = ir.types.width(sampledType);
  const isInt = ir.types.isInt(sampledType);
  if (width !== 32 && !(width === 64 && isInt)) {
    return ["in Vulkan, an image holds 32-bit floats, or 32-bit or 64-bit integers", "OpTypeImage-04656"];
  }
  if (image.usage === Usage.Unknown) return ["in Vulkan, an image must have Sampled 1 or 2", "OpTypeImage-04657"];
  if (image.dim === Dim.Rect) return ["Vulkan has no Rect images", "OpTypeImage-09638"];
  if (image.dim === Dim.SubpassData && image.arrayed)
    return ["a SubpassData image cannot be arrayed", "OpTypeImage-06214"];
  const matches = isInt === format >= ImageFormat.Rgba32i && (width === 64) === format >= ImageFormat.R64ui;
  if (format === ImageFormat.Unknown || matches) return undefined;
  return [
    `the format ${enumerantName(OperandKind.ImageFormat, format)} does not match the sampled type`,
    "Image-04965",
  ];
}

function sampledImageProblem(ir: ReadonlyIr, type: Inst): Problem | undefined {
  if (ir.op(type) !== Op.TypeImage) return ["a sampled image type must be made of an OpTypeImage"];
  const { usage, dim } = readImage(ir, type);
  if (usage === Usage.Storage) return ["a storage image cannot be sampled", "OpTypeSampledImage-06671"];
  return dim === Dim.Buffer && ir.header.version >= Version.V1_6
    ? ["from SPIR-V 1.6, a Buffer image cannot be sampled"]
    : undefined;
}
