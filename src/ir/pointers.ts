import { AddressingModel, Decoration, MemoryAccess, Op, StorageClass } from "../spirv/enums.js";
import { isAccessChain, isVariable } from "../spirv/opcodes.js";
import { OpAccessChain, OpTypeArray, OpUntypedAccessChainKHR } from "../spirv/operand-names.js";
import { type Inst, NONE } from "./handles.js";
import type { ReadonlyIr } from "./ir.js";

/** The pointer that another is derived from by one step of indexing or copying, or NONE. */
export function basePointer(ir: ReadonlyIr, pointer: Inst): Inst {
  switch (ir.op(pointer)) {
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
    case Op.PtrAccessChain:
    case Op.InBoundsPtrAccessChain:
    case Op.CopyObject:
      return ir.operand(pointer, OpAccessChain.Base);
    case Op.UntypedAccessChainKHR:
    case Op.UntypedInBoundsAccessChainKHR:
    case Op.UntypedPtrAccessChainKHR:
    case Op.UntypedInBoundsPtrAccessChainKHR:
      return ir.operand(pointer, OpUntypedAccessChainKHR.Base);
    default:
      return NONE;
  }
}

/** Where a pointer comes from: a variable, a parameter, or an instruction that cannot be seen through. */
export function rootPointer(ir: ReadonlyIr, pointer: Inst): Inst {
  let root = pointer;
  for (let base = basePointer(ir, root); base; base = basePointer(ir, root)) root = base;
  return root;
}

export function storageOf(ir: ReadonlyIr, pointer: Inst): StorageClass | undefined {
  return ir.types.storageClass(ir.typeOf(pointer));
}

/** Whether it is a pointer type that has no address, and so cannot freely be stored, selected or passed (§2.16.1). */
export function isLogicalPointerType(ir: ReadonlyIr, type: Inst): boolean {
  if (!ir.types.isPointer(type) || ir.types.storageClass(type) === StorageClass.PhysicalStorageBuffer) return false;
  const model = ir.features.addressingModel;
  return model === AddressingModel.Logical || model === AddressingModel.PhysicalStorageBuffer64;
}

/** The memory-access mask of an OpLoad or OpStore. */
export function memoryAccessOf(ir: ReadonlyIr, access: Inst): number {
  const index = ir.op(access) === Op.Load ? 1 : 2;
  return ir.operandCount(access) > index ? ir.literal(access, index) : MemoryAccess.None;
}

/**
 * Whether the memory behind a pointer may have a decoration such as Volatile or Coherent: on the variable, on a member
 * along the way, or on a member inside. A pointer of unknown origin may, if anything in the module does.
 */
export function mayPointToDecorated(ir: ReadonlyIr, pointer: Inst, kind: Decoration): boolean {
  if (!ir.decorations.mayExist(kind)) return false;
  const { decorations, types } = ir;
  const hasOnMembers = (type: Inst): boolean =>
    decorations.ofMembers(type).some((entry) => decorations.kindOf(entry.decoration) === kind);
  if (types.contains(types.pointee(ir.typeOf(pointer)), hasOnMembers)) return true;
  let step = pointer;
  for (; isAccessChain(ir.op(step)) || ir.op(step) === Op.CopyObject; step = ir.operand(step, OpAccessChain.Base)) {
    let type = types.pointee(ir.typeOf(ir.operand(step, OpAccessChain.Base)));
    for (let i = 1; i < ir.operandCount(step); i++) {
      const index = ir.constants.index(ir.operand(step, i)) ?? 0;
      if (ir.op(type) === Op.TypeStruct && decorations.findOnMember(type, index, kind)) return true;
      type = types.partType(type, index);
    }
    if (decorations.has(step, kind)) return true;
  }
  return decorations.has(step, kind) || (!isVariable(ir.op(step)) && storageOf(ir, step) !== StorageClass.Function);
}

/** Whether nothing can write the memory behind a pointer while the shader runs. */
export function pointsToReadOnly(ir: ReadonlyIr, pointer: Inst): boolean {
  switch (storageOf(ir, pointer)) {
    case StorageClass.UniformConstant:
    case StorageClass.Input:
    case StorageClass.PushConstant:
    case StorageClass.ShaderRecordBufferKHR:
      return true;
    case StorageClass.Uniform: {
      if (!ir.decorations.mayExist(Decoration.BufferBlock)) return true;
      const root = rootPointer(ir, pointer);
      return ir.op(root) === Op.Variable && !ir.decorations.has(blockTypeOf(ir, root), Decoration.BufferBlock);
    }
    default:
      return false;
  }
}

/** The type of a variable's contents, or of each element if it is an array of resources. */
export function blockTypeOf(ir: ReadonlyIr, variable: Inst): Inst {
  let type = ir.types.pointee(ir.typeOf(variable));
  while (ir.op(type) === Op.TypeArray || ir.op(type) === Op.TypeRuntimeArray)
    type = ir.operand(type, OpTypeArray.ElementType);
  return type;
}

/** Whether a pointer leads into a variable by constant indices in range, so that it is safe to use on any path. */
export function isFixedPlace(ir: ReadonlyIr, pointer: Inst): boolean {
  let step = pointer;
  for (; isAccessChain(ir.op(step)); step = ir.operand(step, OpAccessChain.Base)) {
    let type = ir.types.pointee(ir.typeOf(ir.operand(step, OpAccessChain.Base)));
    for (let i = 1; i < ir.operandCount(step); i++) {
      const index = ir.constants.index(ir.operand(step, i));
      if (index === undefined || index >= ir.types.partCount(type)) return false;
      type = ir.types.partType(type, index);
    }
  }
  // An element of an array of resources need not be bound.
  const isResourceArray =
    blockTypeOf(ir, step) !== ir.types.pointee(ir.typeOf(step)) && ir.decorations.has(step, Decoration.Binding);
  return ir.op(step) === Op.Variable && !isResourceArray;
}
