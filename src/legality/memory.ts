import { moduleAnalysis } from "../analysis/cache.js";
import { type Inst, NONE, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { blockTypeOf, chainRoot, indicesFromRoot, memoryAccessOf, rootPointer, storageOf } from "../ir/pointers.js";
import { BuiltIn, Decoration, ExecutionModel, ImageOperands, MemoryAccess, Op, StorageClass } from "../spirv/enums.js";
import { isAccessChain, isVariable } from "../spirv/opcodes.js";
import { MemoryOp, OpAccessChain, OpEntryPoint, OpImageRead, OpLoad } from "../spirv/operand-names.js";

/** How the memory behind two pointers is related. */
export enum Overlap {
  Disjoint,
  Same,
  Unknown,
}

/** Memory that only the pointers of the same region can reach: a variable of its own, or one of these. */
export type Region = Inst;
/** All buffers and images that are not `Restrict`, as two descriptors or addresses can name the same memory. */
export const BUFFERS = -1 as Region;
/** The pointer could point into any region. */
export const ANYWHERE = NONE as Region;

/** What a buffer variable, or every member of its block, is decorated with. */
interface Promises {
  readonly stamp: number;
  readonly isRestrict: boolean;
  readonly isNonWritable: boolean;
}

/** Which accesses can touch the same memory. */
export class Memory {
  readonly #ir: ReadonlyIr;
  readonly #promises = new Map<Inst, Promises>();

  constructor(ir: ReadonlyIr) {
    this.#ir = ir;
  }

  regionOf(pointer: Inst): Region {
    const ir = this.#ir;
    switch (storageOf(ir, pointer)) {
      case StorageClass.Uniform:
      case StorageClass.StorageBuffer: {
        if (!ir.decorations.mayExist(Decoration.Restrict)) return BUFFERS;
        const root = rootPointer(ir, pointer);
        if (ir.op(root) !== Op.Variable) return ANYWHERE;
        return this.#promisesOf(root).isRestrict ? root : BUFFERS;
      }
      case StorageClass.PhysicalStorageBuffer:
      case StorageClass.CrossWorkgroup:
        return BUFFERS;
      case StorageClass.Function:
      case StorageClass.Private:
      case StorageClass.Output:
      case StorageClass.Workgroup: {
        // §2.18.2: variables do not overlap, unless they say so.
        const root = rootPointer(ir, pointer);
        return ir.op(root) === Op.Variable && !ir.decorations.has(root, Decoration.Aliased) ? root : ANYWHERE;
      }
      default:
        return ANYWHERE;
    }
  }

  /** `Same` holds where the two pointers' indices have the same values; `Disjoint` holds for any. */
  compare(a: Inst, b: Inst): Overlap {
    if (a === b) return Overlap.Same;
    const [regionA, regionB] = [this.regionOf(a), this.regionOf(b)];
    if (regionA !== ANYWHERE && regionB !== ANYWHERE && regionA !== regionB) return Overlap.Disjoint;
    const paths = this.commonPaths(a, b);
    if (!paths) return Overlap.Unknown;
    const { constants } = this.#ir;
    const [first, second] = paths;
    let isSame = first.length === second.length;
    for (let i = 0; i < first.length && i < second.length; i++) {
      if (first[i] === second[i]) continue;
      const [x, y] = [constants.index(first[i]), constants.index(second[i])];
      if (x === undefined || y === undefined) isSame = false;
      else if (x !== y) return Overlap.Disjoint;
    }
    return isSame ? Overlap.Same : Overlap.Unknown;
  }

  /** The indices that lead to two pointers from one object, in which different indices mean different memory. */
  commonPaths(a: Inst, b: Inst): [Inst[], Inst[]] | undefined {
    const ir = this.#ir;
    const root = chainRoot(ir, a);
    if (root !== chainRoot(ir, b) || ir.op(root) !== Op.Variable) return undefined;
    const paths: [Inst[], Inst[]] = [indicesFromRoot(ir, a), indicesFromRoot(ir, b)];
    const storage = storageOf(ir, root);
    if (storage !== StorageClass.Uniform && storage !== StorageClass.StorageBuffer) return paths;
    // Two elements of an array of descriptors can be bound to overlapping ranges.
    const isArray = blockTypeOf(ir, root) !== ir.types.pointee(ir.typeOf(root));
    return !isArray || (paths[0][0] === paths[1][0] && ir.constants.isAny(paths[0][0] ?? NONE)) ? paths : undefined;
  }

  /** Whether a pointer leads into a buffer that the shader does not write and that no other name reaches. */
  isExclusiveInput(pointer: Inst): boolean {
    const root = rootPointer(this.#ir, pointer);
    if (this.#ir.op(root) !== Op.Variable) return false;
    const { isRestrict, isNonWritable } = this.#promisesOf(root);
    return isRestrict && isNonWritable;
  }

  #promisesOf(variable: Inst): Promises {
    const ir = this.#ir;
    const { decorations, history } = ir;
    const block = blockTypeOf(ir, variable);
    const stamp = Math.max(history.stamp(variable), history.stamp(block));
    let promises = this.#promises.get(variable);
    if (promises?.stamp === stamp) return promises;
    const members = decorations.ofMembers(block);
    const holds = (kind: Decoration): boolean => {
      const marked = members.filter(({ decoration }) => decorations.kindOf(decoration) === kind);
      const isOnAll = marked.length > 0 && new Set(marked.map(({ member }) => member)).size === ir.operandCount(block);
      return isOnAll || decorations.has(variable, kind);
    };
    const isRestrict = holds(Decoration.Restrict) && !decorations.has(variable, Decoration.Aliased);
    promises = { stamp, isRestrict, isNonWritable: holds(Decoration.NonWritable) };
    this.#promises.set(variable, promises);
    return promises;
  }
}

export const memoryOf = moduleAnalysis(
  "memory",
  (ir) => new Memory(ir),
  (ir) => ir.history.globalEditStamp,
);

/** Whether anything can write the memory behind a pointer while the shader runs. */
export function canChange(ir: ReadonlyIr, pointer: Inst): boolean {
  const { decorations } = ir;
  switch (storageOf(ir, pointer)) {
    case StorageClass.UniformConstant:
    case StorageClass.Input:
    case StorageClass.PushConstant:
    case StorageClass.ShaderRecordBufferKHR:
      return false;
    case StorageClass.Uniform: {
      if (!decorations.mayExist(Decoration.BufferBlock)) return false;
      const root = rootPointer(ir, pointer);
      if (ir.op(root) === Op.Variable && !decorations.has(blockTypeOf(ir, root), Decoration.BufferBlock)) return false;
      break;
    }
    case StorageClass.StorageBuffer:
      break;
    default:
      return true;
  }
  return !decorations.mayExist(Decoration.Restrict) || !memoryOf(ir).isExclusiveInput(pointer);
}

/** Whether no other invocation can reach the memory behind a pointer. */
export function isPrivateMemory(ir: ReadonlyIr, pointer: Inst): boolean {
  const storage = storageOf(ir, pointer);
  return storage === StorageClass.Function || storage === StorageClass.Private;
}

/** Whether a load or store is volatile or coherent, takes part in the memory model, or touches unfamiliar storage. */
export function isOrderedAccess(ir: ReadonlyIr, access: Inst): boolean {
  if (memoryAccessOf(ir, access) & ~(MemoryAccess.Aligned | MemoryAccess.Nontemporal)) return true;
  const pointer = ir.operand(access, MemoryOp.Pointer);
  if (mayPointToDecorated(ir, pointer, Decoration.Volatile)) return true;
  const storage = storageOf(ir, pointer) ?? StorageClass.Generic;
  if (storage === StorageClass.Function || storage === StorageClass.Private) return false;
  if (storage === StorageClass.Input && isVolatileBuiltIn(ir, rootPointer(ir, pointer))) return true;
  const isFamiliar = storage <= StorageClass.StorageBuffer || storage === StorageClass.PhysicalStorageBuffer;
  return (!isFamiliar && !isStagePayload(storage)) || mayPointToDecorated(ir, pointer, Decoration.Coherent);
}

function isStagePayload(storage: StorageClass): boolean {
  const isRayData = storage >= StorageClass.CallableDataKHR && storage <= StorageClass.ShaderRecordBufferKHR;
  return isRayData || storage === StorageClass.TaskPayloadWorkgroupEXT;
}

/** A few built-in inputs change while an invocation runs, whether or not the module says Volatile. */
function isVolatileBuiltIn(ir: ReadonlyIr, variable: Inst): boolean {
  const builtIn = ir.decorations.value(variable, Decoration.BuiltIn);
  if (builtIn === undefined) return false;
  if (builtIn === BuiltIn.HelperInvocation || builtIn === BuiltIn.RayTmaxKHR) return true;
  const isOfSubgroup =
    (builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask) ||
    (builtIn >= BuiltIn.SubgroupSize && builtIn <= BuiltIn.SubgroupLocalInvocationId) ||
    (builtIn >= BuiltIn.WarpsPerSMNV && builtIn <= BuiltIn.SMIDNV);
  const tracesRays = (entry: Inst): boolean => {
    const model = ir.literal(entry, OpEntryPoint.ExecutionModel);
    return model >= ExecutionModel.RayGenerationKHR && model <= ExecutionModel.CallableKHR;
  };
  return isOfSubgroup && ir.children(Section.EntryPoints).some(tracesRays);
}

const ORDERED_TEXELS = ImageOperands.MakeTexelVisible | ImageOperands.NonPrivateTexel | ImageOperands.VolatileTexel;

/** `isOrderedAccess`, for OpImageRead and OpImageSparseRead. */
export function isOrderedImageRead(ir: ReadonlyIr, read: Inst): boolean {
  const hasOperands = ir.operandCount(read) > OpImageRead.ImageOperands;
  if (hasOperands && ir.literal(read, OpImageRead.ImageOperands) & ORDERED_TEXELS) return true;
  const image = ir.operand(read, OpImageRead.Image);
  return [Decoration.Volatile, Decoration.Coherent].some((kind) =>
    ir.op(image) === Op.Load
      ? mayPointToDecorated(ir, ir.operand(image, OpLoad.Pointer), kind)
      : ir.decorations.mayExist(kind),
  );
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
