import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { BuiltIn, Capability, Decoration, FPRoundingMode, MemoryModel, Op, StorageClass } from "../../spirv/enums.js";
import { isTypeOp, isVariable } from "../../spirv/opcodes.js";
import { OpDecorate, Parameter, Repeated } from "../../spirv/operand-names.js";
import type { Validation } from "../context.js";
import { standalone, storageList, storageName } from "../environment/run.js";
import { requireCapability } from "../features/availability.js";
import { type DefinitionRule, definedBy, definitionRule, VARIABLE } from "../operations/definition-rules.js";
import { isArrayType, isBlockType } from "../types/type-facts.js";
import { decorationName } from "./names.js";
import { checkAccessLimit, checkComponent, checkRoundingMode, checkUniform } from "./special.js";

const STRUCT = definedBy("a struct type", Op.TypeStruct);
const TYPED_VARIABLE = definedBy("an OpVariable", Op.Variable);
const MEMORY_OBJECT = definitionRule("a variable or a pointer parameter", (ir, inst) => {
  const op = ir.op(inst);
  const declares =
    isVariable(op) || op === Op.FunctionParameter || op === Op.RawAccessChainNV || op === Op.BufferPointerEXT;
  return declares && ir.types.isPointer(ir.typeOf(inst));
});
const WRAPPING = definedBy(
  "an integer addition, subtraction, multiplication, left shift or negation",
  Op.IAdd,
  Op.ISub,
  Op.IMul,
  Op.ShiftLeftLogical,
  Op.SNegate,
  Op.ExtInst,
  Op.ExtInstWithForwardRefsKHR,
);

/** What each decoration can apply to (§3.2.19). One that is not listed can apply to anything. */
function targetOf(kind: Decoration): DefinitionRule | undefined {
  switch (kind) {
    case Decoration.RelaxedPrecision:
      return NOT_A_TYPE;
    case Decoration.SpecId:
      return SPECIALIZABLE;
    case Decoration.Block:
    case Decoration.BufferBlock:
    case Decoration.GLSLShared:
    case Decoration.GLSLPacked:
    case Decoration.CPacked:
    case Decoration.TrackFinishWritingAMDX:
      return STRUCT;
    case Decoration.ArrayStride:
      return STRIDED;
    case Decoration.NoPerspective:
    case Decoration.Flat:
    case Decoration.Patch:
    case Decoration.Centroid:
    case Decoration.Sample:
    case Decoration.Restrict:
    case Decoration.Aliased:
    case Decoration.Volatile:
    case Decoration.Coherent:
    case Decoration.NonWritable:
    case Decoration.NonReadable:
    case Decoration.XfbBuffer:
    case Decoration.XfbStride:
    case Decoration.Component:
    case Decoration.Stream:
    case Decoration.RestrictPointer:
    case Decoration.AliasedPointer:
    case Decoration.PerPrimitiveEXT:
    case Decoration.PerViewNV:
    case Decoration.PerTaskNV:
      return MEMORY_OBJECT;
    case Decoration.Invariant:
    case Decoration.Constant:
    case Decoration.Index:
    case Decoration.Binding:
    case Decoration.DescriptorSet:
    case Decoration.InputAttachmentIndex:
    case Decoration.HostAccessINTEL:
      return VARIABLE;
    case Decoration.Location:
      return TYPED_VARIABLE;
    case Decoration.ArrayStrideIdEXT:
      return definitionRule("an array type", isArrayType);
    case Decoration.NodeMaxPayloadsAMDX:
    case Decoration.NodeSharesPayloadLimitsWithAMDX:
    case Decoration.PayloadNodeNameAMDX:
    case Decoration.PayloadNodeBaseIndexAMDX:
    case Decoration.PayloadNodeSparseArrayAMDX:
    case Decoration.PayloadNodeArraySizeAMDX:
      return definedBy("a payload array type", Op.TypeNodePayloadArrayAMDX);
    case Decoration.SaturatedToLargestFloat8NormalConversionEXT:
      return definedBy("a conversion to 8-bit floats", Op.FConvert, Op.ConvertSToF, Op.ConvertUToF, Op.SpecConstantOp);
    case Decoration.CooperativeMatrixTransposeEXT:
      return MATRIX_CONVERSION;
    case Decoration.CacheControlLoadINTEL:
    case Decoration.CacheControlStoreINTEL:
      return definitionRule("a pointer", (ir, inst) => ir.types.isPointer(ir.typeOf(inst)));
    case Decoration.UTFEncodedKHR:
      return TEXT;
    case Decoration.NoSignedWrap:
    case Decoration.NoUnsignedWrap:
      return WRAPPING;
    default:
      return undefined;
  }
}

