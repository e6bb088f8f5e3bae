import { distinctParts, TypeTable } from "../../analysis/type-table.js";
import { type Inst, Section } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { forEachInModule } from "../../ir/traversal.js";
import { Capability, Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { isConstantOp, isVariable } from "../../spirv/opcodes.js";
import { OpCopyMemory, OpTypePointer, OpVariable } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { dataTypeOf, storageName } from "../environment/run.js";
import { requireCapability } from "../features/availability.js";
import { isNonSemantic } from "../structure/operand-roles.js";
import { Shape, shapeOf } from "./shapes.js";
import { withoutArrays } from "./type-facts.js";
import { typeText } from "./type-text.js";

const CODE = "narrow/storage-only";
const WIDTH_CONVERSIONS = [Op.FConvert, Op.UConvert, Op.SConvert];
const CONSUMERS = [...WIDTH_CONVERSIONS, Op.Store, Op.CopyObject];

/** The capability that admits 8-bit data into a storage class, and the one for 16-bit data. */
export function storageCapabilities(storage: StorageClass): readonly [Capability | undefined, Capability] | undefined {
  switch (storage) {
    case StorageClass.StorageBuffer:
    case StorageClass.PhysicalStorageBuffer:
      return [Capability.StorageBuffer8BitAccess, Capability.StorageBuffer16BitAccess];
    case StorageClass.Uniform:
      return [Capability.UniformAndStorageBuffer8BitAccess, Capability.UniformAndStorageBuffer16BitAccess];
    case StorageClass.PushConstant:
      return [Capability.StoragePushConstant8, Capability.StoragePushConstant16];
    case StorageClass.Workgroup:
      return [
        Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
        Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
      ];
    case StorageClass.Input:
    case StorageClass.Output:
      return [undefined, Capability.StorageInputOutput16];
    default:
      return undefined;
  }
}

/**
 * SPV_KHR_8bit_storage and SPV_KHR_16bit_storage. Without Int8, Int16 or Float16, a shader can only load such a type,
 * store it and convert it to another width.
 */
export const storageOnlyRules: RuleFamily = {
  module(v) {
    const { ir } = v;
    if (!ir.features.has(Capability.Shader) || !declaresStorageOnlyType(ir)) return;
    // The widths, 8 and 16, serve as bits.
    const widths = new TypeTable<number>(ir, 0, (type, table) => {
      let held = storageOnlyWidth(ir, type);
      for (let i = distinctParts(ir, type) - 1; i >= 0; i--) held |= table.get(ir.operand(type, i));
      return held;
    });
    forEachInModule(ir, (inst) => {
      if (isVariable(ir.op(inst))) checkVariable(v, inst, widths);
      else if (ir.typeOf(inst) && ir.op(inst) !== Op.Function && widths.get(ir.typeOf(inst))) checkValue(v, inst);
      else if (ir.op(inst) === Op.CopyMemory || ir.op(inst) === Op.CopyMemorySized) checkCopy(v, inst, widths);
    });
  },
};

function declaresStorageOnlyType(ir: ReadonlyIr): boolean {
  for (let type = ir.first(Section.Globals); type; type = ir.next(type)) {
    if (ir.types.isScalar(type) && storageOnlyWidth(ir, type)) return true;
  }
  return false;
}

function storageOnlyWidth(ir: ReadonlyIr, type: Inst): number {
  const { types, features } = ir;
  const width = types.isScalar(type) ? types.width(type) : 0;
  if (types.isFloat(type))
    return width === 16 && ir.operandCount(type) === 1 && !features.has(Capability.Float16) ? 16 : 0;
  return (width === 8 && !features.has(Capability.Int8)) || (width === 16 && !features.has(Capability.Int16))
    ? width
    : 0;
}

function checkVariable(v: Validation, variable: Inst, widths: TypeTable<number>): void {
  const { ir } = v;
  let storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
  let type = dataTypeOf(ir, variable);
  for (; ir.types.pointee(type); type = ir.types.pointee(type)) storage = ir.literal(type, OpTypePointer.StorageClass);
  const held = widths.get(type);
  for (const width of [8, 16].filter((each) => held & each)) {
    const isBuffer =
      storage === StorageClass.Uniform && ir.decorations.has(withoutArrays(v, type), Decoration.BufferBlock);
    const capability = storageCapabilities(isBuffer ? StorageClass.StorageBuffer : storage)?.[width === 8 ? 0 : 1];
    const what = `${width}-bit data in ${storageName(storage)} storage`;
    if (capability !== undefined) requireCapability(v, variable, what, capability);
    else v.fault(variable, CODE, `${what} needs the capability ${width === 8 ? "Int8" : "Int16 or Float16"}`);
  }
}

function checkCopy(v: Validation, copy: Inst, widths: TypeTable<number>): void {
  const { ir } = v;
  let type = ir.typeOf(ir.operand(copy, OpCopyMemory.Target));
  while (ir.types.pointee(type)) type = ir.types.pointee(type);
  if (widths.get(type)) rejectUse(v, copy, type, "copy");
}

function rejectUse(v: Validation, at: Inst, type: Inst, verb: string): void {
  const rule = `without Int8, Int16 or Float16, ${typeText(v, type)} is only for loads, stores and width conversions`;
  v.fault(at, CODE, `${rule}, so ${opName(v.ir.op(at))} cannot ${verb} it`);
}

function checkValue(v: Validation, inst: Inst): void {
  const { ir } = v;
  const op = ir.op(inst);
  const reject = (at: Inst, verb: string): void => rejectUse(v, at, ir.typeOf(inst), verb);
  const isComposing = op >= Op.VectorExtractDynamic && op <= Op.Transpose && op !== Op.CopyObject;
  const isConverting = op >= Op.ConvertFToU && op <= Op.Bitcast && !WIDTH_CONVERSIONS.includes(op);
  if (isConstantOp(op) || op === Op.Undef || isComposing || isConverting) reject(inst, "make");
  else if (op === Op.Load && !(shapeOf(ir, ir.typeOf(inst)) & (Shape.ScalarOrVector | Shape.Matrix)))
    reject(inst, "load all of");
  else {
    const misuse = ir.uses.users(inst).find((user) => !CONSUMERS.includes(ir.op(user)) && !isNonSemantic(ir, user));
    if (misuse) reject(misuse, "take");
  }
}
