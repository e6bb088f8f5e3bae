import { cfgOf } from "../analysis/cfg.js";
import { type Constructs, constructsOf } from "../analysis/constructs.js";
import { dominatorsOf, postDominatorsOf } from "../analysis/dominators.js";
import { type Loop, loopsOf } from "../analysis/loops.js";
import { type EntryPoint, entryPoints } from "../ir/entry-points.js";
import { type Block, type Fn, type Inst, NONE, type Use } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { blockTypeOf, rootPointer, storageOf } from "../ir/pointers.js";
import { ExecutionModel, Op } from "../spirv/enums.js";
import { isAccessChain } from "../spirv/opcodes.js";
import { MemoryOp, OpAccessChain, OpBranch, OpLoad, OpLoopMerge, OpStore } from "../spirv/operand-names.js";
import { CertainReads, isDescriptorStorage } from "./descriptors.js";
import { Effect, effectsOf } from "./effects.js";
import { isInScope, isLoopTest, isScoped } from "./forms.js";
import { ANYWHERE, isPrivateMemory, memoryOf, type Region } from "./memory.js";

/**
 * Whether an instruction may run somewhere other than where it stands. It works from the function's blocks as they are
 * when it first needs them, so a pass keeps one while it edits. Only `mayMove` checks that operands are available.
 */
export class Motion {
  private constructs: Constructs | undefined = undefined;
  private takesDerivatives: boolean | undefined = undefined;
  private certainReads: CertainReads | undefined = undefined;
  private loopWrites: Map<Loop, Set<Region>> | undefined = undefined;
  /** For each block asked about, the instructions that nothing with a side effect precedes. */
  private readonly leading = new Map<Block, Set<Inst>>();

  constructor(
    private readonly ir: ReadonlyIr,
    private readonly fn: Fn,
  ) {}

  /** Whether an instruction may move to the end of a dominator, or to the start of a block that its own dominates. */
  mayMove(inst: Inst, target: Block): boolean {
    const { ir } = this;
    const dominators = dominatorsOf(ir, this.fn);
    const home = ir.blockOf(inst);
    if (!home || home === target) return false;
    if (dominators.dominates(target, home)) {
      const isAvailable = (def: Inst, index: number): boolean =>
        !ir.isIdOperand(inst, index) || dominators.isAvailableIn(def, target);
      return ir.operands(inst).every(isAvailable) && this.mayHoist(inst, target);
    }
    for (let use = ir.uses.first(inst); use; use = ir.uses.next(use)) {
      if (!dominators.dominates(target, placeOfUse(ir, use))) return false;
    }
    return dominators.dominates(home, target) && this.maySink(inst, target);
  }

  /** Whether an instruction may run at the end of a dominator, also for invocations that would not have come to it. */
  mayHoist(inst: Inst, target: Block): boolean {
    const effects = effectsOf(this.ir, inst);
    return !(effects & ~Effect.MayTrap) && this.isSafeIn(inst, effects, target) && this.fitsIn(inst, target);
  }

  /** Whether one instruction at the end of `target`, their common dominator, may stand for two equal ones. */
  mayHoistBoth(a: Inst, b: Inst, target: Block): boolean {
    const { ir } = this;
    if (!this.fitsIn(a, target) || !this.fitsIn(b, target)) return false;
    const effects = effectsOf(ir, a);
    if (effects & ~(Effect.Reads | Effect.MayTrap)) return false;
    const cfg = cfgOf(ir, this.fn);
    const opensArm = (inst: Inst): boolean => {
      const arm = ir.blockOf(inst);
      return arm !== target && cfg.predecessors(arm).every((from) => from === target) && this.isLeading(inst);
    };
    const isOnEveryPath =
      ir.blockOf(a) !== ir.blockOf(b) && cfg.successors(target).length === 2 && [a, b].every(opensArm);
    return isOnEveryPath || (!(effects & Effect.Reads) && this.isSafeIn(a, effects, target));
  }

