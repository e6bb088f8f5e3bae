import { type Inst, NONE } from "../../ir/handles.js";
import { Capability, Dim, ImageFormat, Op, OperandKind } from "../../spirv/enums.js";
import { enumerantName, opName } from "../../spirv/grammar.js";
import {
  ImageOp,
  OpImageDrefGather,
  OpImageGather,
  OpImageGatherQCOM,
  OpImageWrite,
  OpTypeSampledImage,
} from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import type { Problem } from "../environment/problem.js";
import { operandType, standalone } from "../environment/run.js";
import { requireCapability } from "../features/availability.js";
import { expectOperand, fits } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { limitStages, Stage } from "../stages/stages.js";
import { componentOf, laneCount, Shape } from "../types/shapes.js";
import { Access, checkImageOperands } from "./image-operands.js";
import { dimName, type Image, planeCoordinates, readImage, Usage } from "./image-types.js";

/** What sets an image instruction apart, besides its kind of access. */
enum Form {
  Plain = 0,
  Dref = 1,
  Proj = 2,
  Sparse = 4,
  WithMode = 8,
}

const { Plain, Dref, Proj, Sparse, WithMode } = Form;

const INSTRUCTIONS: readonly (readonly [Op, Access, number])[] = [
  [Op.ImageSampleImplicitLod, Access.ImplicitLod, Plain],
  [Op.ImageSampleExplicitLod, Access.ExplicitLod, Plain],
  [Op.ImageSampleDrefImplicitLod, Access.ImplicitLod, Dref],
  [Op.ImageSampleDrefExplicitLod, Access.ExplicitLod, Dref],
  [Op.ImageSampleProjImplicitLod, Access.ImplicitLod, Proj],
  [Op.ImageSampleProjExplicitLod, Access.ExplicitLod, Proj],
  [Op.ImageSampleProjDrefImplicitLod, Access.ImplicitLod, Proj | Dref],
  [Op.ImageSampleProjDrefExplicitLod, Access.ExplicitLod, Proj | Dref],
  [Op.ImageFetch, Access.Fetch, Plain],
  [Op.ImageGather, Access.Gather, Plain],
  [Op.ImageGatherQCOM, Access.Gather, WithMode],
  [Op.ImageDrefGather, Access.Gather, Dref],
  [Op.ImageRead, Access.Read, Plain],
  [Op.ImageWrite, Access.Write, Plain],
  [Op.ImageSparseSampleImplicitLod, Access.ImplicitLod, Sparse],
  [Op.ImageSparseSampleExplicitLod, Access.ExplicitLod, Sparse],
  [Op.ImageSparseSampleDrefImplicitLod, Access.ImplicitLod, Sparse | Dref],
  [Op.ImageSparseSampleDrefExplicitLod, Access.ExplicitLod, Sparse | Dref],
  [Op.ImageSparseFetch, Access.Fetch, Sparse],
  [Op.ImageSparseGather, Access.Gather, Sparse],
  [Op.ImageSparseDrefGather, Access.Gather, Sparse | Dref],
  [Op.ImageSparseRead, Access.Read, Sparse],
];

const RESERVED = [
  Op.ImageSparseSampleProjImplicitLod,
  Op.ImageSparseSampleProjExplicitLod,
  Op.ImageSparseSampleProjDrefImplicitLod,
  Op.ImageSparseSampleProjDrefExplicitLod,
];

const WITH_SAMPLER = Access.ImplicitLod | Access.ExplicitLod | Access.Gather;
const LAST_GATHER_MODE = 3;
const FOUR_NUMBERS = is.vector(Shape.Number, 4);
export const FLOAT_COORDINATE = is.all(is.FLOATS, is.width(32));
export const INTEGER_COORDINATE = is.all(is.INTS, is.width(32));
export const ANY_COORDINATE = is.all(is.NUMBERS, is.width(32));

/** Sampling, fetching, gathering, reading and writing (§3.3.10). */
export const texelAccessRules: RuleFamily = {
  instructions(on) {
    for (const [op, access, form] of INSTRUCTIONS) on(op, (v, inst) => checkAccess(v, inst, access, form));
    on(RESERVED, (v, inst) =>
      v.fault(inst, "image/reserved", `${opName(v.ir.op(inst))} is reserved, and cannot be used`),
    );
  },
};

