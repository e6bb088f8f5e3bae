import { type Cfg, cfgOf } from "../../analysis/cfg.js";
import { type DominatorTree, dominatorsOf } from "../../analysis/dominators.js";
import { loopsOf } from "../../analysis/loops.js";
import { hasExecutionMode } from "../../ir/entry-points.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap } from "../../ir/tables.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { MemoryClock } from "../../legality/memory-clock.js";
import { isLoopMerge, type Motion, motionOf } from "../../legality/motion.js";
import { Decoration, ExecutionMode, Op } from "../../spirv/enums.js";
import { MemoryOp, OpLoad, OpPhi, OpStore } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { declaringMerge } from "../rewrite/blocks.js";
import { replaceValue } from "../rewrite/values.js";
import { ValueTable } from "./value-table.js";

export const redundancyElimination = functionPass(
  {
    name: "redundancy-elimination",
    summary:
      "Reuses a value that has been computed, loaded or stored on every path here, and removes overwritten stores.",
  },
  (ir, fn) => new ValueNumbering(ir, fn, true).run(),
);

export const localRedundancyElimination = functionPass(
  { name: "local-redundancy-elimination", summary: "Like --redundancy-elimination, within each block." },
  (ir, fn) => new ValueNumbering(ir, fn, false).run(),
);

/**
 * Walks the dominator tree with one table and no scopes: an entry that fails to dominate the current block will
 * dominate no later one, so it is overwritten. The walk meets every forward path to a block before the block, which
 * lets one clock tell whether memory can have changed; a loop's writes are also noted on entering it.
 */
class ValueNumbering {
  private readonly cfg: Cfg;
  private readonly dominators: DominatorTree;
  private readonly table: ValueTable;
  private readonly memory: MemoryClock;
  private readonly motion: Motion;
  /** For a pointer, the last load or store through it. */
  private readonly lastAccess = borrowMap();
  private readonly timeOf = borrowMap<number>();
  private readonly writersIn = new Map<Block, Inst[]>();

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    private readonly crossesBlocks: boolean,
  ) {
    this.cfg = cfgOf(ir, fn);
    this.dominators = dominatorsOf(ir, fn);
    this.table = new ValueTable(ir);
    this.memory = new MemoryClock(ir);
    this.motion = motionOf(ir, fn);
  }

  run(): void {
    const { ir, cfg } = this;
    const takesTurns = hasExecutionMode(ir, ExecutionMode.MaximallyReconvergesKHR);
    for (const block of this.dominators.preorder) {
      if (!cfg.isReachable(block)) continue;
      if (cfg.hasBackEdgeInto(block)) this.noteLoopWrites(block);
      // Invocations that stay in a loop go on writing while those that have left wait here.
      if (takesTurns && isLoopMerge(ir, block)) this.noteLoopWrites(ir.blockOf(declaringMerge(ir, block, 0)));
      for (let inst = ir.first(block); inst; inst = ir.next(inst)) this.visit(inst, block);
    }
  }

  private visit(inst: Inst, block: Block): void {
    const { ir } = this;
    const effects = effectsOf(ir, inst);
    const op = ir.op(inst);
    if (effects & (Effect.Reads | Effect.Writes | Effect.Observable)) {
      if (effects & Effect.Observable || (op !== Op.Load && op !== Op.Store)) this.memory.note(inst, effects);
      else if (op === Op.Load) this.visitLoad(inst, block, effects);
      else this.visitStore(inst, block, effects);
      return;
    }
    if ((effects & Effect.Structural && op !== Op.Phi) || !ir.typeOf(inst)) return;
    if (op === Op.Phi && this.crossesBlocks && ir.operandCount(inst) === 2) {
      replaceValue(ir, inst, ir.operand(inst, OpPhi.Variable));
      return;
    }
    const earlier = this.table.find(inst);
    if (earlier && this.reaches(earlier, block) && this.motion.mayReuse(earlier, block)) ir.replace(inst, earlier);
    else this.table.put(inst);
  }

  private reaches(earlier: Inst, block: Block): boolean {
    const home = this.ir.blockOf(earlier);
    return home === block || (this.crossesBlocks && this.dominators.dominates(home, block));
  }

  /** The last access through a pointer, if the memory still holds what that left or found. */
  private freshAccess(pointer: Inst, block: Block): Inst {
    const access = this.lastAccess.get(pointer);
    if (!access || this.ir.isErased(access) || this.memory.isWrittenSince(pointer, this.timeOf.get(access)))
      return NONE;
    return this.reaches(access, block) ? access : NONE;
  }

  private contentAfter(access: Inst): Inst {
    return this.ir.op(access) === Op.Store ? this.ir.operand(access, OpStore.Object) : access;
  }

  private visitLoad(load: Inst, block: Block, effects: Effect): void {
    const { ir } = this;
    const access = this.freshAccess(ir.operand(load, OpLoad.Pointer), block);
    const value = access && this.contentAfter(access);
    // A conversion with a rounding mode may only be stored (§2.16.2).
    const fits = value && ir.typeOf(value) === ir.typeOf(load) && !ir.decorations.has(value, Decoration.FPRoundingMode);
    if (fits && this.motion.mayUseIn(value, block) && (value !== access || ir.decorations.same(value, load)))
      replaceValue(ir, load, value);
    else this.remember(load, effects);
  }

  private visitStore(store: Inst, block: Block, effects: Effect): void {
    const { ir } = this;
    const pointer = ir.operand(store, OpStore.Pointer);
    const fresh = this.freshAccess(pointer, block);
    if (fresh && this.contentAfter(fresh) === ir.operand(store, OpStore.Object)) {
      ir.erase(store);
      return;
    }
    const last = this.lastAccess.get(pointer);
    const isOverwritten =
      ir.op(last) === Op.Store &&
      ir.blockOf(last) === block &&
      ir.typeOf(ir.operand(last, OpStore.Object)) === ir.typeOf(ir.operand(store, OpStore.Object)) &&
      !this.memory.isReadSince(pointer, this.timeOf.get(last));
    if (isOverwritten) ir.erase(last);
    this.remember(store, effects);
  }

  private remember(access: Inst, effects: Effect): void {
    this.memory.note(access, effects);
    this.lastAccess.set(this.ir.operand(access, MemoryOp.Pointer), access);
    this.timeOf.set(access, this.memory.now);
  }

  private noteLoopWrites(header: Block): void {
    const { ir, memory } = this;
    if (!ir.features.isStructured) memory.noteUnknownWrite();
    if (!ir.features.isStructured || memory.now === 1) return;
    const loops = loopsOf(ir, this.fn);
    const loop = loops.of(header);
    for (const block of loop ? loops.blocksOf(loop) : []) {
      for (const writer of this.writersOf(block)) memory.note(writer, effectsOf(ir, writer));
    }
  }

  private writersOf(block: Block): Inst[] {
    const { ir } = this;
    let writers = this.writersIn.get(block);
    if (writers) return writers;
    writers = [];
    for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
      if (effectsOf(ir, inst) & (Effect.Writes | Effect.Observable)) writers.push(inst);
    }
    this.writersIn.set(block, writers);
    return writers;
  }
}
