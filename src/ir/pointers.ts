import { AddressingModel, Decoration, MemoryAccess, Op, StorageClass } from "../spirv/enums.js";
import { isAccessChain } from "../spirv/opcodes.js";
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

/** The type of a variable's contents, or of each element if it is an array of resources. */
export function blockTypeOf(ir: ReadonlyIr, variable: Inst): Inst {
  let type = ir.types.pointee(ir.typeOf(variable));
  while (ir.op(type) === Op.TypeArray || ir.op(type) === Op.TypeRuntimeArray)
    type = ir.operand(type, OpTypeArray.ElementType);
  return type;
}

/** Where a run of access chains starts. */
export function chainRoot(ir: ReadonlyIr, pointer: Inst): Inst {
  let root = pointer;
  while (isAccessChain(ir.op(root))) root = ir.operand(root, OpAccessChain.Base);
  return root;
}

/** The indices that lead from a variable to a pointer, through any number of access chains. */
export function indicesFromRoot(ir: ReadonlyIr, pointer: Inst): Inst[] {
  let indices: Inst[] = [];
  for (let chain = pointer; isAccessChain(ir.op(chain)); chain = ir.operand(chain, OpAccessChain.Base)) {
    indices =
      indices.length === 0
        ? ir.operands(chain, OpAccessChain.Indexes)
        : ir.operands(chain, OpAccessChain.Indexes).concat(indices);
  }
  return indices;
}

/** Whether a struct is an interface block, such as a uniform or storage buffer. */
export function isBlockType(ir: ReadonlyIr, type: Inst): boolean {
  return ir.decorations.has(type, Decoration.Block) || ir.decorations.has(type, Decoration.BufferBlock);
}