/** The image that operand 0 is or samples; undefined, after a fault, if it is of the wrong kind. */
export function imageOperand(v: Validation, inst: Inst, withSampler: boolean): Image | undefined {
  const { ir } = v;
  if (!expectOperand(v, inst, ImageOp.Image, withSampler ? is.SAMPLED_IMAGE : is.IMAGE)) return undefined;
  const type = withSampler
    ? ir.operand(operandType(ir, inst, ImageOp.Image), OpTypeSampledImage.ImageType)
    : operandType(ir, inst, ImageOp.Image);
  return ir.op(type) === Op.TypeImage ? readImage(ir, type) : undefined;
}

export function checkCoordinate(v: Validation, inst: Inst, expected: is.TypeRule, needed: number): void {
  if (!expectOperand(v, inst, ImageOp.Coordinate, expected)) return;
  const given = laneCount(v.ir, operandType(v.ir, inst, ImageOp.Coordinate)) ?? 0;
  if (given < needed)
    v.fault(
      inst,
      "image/coordinate",
      `the coordinate needs ${needed} components, but has ${given || "a specialized number"}`,
    );
}

function checkAccess(v: Validation, inst: Inst, access: Access, form: number): void {
  const { ir } = v;
  const image = imageOperand(v, inst, (access & WITH_SAMPLER) !== 0);
  if (!image) return;
  const problem = imageProblem(v, image, access, form);
  if (problem) v.fault(inst, "image/kind", `${opName(ir.op(inst))} ${problem[0]}`, standalone(v, problem[1]));
  checkTexel(v, inst, image, access, form);

  const isStorage = (access & (Access.Read | Access.Write)) !== 0;
  const layer = form & Proj ? image.arrayed + 1 : image.arrayed;
  const needed = isStorage && image.dim === Dim.Cube ? 3 : planeCoordinates(image) + layer;
  const takesEither = isStorage || (access === Access.ExplicitLod && !(form & (Dref | Proj)));
  const usual = access & WITH_SAMPLER ? FLOAT_COORDINATE : INTEGER_COORDINATE;
  checkCoordinate(v, inst, takesEither ? ANY_COORDINATE : usual, needed);

  if (form & Dref) expectOperand(v, inst, OpImageDrefGather.Dref, is.FLOAT32);
  else if (access === Access.Gather) {
    expectOperand(
      v,
      inst,
      OpImageGather.Component,
      v.isVulkan ? is.constant(is.INT32) : is.INT32,
      standalone(v, "OpImageGather-04664"),
    );
  }
  if (image.dim === Dim.SubpassData && access === Access.Read) checkSubpassRead(v, inst);
  if (form & WithMode) checkGatherMode(v, inst);
  const maskIndex = form & WithMode ? 4 : form & Dref || access & (Access.Gather | Access.Write) ? 3 : 2;
  checkImageOperands(v, inst, maskIndex, image, access);
}

/** SPV_QCOM_image_processing3. */
function checkGatherMode(v: Validation, inst: Inst): void {
  const mode = expectOperand(v, inst, OpImageGatherQCOM.Mode, is.INT32)
    ? v.ir.constants.index(v.ir.operand(inst, OpImageGatherQCOM.Mode))
    : undefined;
  if (mode === undefined) return;
  const needed = mode === 0 ? Capability.ImageGatherLinearQCOM : Capability.ImageGatherExtendedModesQCOM;
  if (mode > LAST_GATHER_MODE)
    v.fault(inst, "image/gather-mode", `a gather mode is 0 to ${LAST_GATHER_MODE}, not ${mode}`);
  else requireCapability(v, inst, `the gather mode ${mode}`, needed);
}

function checkSubpassRead(v: Validation, inst: Inst): void {
  const { ir } = v;
  const coordinate = ir.operand(inst, ImageOp.Coordinate);
  const isZero = (part: Inst): boolean => ir.constants.bits(part) === 0n;
  limitStages(v, inst, Stage.Fragment, "reading SubpassData");
  if (
    ir.op(coordinate) === Op.ConstantNull ||
    (ir.op(coordinate) === Op.ConstantComposite && ir.operands(coordinate).every(isZero))
  )
    return;
  v.fault(
    inst,
    "image/coordinate",
    "a SubpassData image is read at the constant (0, 0)",
    standalone(v, "SubpassData-04660"),
  );
}