  /** Whether an instruction whose operands do not change in a loop may run once, before it. */
  mayLeaveLoop(inst: Inst, loop: Loop): boolean {
    const { ir } = this;
    const effects = effectsOf(ir, inst);
    if (effects & ~(Effect.Reads | Effect.MayTrap)) return false;
    if (effects & Effect.Reads && !this.isUnchangedIn(inst, loop)) return false;
    if (this.isSafeIn(inst, effects, loop.header)) return true;
    return (ir.op(inst) === Op.Load || isAccessChain(ir.op(inst))) && this.runsOnEntry(inst, loop);
  }

  /** Whether an instruction may run later, in a block that its own dominates, and only for those who get there. */
  maySink(inst: Inst, target: Block): boolean {
    const { ir } = this;
    if (effectsOf(ir, inst) & ~Effect.MayTrap || ir.types.isHandle(ir.typeOf(inst)) || isLoopTest(ir, target))
      return false;
    return this.hasOperandsIn(inst, target);
  }

  /**
   * Whether one instruction in `join` may stand for one that each path to it ends with, or hands to one of its phis.
   * The operands at `joined` are to come through phis.
   */
  maySinkAll(insts: readonly Inst[], join: Block, joined: readonly number[]): boolean {
    const { ir } = this;
    const mayJoin = (inst: Inst): boolean => {
      const allowed = ir.op(inst) === Op.Store ? Effect.Writes | Effect.MayTrap : Effect.MayTrap;
      return ir.blockOf(inst) !== NONE && !(effectsOf(ir, inst) & ~allowed) && this.mayRunRejoined(inst, join);
    };
    const isThere = (def: Inst, index: number): boolean =>
      !ir.isIdOperand(insts[0], index) || joined.includes(index) || this.mayUseIn(def, join);
    if (!insts.every(mayJoin) || !ir.operands(insts[0]).every(isThere)) return false;
    return ir.op(insts[0]) === Op.Store || !this.mayShowSkippers(join);
  }

  /** Whether a value from a dominator may take the place of an equal instruction in `block`. */
  mayReuse(value: Inst, block: Block): boolean {
    const { ir } = this;
    const home = ir.blockOf(value);
    if (home === block) return true;
    const effects = effectsOf(ir, value);
    if (effects & (Effect.Convergent | Effect.BlockLocal | Effect.Structural)) return false;
    if (effects & Effect.UniformIndex && ir.types.isPointer(ir.typeOf(value))) return false;
    return this.mayUseIn(value, block);
  }

  /** Whether a block that a value's own dominates may come to use it. */
  mayUseIn(value: Inst, block: Block): boolean {
    const { ir } = this;
    const home = ir.blockOf(value);
    if (!home || home === block) return true;
    if (ir.types.isHandle(ir.typeOf(value))) return false;
    if (!isScoped(ir, value) || home === ir.entryBlock(this.fn) || !ir.features.isStructured) return true;
    this.constructs ??= constructsOf(ir, this.fn);
    return isInScope(this.constructs, home, block);
  }

  /** Whether what a load read, or part of it, may be read in a later block instead, if the memory is the same there. */
  mayReadAgain(load: Inst, block: Block): boolean {
    const { ir } = this;
    const effects = effectsOf(ir, load);
    if (effects & ~(Effect.Reads | Effect.MayTrap | Effect.UniformIndex)) return false;
    if (ir.blockOf(load) === block) return true;
    return !(effects & Effect.UniformIndex) && this.mayUseIn(ir.operand(load, OpLoad.Pointer), block);
  }

  /** Whether any fixed part of a variable that is no array of descriptors may be read in a block. */
  mayReadIn(variable: Inst, block: Block): boolean {
    const { ir } = this;
    if (!isDescriptorStorage(storageOf(ir, variable))) return true;
    this.certainReads ??= new CertainReads(ir, this.fn);
    return this.certainReads.has(variable, block);
  }

  /** Whether the only store of a variable, of a constant, may become its initializer. */
  mayStoreOnEntry(store: Inst): boolean {
    return !this.mayShowSkippers(this.ir.blockOf(store));
  }