const NOT_A_TYPE = definitionRule("a value or a struct member", (ir, inst) => !isTypeOp(ir.op(inst)));
const SPECIALIZABLE = definedBy(
  "a specialization constant that is a scalar or data",
  Op.SpecConstantDataKHR,
  Op.SpecConstant,
  Op.SpecConstantTrue,
  Op.SpecConstantFalse,
);
const STRIDED = definitionRule(
  "an array or pointer type",
  (ir, inst) => isArrayType(ir, inst) || ir.types.isPointer(inst),
);
const TEXT = definitionRule(
  "an array type of integers",
  (ir, inst) => isArrayType(ir, inst) && ir.types.isInt(ir.operand(inst, Repeated.Element)),
);
const MATRIX_CONVERSION = definitionRule("a conversion of a cooperative matrix", (ir, inst) => {
  const op = ir.op(inst);
  const converts = op === Op.CooperativeMatrixConvertUseEXT || (op >= Op.ConvertFToU && op <= Op.FConvert);
  return converts && ir.op(ir.typeOf(inst)) === Op.TypeCooperativeMatrixKHR;
});
const CONSTANT = definitionRule("a constant, for WorkgroupSize", (ir, inst) => ir.constants.isAny(inst));

const INTERFACE = [StorageClass.Input, StorageClass.Output];
const LOCATED = [
  ...INTERFACE,
  StorageClass.RayPayloadKHR,
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.HitAttributeKHR,
  StorageClass.CallableDataKHR,
  StorageClass.IncomingCallableDataKHR,
  StorageClass.ShaderRecordBufferKHR,
  StorageClass.HitObjectAttributeNV,
  StorageClass.HitObjectAttributeEXT,
  StorageClass.TileImageEXT,
];
const BOUND = [
  StorageClass.StorageBuffer,
  StorageClass.Uniform,
  StorageClass.UniformConstant,
  StorageClass.TileAttachmentQCOM,
];

/** The storage classes to which Vulkan limits a decoration, and the rule that says so. */
const VULKAN_STORAGE = new Map<Decoration, readonly [readonly StorageClass[], string?]>([
  [Decoration.Location, [LOCATED, "Location-06672"]],
  [Decoration.Component, [LOCATED, "Location-06672"]],
  [Decoration.Index, [[StorageClass.Output]]],
  [Decoration.Binding, [BOUND, "DescriptorSet-06491"]],
  [Decoration.DescriptorSet, [BOUND, "DescriptorSet-06491"]],
  [Decoration.InputAttachmentIndex, [[StorageClass.UniformConstant], "InputAttachmentIndex-06678"]],
  [Decoration.Flat, [INTERFACE, "Flat-04670"]],
  [Decoration.NoPerspective, [INTERFACE, "Flat-04670"]],
  [Decoration.Centroid, [INTERFACE, "Flat-04670"]],
  [Decoration.Sample, [INTERFACE, "Flat-04670"]],
  [Decoration.PerVertexKHR, [[StorageClass.Input], "PerVertexKHR-06777"]],
]);

/** spirv-val lets these decorate anything. */
export function hasAdvisedTarget(kind: Decoration): boolean {
  return (
    kind === Decoration.SaturatedToLargestFloat8NormalConversionEXT || /(AMDX|INTEL|NV)$/.test(decorationName(kind))
  );
}

