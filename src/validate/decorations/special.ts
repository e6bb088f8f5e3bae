import type { Inst } from "../../ir/handles.js";
import { storageOf } from "../../ir/pointers.js";
import { Capability, Decoration, Glsl, Op, OpenCl, StorageClass } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import { isVariable } from "../../spirv/opcodes.js";
import { OpDecorate, OpExtInst, OpStore, OpTypePointer, Parameter } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { Validation } from "../context.js";
import { dataTypeOf, standalone, storageList } from "../environment/run.js";
import { requireCapability } from "../features/availability.js";
import { readImage, Usage } from "../images/image-types.js";
import { fits } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { checkExecutionScope } from "../sync/scopes.js";
import { componentWidth, laneCount } from "../types/shapes.js";
import { isBlockType, withoutArray, withoutArrays } from "../types/type-facts.js";
import { decorationName } from "./names.js";

export function checkComponent(v: Validation, decoration: Inst, declared: Inst, subject: Inst): void {
  const { ir } = v;
  const storage = ir.op(subject) === Op.Variable ? storageOf(ir, subject) : StorageClass.Input;
  if (storage !== StorageClass.Input && storage !== StorageClass.Output) {
    v.fault(decoration, "decoration/storage", `Component is only for Input or Output, which ${v.name(subject)} is not`);
  }
  if (!v.isVulkan) return;
  const fault = (message: string, rule: string): void =>
    v.fault(decoration, "location/component", message, standalone(v, `Component-${rule}`));
  const type = withoutArrays(v, declared);
  const component = ir.decorations.valueOf(decoration) ?? 0;
  const isWide = componentWidth(ir, type) === 64;
  const lanes = laneCount(ir, type) ?? 1;
  const end = component + lanes * (isWide ? 2 : 1);
  if (!fits(v, type, is.NUMBERS) || ir.op(declared) === Op.TypeRuntimeArray)
    fault("Component is only for scalars, vectors and arrays of them", "10583");
  else if (component > 3) fault(`a location has components 0 to 3, so no component ${component}`, "04920");
  else if (isWide && lanes > 2) fault("a 64-bit vector of 3 or 4 cannot have a Component", "07703");
  else if (isWide && component % 2 !== 0) fault("a 64-bit value must start at component 0 or 2", "04923");
  else if (end > 4) fault(`components ${component} to ${end - 1} do not fit a location`, isWide ? "04922" : "04921");
}

/** NonWritable and NonReadable. */
export function checkAccessLimit(v: Validation, decoration: Inst, subject: Inst): void {
  const { ir } = v;
  if (ir.op(subject) === Op.RawAccessChainNV) return;
  const storage = storageOf(ir, subject);
  const type = withoutArray(ir, dataTypeOf(ir, subject));
  const kind: Decoration = ir.literal(decoration, OpDecorate.Decoration);
  if (ir.op(subject) === Op.BufferPointerEXT) {
    if (kind !== Decoration.NonWritable || storage !== StorageClass.Uniform) return;
    v.fault(decoration, "decoration/target", "NonWritable can decorate an OpBufferPointerEXT only in StorageBuffer");
    return;
  }
  const allowsLocals = kind === Decoration.NonWritable && ir.header.version >= Version.V1_4;
  switch (storage) {
    case StorageClass.Function:
    case StorageClass.Private:
      if (allowsLocals && isVariable(ir.op(subject))) return;
      break;
    case StorageClass.Uniform:
      if (isBlockType(ir, type) || !type) return;
      break;
    case StorageClass.StorageBuffer:
      if (ir.decorations.has(type, Decoration.Block) || !type) return;
      break;
    case StorageClass.TileAttachmentQCOM:
      return;
    case StorageClass.UniformConstant:
      if (ir.op(type) === Op.TypeTensorARM) return;
      if (ir.op(type) === Op.TypeImage && readImage(ir, type).usage === Usage.Storage) return;
  }
  const kinds = `a storage image, a uniform or storage buffer${allowsLocals ? ", or a Private or Function variable" : ""}`;
  v.fault(
    decoration,
    "decoration/target",
    `${decorationName(kind)} must decorate ${kinds}, which ${v.name(subject)} is not`,
  );
}

const ROUNDED_STORAGE = [
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.Uniform,
  StorageClass.PushConstant,
  StorageClass.Input,
  StorageClass.Output,
];

/** §2.16.2: in a shader, a rounding mode belongs to a conversion whose result is only stored as 16 bits. */
export function checkRoundingMode(v: Validation, decoration: Inst, subject: Inst): void {
  const { ir } = v;
  if (!ir.features.isStructured) {
    const op = ir.op(subject);
    if (op === Op.FConvert || (op >= Op.ConvertFToU && op <= Op.ConvertUToF)) return;
    if (isDivisionOrRoot(v, subject)) {
      requireCapability(v, decoration, "FPRoundingMode on a division or root", Capability.RoundedDivideSqrtINTEL);
    } else v.fault(decoration, "decoration/target", "FPRoundingMode must decorate a conversion to or from floats");
    return;
  }
  if (ir.op(subject) !== Op.FConvert) {
    v.fault(decoration, "decoration/target", "in a shader, FPRoundingMode can only decorate OpFConvert");
    return;
  }
  for (const user of ir.uses.users(subject)) {
    const op = ir.op(user);
    if (op === Op.FConvert || (op === Op.ExtInst && ir.syntax.importOf(ir.operand(user, OpExtInst.Set))?.isNonSemantic))
      continue;
    const pointer =
      op === Op.Store && ir.operand(user, OpStore.Object) === subject
        ? ir.typeOf(ir.operand(user, OpStore.Pointer))
        : undefined;
    const isHalf = pointer !== undefined && ir.types.width(ir.types.pointee(pointer)) === 16;
    if (isHalf && ROUNDED_STORAGE.includes(ir.literal(pointer, OpTypePointer.StorageClass))) continue;
    const message = `${v.name(subject)} has FPRoundingMode, so it can only be stored as 16-bit floats in`;
    v.fault(user, "decoration/rounding", `${message} ${storageList(ROUNDED_STORAGE)}`);
  }
}

/** SPV_INTEL_rounded_divide_sqrt. Like spirv-val, this is asked of kernels only. */
function isDivisionOrRoot({ ir }: Validation, inst: Inst): boolean {
  if (ir.op(inst) !== Op.ExtInst) return ir.op(inst) === Op.FDiv;
  const [set, number] = [ir.syntax.extSetOf(inst), ir.literal(inst, OpExtInst.Instruction)];
  return (set === ExtSet.OpenCl && number === OpenCl.sqrt) || (set === ExtSet.Glsl && number === Glsl.Sqrt);
}

export function checkUniform(v: Validation, decoration: Inst, subject: Inst): void {
  const { ir } = v;
  if (!ir.typeOf(subject) || ir.types.isVoid(ir.typeOf(subject))) {
    v.fault(decoration, "decoration/target", `only a value can be uniform, and ${v.name(subject)} is not one`);
  } else if (ir.literal(decoration, OpDecorate.Decoration) === Decoration.UniformId)
    checkExecutionScope(v, decoration, Parameter.First);
}