function imageProblem(v: Validation, image: Image, access: Access, form: number): Problem | undefined {
  const { dim } = image;
  const wrongDim = (): Problem => [`cannot take a ${dimName(dim)} image`];
  if (access & (Access.Read | Access.Write)) return storageProblem(v, image, access, form);
  if (access === Access.Fetch) {
    if (dim === Dim.Cube) return wrongDim();
    return image.usage === Usage.Sampled ? undefined : ["needs an image with Sampled 1"];
  }
  if (image.multisampled) return ["cannot take a multisampled image"];
  if (access === Access.Gather && dim !== Dim.Dim2D && dim !== Dim.Cube && dim !== Dim.Rect) return wrongDim();
  if (form & Proj && (dim === Dim.Cube || dim > Dim.Rect)) return wrongDim();
  if (form & Proj && image.arrayed) return ["cannot take an arrayed image"];
  return v.isVulkan && form & Dref && dim === Dim.Dim3D
    ? ["cannot take a 3D image in Vulkan", "OpImage-04777"]
    : undefined;
}

function storageProblem(v: Validation, image: Image, access: Access, form: number): Problem | undefined {
  const { dim } = image;
  if (image.usage === Usage.Sampled) return ["needs an image with Sampled 0 or 2"];
  const isAttachmentAccess = dim === Dim.SubpassData && (access === Access.Write || form & Sparse);
  if (dim === Dim.TileImageDataEXT || isAttachmentAccess) return [`cannot take a ${dimName(dim)} image`];
  const missing = storageCapabilities(v, image, access).find((capability) => !v.ir.features.has(capability));
  if (missing === undefined) return undefined;
  return [`needs the ${enumerantName(OperandKind.Capability, missing)} capability for this image`];
}

function storageCapabilities(v: Validation, image: Image, access: Access): Capability[] {
  const { dim } = image;
  const needed: Capability[] = [];
  if (image.usage === Usage.Storage) {
    if (dim === Dim.Dim1D) needed.push(Capability.Image1D);
    if (dim === Dim.Rect) needed.push(Capability.ImageRect);
    if (dim === Dim.Buffer) needed.push(Capability.ImageBuffer);
    if (dim === Dim.Cube && image.arrayed) needed.push(Capability.ImageCubeArray);
    if (image.multisampled && image.arrayed) needed.push(Capability.ImageMSArray);
  }
  if (v.isVulkan && image.format === ImageFormat.Unknown && dim !== Dim.SubpassData) {
    needed.push(
      access === Access.Read ? Capability.StorageImageReadWithoutFormat : Capability.StorageImageWriteWithoutFormat,
    );
  }
  return needed;
}

/** The type of the texel that an instruction returns or writes; NONE after a fault. */
function texelType(v: Validation, inst: Inst, access: Access, form: number): Inst {
  const { ir } = v;
  if (access === Access.Write) return operandType(ir, inst, OpImageWrite.Texel);
  const result = ir.typeOf(inst);
  if (!(form & Sparse)) return result;
  if (ir.op(result) === Op.TypeStruct && ir.operandCount(result) === 2 && ir.types.isInt(ir.operand(result, 0))) {
    return ir.operand(result, 1);
  }
  v.fault(inst, "image/texel", "a sparse access returns a struct of an integer residency code and a texel");
  return NONE;
}

function texelRule(v: Validation, image: Image, access: Access, form: number): is.TypeRule {
  if (form & Dref && access !== Access.Gather) return is.NUMBER;
  if (access === Access.Write) return is.NUMBERS;
  if (access !== Access.Read || v.isVulkan) return FOUR_NUMBERS;
  if (v.env.api !== "opencl") return is.NUMBERS;
  return image.depth ? is.FLOAT : FOUR_NUMBERS;
}

function checkTexel(v: Validation, inst: Inst, image: Image, access: Access, form: number): void {
  const { ir } = v;
  const type = texelType(v, inst, access, form);
  if (!type) return;
  const expected = texelRule(v, image, access, form);
  const { sampledType } = image;
  if (!fits(v, type, expected)) {
    const message = `the texel of ${opName(ir.op(inst))} must be ${expected.text}, not ${v.name(type)}`;
    v.fault(inst, "image/texel", message, standalone(v, access === Access.Read ? "Result-04780" : undefined));
  } else if (componentOf(ir, type) !== sampledType && (form & Dref || !ir.types.isVoid(sampledType))) {
    const message = `the image holds ${v.name(sampledType)}, but the texel is made of ${v.name(componentOf(ir, type))}`;
    v.fault(inst, "image/texel", message);
  }
}