/** Checks that a decoration is applied directly to the kind of thing, and in the storage class, that it is for. */
export function fitsTarget(v: Validation, decoration: Inst, subject: Inst): boolean {
  const { ir } = v;
  const kind: Decoration = ir.literal(decoration, OpDecorate.Decoration);
  const expected = kind === Decoration.BuiltIn ? builtInTarget(ir, decoration) : targetOf(kind);
  if (expected && !expected.accepts(ir, subject)) {
    const message = `${decorationName(kind)} must decorate ${expected.text}, which ${v.name(subject)} is not`;
    const isWarning = hasAdvisedTarget(kind);
    v.fault(decoration, "decoration/target", message, { isWarning });
    if (!isWarning) return false;
  }
  if (v.isVulkan) checkVulkanStorage(v, decoration, kind, subject);
  return true;
}

/** Checks what else a decoration demands of something that has it, directly or through a group. */
export function checkDecorationUse(v: Validation, decoration: Inst, subject: Inst): void {
  const { ir } = v;
  const kind: Decoration = ir.literal(decoration, OpDecorate.Decoration);
  switch (kind) {
    case Decoration.Component:
      checkComponent(v, decoration, ir.types.pointee(ir.typeOf(subject)), subject);
      break;
    case Decoration.NonWritable:
    case Decoration.NonReadable:
      checkAccessLimit(v, decoration, subject);
      break;
    case Decoration.ArrayStride:
      if (!isArrayType(ir, subject) || !isBlockType(ir, ir.operand(subject, Repeated.Element))) break;
      v.fault(
        decoration,
        "decoration/target",
        "an array of blocks is an array of descriptors, so it has no ArrayStride",
      );
      break;
    case Decoration.FPRoundingMode:
      checkRoundingMode(v, decoration, subject);
      break;
    case Decoration.Uniform:
    case Decoration.UniformId:
      checkUniform(v, decoration, subject);
      break;
    default:
      checkEnvironment(v, decoration, kind);
  }
}

/** Checks a decoration against one member that it applies to. */
export function checkMemberTarget(v: Validation, decoration: Inst, struct: Inst, member: number): void {
  const kind = v.ir.decorations.kindOf(decoration);
  if (kind === Decoration.Component) checkComponent(v, decoration, v.ir.operand(struct, member), struct);
  else checkEnvironment(v, decoration, kind);
}

function builtInTarget(ir: ReadonlyIr, decoration: Inst): DefinitionRule {
  return ir.literal(decoration, Parameter.First) === BuiltIn.WorkgroupSize && ir.features.isStructured
    ? CONSTANT
    : VARIABLE;
}

const HALF_STORAGE = [
  Capability.StorageBuffer16BitAccess,
  Capability.StoragePushConstant16,
  Capability.StorageInputOutput16,
];

function checkVulkanStorage(v: Validation, decoration: Inst, kind: Decoration, subject: Inst): void {
  const { ir } = v;
  if (kind === Decoration.FPRoundingMode) {
    requireCapability(v, decoration, "in Vulkan, FPRoundingMode", ...HALF_STORAGE);
    if (ir.literal(decoration, Parameter.First) <= FPRoundingMode.RTZ) return;
    v.fault(decoration, "decoration/vulkan", "Vulkan rounds only as RTE or RTZ", standalone(v, "FPRoundingMode-04675"));
  }
  const limit = VULKAN_STORAGE.get(kind);
  const storage = ir.types.storageClass(ir.typeOf(subject));
  if (!limit || (storage !== undefined && limit[0].includes(storage))) return;
  const found = `${v.name(subject)} is in ${storageName(storage)}`;
  const message = `${decorationName(kind)} is only for ${storageList(limit[0])}; ${found}`;
  v.fault(decoration, "decoration/storage", message, standalone(v, limit[1]));
}

function checkEnvironment(v: Validation, decoration: Inst, kind: Decoration): void {
  if (kind === Decoration.Coherent || kind === Decoration.Volatile) {
    if (v.ir.features.memoryModel !== MemoryModel.Vulkan) return;
    const message = `the Vulkan memory model replaces the ${decorationName(kind)} decoration with memory operands`;
    v.fault(decoration, "decoration/memory-model", message);
  } else if (v.isVulkan && (kind === Decoration.GLSLShared || kind === Decoration.GLSLPacked)) {
    const message = `Vulkan does not allow the ${decorationName(kind)} decoration`;
    v.fault(decoration, "decoration/vulkan", message, standalone(v, "GLSLShared-04669"));
  }
}