  /**
   * Whether a block may become the merge block or continue target that it alone leads to. Its code then runs after
   * invocations reconverge instead of before.
   */
  mayTakeRole(block: Block, next: Block): boolean {
    const { ir } = this;
    for (let inst = ir.first(block); inst !== ir.terminator(block); inst = ir.next(inst)) {
      if (ir.op(inst) !== Op.Phi && !(this.mayRunRejoined(inst, next) && this.hasOperandsIn(inst, next, block)))
        return false;
    }
    return true;
  }

  /** Invocations leave a loop in turns, and take those turns at shared memory too, as in a waterfall loop. */
  private mayRunRejoined(inst: Inst, join: Block): boolean {
    const { ir } = this;
    const effects = effectsOf(ir, inst);
    if (effects & (Effect.Convergent | Effect.UniformIndex)) return false;
    if (!(effects & (Effect.Reads | Effect.Writes)) || !isLoopMerge(ir, join)) return true;
    const isAccess = ir.op(inst) === Op.Load || ir.op(inst) === Op.Store;
    return isAccess && isPrivateMemory(ir, ir.operand(inst, MemoryOp.Pointer));
  }

  /**
   * Whether a derivative may read what a block leaves in the invocations that skip it. That is undefined, but shipped
   * shaders sample under conditions, and their pictures change with what variables and phis hold there.
   */
  private mayShowSkippers(block: Block): boolean {
    const { ir, fn } = this;
    if (block === ir.entryBlock(fn)) return false;
    this.takesDerivatives ??= ir
      .blocks(fn)
      .some((each) => ir.children(each).some((inst) => mayTakeDerivative(ir, inst)));
    return this.takesDerivatives && !postDominatorsOf(ir, fn).dominates(block, ir.entryBlock(fn));
  }

  private hasOperandsIn(inst: Inst, block: Block, movingWith: Block = NONE): boolean {
    const { ir } = this;
    for (let i = 0; i < ir.operandCount(inst); i++) {
      const def = ir.isIdOperand(inst, i) ? ir.operand(inst, i) : NONE;
      if (ir.blockOf(def) !== movingWith && !this.mayUseIn(def, block)) return false;
    }
    return true;
  }

  /** Whether consumers take an instruction at the end of a dominator. */
  private fitsIn(inst: Inst, target: Block): boolean {
    const { ir } = this;
    if (isLoopTest(ir, target)) return false;
    if (!isScoped(ir, inst) || !ir.features.isStructured) return true;
    this.constructs ??= constructsOf(ir, this.fn);
    return isInScope(this.constructs, target, ir.blockOf(inst));
  }

  private isSafeIn(inst: Inst, effects: Effect, block: Block): boolean {
    if (!(effects & Effect.MayTrap)) return true;
    const { ir } = this;
    if (ir.op(inst) !== Op.Load) return isFixedPlace(ir, inst);
    const pointer = ir.operand(inst, OpLoad.Pointer);
    return isFixedPlace(ir, pointer) && this.mayReadIn(rootPointer(ir, pointer), block);
  }

  private isLeading(inst: Inst): boolean {
    const { ir } = this;
    const block = ir.blockOf(inst);
    let leading = this.leading.get(block);
    if (!leading) {
      leading = new Set();
      for (
        let each = ir.first(block);
        each && !(effectsOf(ir, each) & (Effect.Writes | Effect.Observable));
        each = ir.next(each)
      ) {
        leading.add(each);
      }
      this.leading.set(block, leading);
    }
    return leading.has(inst);
  }

  /** Whether an instruction runs whenever a loop is entered, with no side effect before it. */
  private runsOnEntry(inst: Inst, { header }: Loop): boolean {
    const { ir } = this;
    const block = ir.blockOf(inst);
    if (block === header) return this.isLeading(inst);
    const branch = ir.terminator(header);
    const follows = ir.op(branch) === Op.Branch && ir.operand(branch, OpBranch.TargetLabel) === block;
    return follows && this.isLeading(branch) && this.isLeading(inst);
  }

