import { type Inst, NONE, Section } from "../../ir/handles.js";
import { forEachWithin } from "../../ir/traversal.js";
import { Decoration, Dim, Op } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { ImageOp, OpLoad, OpSampledImage, OpTypeSampledImage } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { decorationName } from "../decorations/names.js";
import { type Image, readImage } from "../images/image-types.js";
import { derivation } from "../memory/logical-pointers.js";
import { rareOperations, VENDOR_TYPE } from "../operations/rare-operations.js";
import { type Operation, type OperationTable, span } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { Shape } from "../types/shapes.js";

/** SPV_QCOM_image_processing and its sequel, SPV_NV_shader_image_footprint and SPV_AMD_shader_fragment_mask. */
export const vendorImageRules: RuleFamily = {
  ...rareOperations(
    () => [
      ...span(Op.ImageSampleWeightedQCOM, Op.ImageBlockMatchSADQCOM),
      ...span(Op.ImageBlockMatchWindowSSDQCOM, Op.ImageBlockMatchGatherSADQCOM),
      ...[Op.ImageSampleFootprintNV, Op.FragmentMaskFetchAMD, Op.FragmentFetchAMD],
    ],
    (table) => {
      addImageProcessing(table);
      addQueries(table);
    },
  ),
  module(v) {
    const { ir } = v;
    if (
      !ir.decorations.mayExist(Decoration.WeightTextureQCOM) &&
      !ir.decorations.mayExist(Decoration.BlockMatchTextureQCOM)
    )
      return;
    forEachWithin(ir, Section.Functions, (inst) => checkOrdinaryUse(v, inst));
  },
};

/** A rule about the image that a type is or samples. */
function imageWith(text: string, test: (image: Image) => boolean, kind: is.TypeRule): is.TypeRule {
  return is.typeRule(
    text,
    (type, { ir }) => {
      const image = ir.op(type) === Op.TypeImage ? type : ir.operand(type, OpTypeSampledImage.ImageType);
      return ir.op(image) === Op.TypeImage && test(readImage(ir, image));
    },
    kind,
  );
}

function addImageProcessing(table: OperationTable<Op>): void {
  const texture = imageWith("an image with one sample", ({ multisampled }) => !multisampled, is.SAMPLED_IMAGE);
  const [point, texel] = [is.vector(Shape.Float, 2), is.vector(Shape.Int, 2)];
  const windows = [Op.ImageBlockMatchWindowSSDQCOM, Op.ImageBlockMatchWindowSADQCOM];
  const matches = [
    ...[Op.ImageBlockMatchSSDQCOM, Op.ImageBlockMatchSADQCOM],
    ...span(Op.ImageBlockMatchWindowSSDQCOM, Op.ImageBlockMatchGatherSADQCOM),
  ];
  table.signatures(VENDOR_TYPE, [
    [[Op.ImageSampleWeightedQCOM], is.NUMBERS, texture, point, texture],
    [[Op.ImageBoxFilterQCOM], is.NUMBERS, texture, point, point],
    [matches, is.NUMBERS, texture, texel, texture, texel, texel],
  ]);
  table.add([Op.ImageSampleWeightedQCOM], (operation) => requireDecoration(operation, 2, Decoration.WeightTextureQCOM));
  for (const index of [0, 2]) {
    table.add(matches, (operation) => requireDecoration(operation, index, Decoration.BlockMatchTextureQCOM));
    table.add(windows, (operation) => requireDecoration(operation, index, Decoration.BlockMatchSamplerQCOM));
  }
}

function addQueries(table: OperationTable<Op>): void {
  const footprint = is.typeRule("a struct of a Boolean, three integer vectors and two integers", (type, site) => {
    const members = [is.BOOL, is.INTS, is.INTS, is.vector(Shape.Int, 2), is.INT, is.INT];
    const fits = (rule: is.TypeRule, index: number): boolean =>
      !is.brokenRule(rule, site.ir.operand(type, index), site);
    return site.ir.op(type) === Op.TypeStruct && site.ir.operandCount(type) === members.length && members.every(fits);
  });
  const plain = imageWith(
    "a 2D or 3D image that is neither arrayed nor multisampled",
    ({ dim, arrayed, multisampled }) => (dim === Dim.Dim2D || dim === Dim.Dim3D) && !arrayed && !multisampled,
    is.SAMPLED_IMAGE,
  );
  const compressed = imageWith(
    "a multisampled 2D or SubpassData image",
    ({ dim, multisampled }) => (dim === Dim.Dim2D || dim === Dim.SubpassData) && multisampled === 1,
    is.IMAGE,
  );
  table.signatures(VENDOR_TYPE, [
    // The text wants Coarse to be a constant, which glslang does not keep to.
    [[Op.ImageSampleFootprintNV], footprint, plain, is.FLOATS, is.INT, is.BOOL],
    [[Op.FragmentMaskFetchAMD], is.UINT32, compressed, is.INTS],
    [[Op.FragmentFetchAMD], is.vector(Shape.Number, 4), compressed, is.INTS, is.INT],
  ]);
}

/** Whether the texture or sampler in an image value is loaded through a pointer that has a decoration. */
function isLoadedWith(v: Validation, value: Inst, kind: Decoration): boolean {
  const { ir } = v;
  const part =
    ir.op(value) === Op.SampledImage ? ir.operand(value, kind === Decoration.BlockMatchSamplerQCOM ? 1 : 0) : value;
  // glslang decorates the access chain to an element of an array.
  return (
    ir.op(part) === Op.Load &&
    derivation(v, ir.operand(part, OpLoad.Pointer)).some((step) => ir.decorations.has(step, kind))
  );
}

function requireDecoration(operation: Operation, index: number, kind: Decoration): boolean {
  if (isLoadedWith(operation.v, operation.operand(index), kind)) return true;
  const origin = `a variable that is decorated ${decorationName(kind)}`;
  return operation.fault("image/processing", `${operation.operandText(index)} must be loaded from ${origin}`);
}

/** spirv-val looks only at the pointer of the load, and so overlooks the elements of a decorated array. */
function isDecoratedItself({ ir }: Validation, image: Inst): boolean {
  const pointer = ir.operand(
    ir.op(image) === Op.SampledImage ? ir.operand(image, OpSampledImage.Image) : image,
    OpLoad.Pointer,
  );
  return [Decoration.WeightTextureQCOM, Decoration.BlockMatchTextureQCOM].some((kind) =>
    ir.decorations.has(pointer, kind),
  );
}

function checkOrdinaryUse(v: Validation, inst: Inst): void {
  const op = v.ir.op(inst);
  const isCoreAccess =
    (op >= Op.ImageSampleImplicitLod && op <= Op.ImageQuerySamples) ||
    (op >= Op.ImageSparseSampleImplicitLod && op <= Op.ImageSparseDrefGather) ||
    op === Op.ImageSparseRead;
  const image = isCoreAccess ? v.ir.operand(inst, ImageOp.Image) : NONE;
  if (
    !image ||
    !(isLoadedWith(v, image, Decoration.WeightTextureQCOM) || isLoadedWith(v, image, Decoration.BlockMatchTextureQCOM))
  )
    return;
  v.fault(
    inst,
    "image/processing",
    `${v.name(image)} is decorated for image processing, so ${opName(op)} cannot take it`,
    { isWarning: !isDecoratedItself(v, image) },
  );
}
