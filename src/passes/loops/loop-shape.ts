import { cfgOf } from "../../analysis/cfg.js";
import { type Loop, loopsOf } from "../../analysis/loops.js";
import { hasExecutionMode } from "../../ir/entry-points.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { mayPass, Passage } from "../../legality/placement.js";
import { ExecutionMode, Op } from "../../spirv/enums.js";
import { isAccessChain, isMerge } from "../../spirv/opcodes.js";
import { predecessorsOf } from "../rewrite/blocks.js";

/** A structured loop that can be entered, repeated and left. */
export class LoopShape {
  readonly header: Block;
  /** In structured order, header first. */
  readonly blocks: readonly Block[];
  readonly latch: Block;
  private readonly members: Set<Inst>;

  constructor(
    readonly ir: Ir,
    readonly fn: Fn,
    readonly loop: Loop,
  ) {
    this.header = loop.header;
    this.blocks = loopsOf(ir, fn).blocksOf(loop);
    this.latch = loop.latches[0];
    this.members = new Set(this.blocks);
  }

  /** Read afresh, since making room around a neighbouring loop can change it. */
  get merge(): Block {
    return this.ir.flow.mergeBlock(this.header);
  }

  has(block: Block): boolean {
    return this.members.has(block);
  }

  /** Whether an instruction lies in the loop. */
  holds(inst: Inst): boolean {
    return this.members.has(this.ir.blockOf(inst));
  }

  instructions(): Inst[] {
    const { ir } = this;
    const all: Inst[] = [];
    for (const block of this.blocks) for (let inst = ir.first(block); inst; inst = ir.next(inst)) all.push(inst);
    return all;
  }

  /** The blocks outside that branch to the header. */
  entries(): Block[] {
    return predecessorsOf(this.ir, this.header).filter((block) => !this.has(block));
  }

  /** The blocks inside that branch to the merge block. */
  exits(): Block[] {
    return predecessorsOf(this.ir, this.merge).filter((block) => this.has(block));
  }

  /** The value that a header phi has on entry, or NONE if that depends on the way in. */
  initialValue(phi: Inst): Inst {
    const values = new Set(this.entries().map((entry) => this.ir.flow.incoming(phi, entry)));
    return values.size === 1 ? [...values][0] : NONE;
  }

  isUsedOutside(inst: Inst): boolean {
    const { ir } = this;
    for (let use = ir.uses.first(inst); use; use = ir.uses.next(use)) if (!this.holds(ir.uses.user(use))) return true;
    return false;
  }

  /** Whether everything that later code takes from the loop can pass through a phi, or be computed again. */
  canBeClosed(): boolean {
    const { ir } = this;
    const isInMergePhi = (user: Inst): boolean => ir.op(user) === Op.Phi && ir.blockOf(user) === this.merge;
    const escapes = (inst: Inst): boolean =>
      this.isUsedOutside(inst) && ir.uses.users(inst).some((user) => !this.holds(user) && !isInMergePhi(user));
    const escaping = new Set(this.instructions().filter(escapes));
    for (const inst of escaping) {
      if (mayPass(ir, ir.typeOf(inst), Passage.Phi | Passage.Undef)) continue;
      // Computed again after the loop, an index into descriptors would no longer be uniform.
      if (!isAccessChain(ir.op(inst)) || effectsOf(ir, inst) & Effect.UniformIndex) return false;
      for (const operand of ir.operands(inst)) if (this.holds(operand)) escaping.add(operand);
    }
    return true;
  }
}

/** The shape of a loop, if it has one. */
export function shapeOfLoop(ir: Ir, fn: Fn, loop: Loop): LoopShape | undefined {
  const cfg = cfgOf(ir, fn);
  if (!loop.merge || loop.latches.length !== 1 || !ir.features.isStructured) return undefined;
  const isOpen = cfg.isReachable(loop.latches[0]) && cfg.isReachable(loop.merge);
  return isOpen && canHavePreheader(ir, loop) ? new LoopShape(ir, fn, loop) : undefined;
}

/** The blocks that branch to a loop's header, other than its latches. */
export function entriesOf(ir: Ir, { header, latches }: Loop): Block[] {
  return predecessorsOf(ir, header).filter((from) => !latches.includes(from));
}

/** Under SPV_KHR_maximal_reconvergence, paths may join at a loop header but not at a plain block before it. */
export function canHavePreheader(ir: Ir, loop: Loop): boolean {
  if (!hasExecutionMode(ir, ExecutionMode.MaximallyReconvergesKHR)) return true;
  const declaresJoin = (user: Inst): boolean =>
    ir.op(user) === Op.Switch || (isMerge(ir.op(user)) && ir.blockOf(user) !== loop.header);
  return entriesOf(ir, loop).length < 2 || ir.uses.users(loop.header).some(declaresJoin);
}

/** The shape of the loop that a block heads now, after edits that kept it a loop with a shape. */
export function reshape(ir: Ir, fn: Fn, header: Block): LoopShape {
  return new LoopShape(ir, fn, loopsOf(ir, fn).of(header) as Loop);
}
