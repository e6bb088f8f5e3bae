import { distinctParts, TypeTable } from "../../analysis/type-table.js";
import { type Inst, NONE, Section } from "../../ir/handles.js";
import { Capability, Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { OpTypePointer, OpVariable } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { dataTypeOf, globalVariables, perRun, standalone, storageName } from "../environment/run.js";
import { type Entry, entriesOf, entriesUsing, entryName } from "../stages/stages.js";
import { Holds, holds, isBlockType, membersOf, withoutArray } from "../types/type-facts.js";
import { decorationName } from "./names.js";

/** The decorations that buffers and other resources need, and where explicit layout is out of place. */
export const resourceRules: RuleFamily = {
  module(v) {
    const { ir } = v;
    if (ir.features.has(Capability.WorkgroupMemoryExplicitLayoutKHR)) {
      for (const entry of entriesOf(v)) checkWorkgroupBlocks(v, entry);
    }
    if (!v.isVulkan) return;
    for (const variable of globalVariables(v)) {
      checkBlock(v, variable);
      checkBinding(v, variable);
      const isShared =
        ir.literal(variable, OpVariable.StorageClass) === StorageClass.Workgroup && ir.op(variable) === Op.Variable;
      if (isShared && !ir.decorations.has(dataTypeOf(ir, variable), Decoration.Block))
        checkHasNoLayout(v, ir.typeOf(variable));
    }
    checkPushConstantUses(v);
    for (let type = ir.first(Section.Globals); type; type = ir.next(type)) {
      if (
        ir.op(type) === Op.TypePointer &&
        ir.uses.isResultType(type) &&
        !allowsLayout(v, ir.literal(type, OpTypePointer.StorageClass))
      )
        checkHasNoLayout(v, type);
    }
  },
};

function checkBlock(v: Validation, variable: Inst): void {
  const { ir } = v;
  const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
  const struct = withoutArray(ir, dataTypeOf(ir, variable));
  // spirv-val is content with a block among the members.
  if (ir.op(struct) !== Op.TypeStruct || (!isBlockType(ir, struct) && holds(v, struct, Holds.Block))) return;
  if (storage === StorageClass.Uniform && !isBlockType(ir, struct)) {
    const message = `${v.name(struct)}, the type of a Uniform variable, must be decorated Block or BufferBlock`;
    v.fault(variable, "resource/block", message, standalone(v, "Uniform-06676"));
  } else if (storage === StorageClass.StorageBuffer || storage === StorageClass.PushConstant) {
    if (ir.decorations.has(struct, Decoration.Block)) return;
    const message = `${v.name(struct)}, the type of a ${storageName(storage)} variable, must be decorated Block`;
    v.fault(variable, "resource/block", message, standalone(v, "PushConstant-06675"));
  }
}

function checkBinding(v: Validation, variable: Inst): void {
  const { ir } = v;
  const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
  const isBuffer = storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer;
  if (!isBuffer && storage !== StorageClass.UniformConstant) return;
  // Legalization removes the resources that nothing uses.
  if (v.options.beforeHlslLegalization && entriesUsing(v, variable).size === 0) return;
  // A descriptor heap has no binding.
  if (ir.op(variable) === Op.UntypedVariableKHR && ir.decorations.has(variable, Decoration.BuiltIn)) return;
  for (const kind of [Decoration.DescriptorSet, Decoration.Binding]) {
    if (ir.decorations.has(variable, kind)) continue;
    const message = `the resource ${v.name(variable)} needs a ${decorationName(kind)} decoration`;
    v.fault(variable, "resource/binding", message, standalone(v, "UniformConstant-06677"));
  }
}

function checkPushConstantUses(v: Validation): void {
  const blocks = globalVariables(v).filter(
    (variable) => v.ir.literal(variable, OpVariable.StorageClass) === StorageClass.PushConstant,
  );
  if (blocks.length < 2 || v.ir.features.has(Capability.PushConstantBanksNV)) return;
  const served = new Set<Entry>();
  for (const variable of blocks) {
    for (const entry of entriesUsing(v, variable)) {
      if (served.has(entry)) {
        const message = `${entryName(v, entry)} uses more than one PushConstant variable`;
        v.fault(variable, "resource/push-constants", message, standalone(v, "OpEntryPoint-06674"));
      }
      served.add(entry);
    }
  }
}

/** SPV_KHR_workgroup_memory_explicit_layout. With SPV_KHR_untyped_pointers, only the blocks that say so alias. */
function checkWorkgroupBlocks(v: Validation, entry: Entry): void {
  const { ir } = v;
  const shared = entry.interface.filter((each) => ir.types.storageClass(ir.typeOf(each)) === StorageClass.Workgroup);
  const blocks = shared.filter((variable) => ir.decorations.has(dataTypeOf(ir, variable), Decoration.Block));
  const isUntyped = ir.features.has(Capability.UntypedPointersKHR);
  const mustAlias = blocks.length > 1 && !isUntyped;
  if (blocks.length > 0 && blocks.length < shared.length) {
    const message = `either all or none of the Workgroup variables of ${entryName(v, entry)} must be blocks`;
    v.fault(entry.inst, "resource/workgroup-blocks", message, { isWarning: isUntyped });
  } else if (mustAlias && !blocks.every((variable) => ir.decorations.has(variable, Decoration.Aliased))) {
    const message = `the Workgroup blocks of ${entryName(v, entry)} share their memory, so each must be Aliased`;
    v.fault(entry.inst, "resource/workgroup-blocks", message);
  }
}

const MEMBER_LAYOUT = [Decoration.Offset, Decoration.MatrixStride, Decoration.RowMajor, Decoration.ColMajor];

function hasLayoutDecoration(v: Validation, type: Inst): boolean {
  const { ir } = v;
  if (!ir.uses.firstWeak(type)) return false;
  if (ir.decorations.has(type, Decoration.Offset)) return true;
  if (ir.op(type) !== Op.TypeStruct)
    return !ir.types.isPointer(type) && ir.decorations.has(type, Decoration.ArrayStride);
  const members = membersOf(v, type);
  return isBlockType(ir, type) || MEMBER_LAYOUT.some((kind) => members.any(kind));
}

/** A part of each type that has a layout decoration, or NONE. */
const laidOutParts = perRun(
  (v) =>
    new TypeTable<Inst>(v.ir, NONE, (type, table) => {
      let found = hasLayoutDecoration(v, type) ? type : NONE;
      for (let i = distinctParts(v.ir, type) - 1; i >= 0 && !found; i--) found = table.get(v.ir.operand(type, i));
      return found;
    }),
);

function allowsLayout({ ir }: Validation, storage: StorageClass): boolean {
  switch (storage) {
    case StorageClass.Function:
    case StorageClass.Private:
      return ir.header.version <= Version.V1_4;
    case StorageClass.UniformConstant:
      return ir.features.has(Capability.DescriptorHeapEXT);
    default:
      return true;
  }
}

function checkHasNoLayout(v: Validation, pointer: Inst): void {
  const { ir } = v;
  const storage: StorageClass = ir.literal(pointer, OpTypePointer.StorageClass);
  const part = laidOutParts(v).get(ir.operand(pointer, OpTypePointer.Type));
  if (!part) return;
  const message = `${storageName(storage)} memory has no explicit layout, but ${v.name(part)} is decorated with one`;
  v.fault(pointer, "layout/not-allowed", message, standalone(v, "None-10684"));
}
