import { heldDuringPass } from "../analysis/cache.js";
import { cfgOf } from "../analysis/cfg.js";
import { type DominatorTree, dominatorsOf, postDominatorsOf } from "../analysis/dominators.js";
import { type Block, type Fn, type Inst, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { blockTypeOf, chainRoot, indicesFromRoot, rootPointer, storageOf } from "../ir/pointers.js";
import { Decoration, Op, StorageClass } from "../spirv/enums.js";
import { isAccessChain } from "../spirv/opcodes.js";
import {
  Derived,
  MemoryOp,
  OpAccessChain,
  OpImageTexelPointer,
  OpLoad,
  OpSampledImage,
} from "../spirv/operand-names.js";

/** A shader record is no descriptor, but need not be there either. */
export function isDescriptorStorage(storage: StorageClass | undefined): boolean {
  const isBuffer = storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer;
  return isBuffer || storage === StorageClass.UniformConstant || storage === StorageClass.ShaderRecordBufferKHR;
}

/**
 * Whether a pointer or handle may come from an array of descriptors, or of push constants, by a variable index.
 * Vulkan wants that index uniform among the invocations that use it together (VUID-RuntimeSpirv-subgroupSize-10149),
 * which it can be in one block and not in the next.
 */
export function needsUniformIndex(ir: ReadonlyIr, resource: Inst): boolean {
  switch (ir.op(resource)) {
    case Op.Variable:
      return false;
    case Op.SampledImage:
      return (
        isIndexedHandle(ir, ir.operand(resource, OpSampledImage.Image)) ||
        isIndexedHandle(ir, ir.operand(resource, OpSampledImage.Sampler))
      );
    case Op.ImageTexelPointer:
      return isIndexedPointer(ir, ir.operand(resource, OpImageTexelPointer.Image));
    default:
      return ir.types.isPointer(ir.typeOf(resource)) ? isIndexedPointer(ir, resource) : isIndexedHandle(ir, resource);
  }
}

function isIndexedHandle(ir: ReadonlyIr, handle: Inst): boolean {
  let source = handle;
  while (ir.op(source) === Op.Image || ir.op(source) === Op.CopyObject) source = ir.operand(source, Derived.Source);
  const op = ir.op(source);
  if (op === Op.SampledImage) return source !== handle && needsUniformIndex(ir, source);
  return op !== Op.Load || isIndexedPointer(ir, ir.operand(source, OpLoad.Pointer));
}

function isIndexedPointer(ir: ReadonlyIr, pointer: Inst): boolean {
  const storage = storageOf(ir, pointer);
  if (storage === StorageClass.PushConstant) return hasVariableIndex(ir, pointer);
  if (!isDescriptorStorage(storage)) return false;
  const root = rootPointer(ir, pointer);
  if (ir.op(root) !== Op.Variable) return true;
  let type = ir.types.pointee(ir.typeOf(root));
  const block = blockTypeOf(ir, root);
  if (type === block) return false;
  if (chainRoot(ir, pointer) !== root) return true;
  for (const index of indicesFromRoot(ir, pointer)) {
    if (type === block) break;
    if (!ir.constants.isAny(index)) return true;
    type = ir.types.partType(type, 0);
  }
  return false;
}

function hasVariableIndex(ir: ReadonlyIr, pointer: Inst): boolean {
  let step = pointer;
  for (; isAccessChain(ir.op(step)); step = ir.operand(step, OpAccessChain.Base)) {
    for (let i: number = OpAccessChain.Indexes; i < ir.operandCount(step); i++) {
      if (!ir.constants.isAny(ir.operand(step, i))) return true;
    }
  }
  return ir.op(step) !== Op.Variable;
}

/** Whether an instruction picks from an array of descriptors by a variable index that is not marked NonUniform. */
function picksUniformly(ir: ReadonlyIr, chain: Inst): boolean {
  if (!isAccessChain(ir.op(chain)) || ir.operandCount(chain) <= OpAccessChain.Indexes) return false;
  const [base, index] = ir.operands(chain);
  if (ir.op(base) !== Op.Variable || !isDescriptorStorage(storageOf(ir, base))) return false;
  if (ir.types.pointee(ir.typeOf(base)) === blockTypeOf(ir, base) || ir.constants.isAny(index)) return false;
  return !ir.decorations.has(chain, Decoration.NonUniform) && !ir.decorations.has(index, Decoration.NonUniform);
}

const hasUniformPicks = heldDuringPass((ir) =>
  ir
    .children(Section.Globals)
    .some((global) => ir.op(global) === Op.Variable && ir.uses.users(global).some((user) => picksUniformly(ir, user))),
);

const MAX_FEEDING_STEPS = 64;

/** Whether such an index is computed from a value, with no phi or call between them. */
export function feedsUniformIndex(ir: ReadonlyIr, value: Inst): boolean {
  if (!ir.blockOf(value) || !hasUniformPicks(ir)) return false;
  const reached = new Set([value]);
  for (const inst of reached) {
    if (ir.op(inst) === Op.Phi || ir.op(inst) === Op.FunctionCall) continue;
    for (let use = ir.uses.first(inst); use && reached.size <= MAX_FEEDING_STEPS; use = ir.uses.next(use)) {
      const user = ir.uses.user(use);
      if (ir.uses.index(use) === OpAccessChain.Indexes && picksUniformly(ir, user)) return true;
      if (ir.typeOf(user)) reached.add(user);
    }
  }
  return false;
}

/**
 * Where in a function a descriptor is certain to be read. Elsewhere it may be unbound: the module does not say whether
 * the application set VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT.
 */
export class CertainReads {
  private readonly readers = new Map<Inst, Block[]>();
  private readonly regions = new Map<Inst, Subtrees[]>();
  private readonly trees: DominatorTree[];

  constructor(ir: ReadonlyIr, fn: Fn) {
    let mayStop = false;
    for (const block of cfgOf(ir, fn).order) {
      for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
        const op = ir.op(inst);
        // A later read is not certain if a callee can end the invocation first.
        mayStop ||= op === Op.FunctionCall;
        const pointer = op === Op.Load || op === Op.Store ? ir.operand(inst, MemoryOp.Pointer) : undefined;
        if (!pointer || !isDescriptorStorage(storageOf(ir, pointer))) continue;
        const variable = rootPointer(ir, pointer);
        const blocks = this.readers.get(variable);
        if (!blocks) this.readers.set(variable, [block]);
        else if (blocks[blocks.length - 1] !== block) blocks.push(block);
      }
    }
    this.trees = mayStop ? [dominatorsOf(ir, fn)] : [dominatorsOf(ir, fn), postDominatorsOf(ir, fn)];
  }

  /** Whether every invocation that comes to the end of a block has read the variable, or will. It must be no array. */
  has(variable: Inst, block: Block): boolean {
    let regions = this.regions.get(variable);
    regions ??= this.trees.map((tree) => new Subtrees(tree, this.readers.get(variable) ?? []));
    this.regions.set(variable, regions);
    return regions.some((region) => region.contains(block));
  }
}

/** All that some blocks dominate, as disjoint ranges of the tree's preorder. */
class Subtrees {
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];

  constructor(
    private readonly tree: DominatorTree,
    roots: readonly Block[],
  ) {
    for (const root of roots.toSorted((a, b) => tree.start(a) - tree.start(b))) {
      if (tree.start(root) < (this.ends.at(-1) ?? 0)) continue;
      this.starts.push(tree.start(root));
      this.ends.push(tree.end(root));
    }
  }

  contains(block: Block): boolean {
    const position = this.tree.start(block);
    let [low, high] = [0, this.starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] <= position) low = middle + 1;
      else high = middle;
    }
    return low > 0 && position < this.ends[low - 1];
  }
}

/** Whether what a pointer leads to may be indexed by any value. Vulkan wants a uniform index into push constants. */
export function mayIndexFreely(ir: ReadonlyIr, pointer: Inst): boolean {
  return storageOf(ir, pointer) !== StorageClass.PushConstant;
}