  /** Whether it is a load of the invocation's own memory, which nothing in a loop writes. */
  private isUnchangedIn(load: Inst, loop: Loop): boolean {
    const { ir } = this;
    const pointer = ir.op(load) === Op.Load ? ir.operand(load, OpLoad.Pointer) : NONE;
    const region = pointer && isPrivateMemory(ir, pointer) ? memoryOf(ir).regionOf(pointer) : ANYWHERE;
    if (region === ANYWHERE) return false;
    this.loopWrites ??= regionsWrittenInLoops(ir, this.fn);
    const written = this.loopWrites.get(loop);
    return !written?.has(region) && !written?.has(ANYWHERE);
  }
}

/** The answers for one function. Ask for it once in a pass. */
export function motionOf(ir: ReadonlyIr, fn: Fn): Motion {
  return new Motion(ir, fn);
}

/** The block at whose end or in which a use needs its value. */
export function placeOfUse(ir: ReadonlyIr, use: Use): Block {
  const user = ir.uses.user(use);
  return ir.op(user) === Op.Phi ? ir.blockOperand(user, ir.uses.index(use) + 1) : ir.blockOf(user);
}

/** Whether a pointer or handle that may not travel can be made again, with the same result, where it is needed. */
export function mayRecompute(ir: ReadonlyIr, value: Inst): boolean {
  const type = ir.typeOf(value);
  if ((!ir.types.isPointer(type) && !ir.types.isHandle(type)) || ir.op(value) === Op.Select) return false;
  return !(effectsOf(ir, value) & ~(Effect.MayTrap | Effect.BlockLocal | Effect.UniformIndex));
}

function mayTakeDerivative(ir: ReadonlyIr, inst: Inst): boolean {
  const effects = effectsOf(ir, inst);
  if (!(effects & Effect.Convergent)) return false;
  const isFragment = ({ model }: EntryPoint): boolean => model === ExecutionModel.Fragment;
  return ir.op(inst) === Op.FunctionCall ? entryPoints(ir).some(isFragment) : !(effects & Effect.Reads);
}

export function isLoopMerge(ir: ReadonlyIr, block: Block): boolean {
  for (let use = ir.uses.first(block); use; use = ir.uses.next(use)) {
    if (ir.op(ir.uses.user(use)) === Op.LoopMerge && ir.uses.index(use) === OpLoopMerge.MergeBlock) return true;
  }
  return false;
}

/** Whether a pointer leads into a variable by constant indices in range, so that it is safe to form on any path. */
function isFixedPlace(ir: ReadonlyIr, pointer: Inst): boolean {
  let step = pointer;
  for (; isAccessChain(ir.op(step)); step = ir.operand(step, OpAccessChain.Base)) {
    let type = ir.types.pointee(ir.typeOf(ir.operand(step, OpAccessChain.Base)));
    for (let i: number = OpAccessChain.Indexes; i < ir.operandCount(step); i++) {
      const index = ir.constants.index(ir.operand(step, i));
      if (index === undefined || index >= ir.types.partCount(type)) return false;
      type = ir.types.partType(type, index);
    }
  }
  if (ir.op(step) !== Op.Variable) return false;
  return !isDescriptorStorage(storageOf(ir, step)) || blockTypeOf(ir, step) === ir.types.pointee(ir.typeOf(step));
}

function regionsWrittenInLoops(ir: ReadonlyIr, fn: Fn): Map<Loop, Set<Region>> {
  const [loops, memory] = [loopsOf(ir, fn), memoryOf(ir)];
  const written = new Map<Loop, Set<Region>>();
  for (const block of cfgOf(ir, fn).order) {
    for (let inst = loops.of(block) ? ir.first(block) : NONE; inst; inst = ir.next(inst)) {
      if (!(effectsOf(ir, inst) & Effect.Writes)) continue;
      const region = ir.op(inst) === Op.Store ? memory.regionOf(ir.operand(inst, OpStore.Pointer)) : ANYWHERE;
      for (let loop = loops.of(block); loop && !written.get(loop)?.has(region); loop = loop.parent) {
        written.set(loop, (written.get(loop) ?? new Set<Region>()).add(region));
      }
    }
  }
  return written;
}
