import { cfgOf } from "../../analysis/cfg.js";
import { dominatorsOf } from "../../analysis/dominators.js";
import { type Loop, type Loops, loopsOf } from "../../analysis/loops.js";
import { Effect, effectsOf } from "../../ir/effects.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isFixedPlace, rootPointer, storageOf } from "../../ir/pointers.js";
import { Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpLoad, OpStore } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { addPreheader } from "./isolate.js";
import { canHavePreheader, entriesOf } from "./loop-shape.js";

export const loopInvariantCodeMotion = functionPass(
  {
    name: "loop-invariant-code-motion",
    summary: "Moves what has the same value in every iteration to just before the outermost loop for which that holds.",
  },
  (ir, fn) => {
    const loops = loopsOf(ir, fn);
    if (loops.all.length > 0) new Hoister(ir, fn, loops).run();
  },
);

/** Stands, among the variables that a loop writes, for a write that could be to any. */
const ANYTHING = NONE;

class Hoister {
  private readonly preheaders = new Map<Loop, Block>();
  /** The loop around each preheader, which is newer than the analysis. */
  private readonly loopAround = new Map<Block, Loop | undefined>();
  private readonly written = new Map<Loop, Set<Inst>>();

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    private readonly loops: Loops,
  ) {}

  run(): void {
    const { ir, loops } = this;
    const cfg = cfgOf(ir, this.fn);
    const dominators = dominatorsOf(ir, this.fn);
    for (const block of cfg.order) this.noteWrites(block);
    for (const block of cfg.order) {
      const innermost = loops.of(block);
      if (!innermost) continue;
      let isCertain = block === innermost.header || this.followsHeader(innermost, block, dominators.parent(block));
      for (const inst of ir.children(block)) {
        const loop = this.outermostToLeave(inst, innermost, isCertain);
        if (loop) ir.insertBefore(ir.flow.blockEnd(this.preheaderOf(loop)), inst);
        isCertain &&= !(effectsOf(ir, inst) & Effect.Observable);
      }
    }
  }

  /** Whether a block runs whenever its loop is entered, with nothing observable before it. */
  private followsHeader({ header }: Loop, block: Block, dominator: Block): boolean {
    const { ir } = this;
    if (dominator !== header || ir.op(ir.terminator(header)) !== Op.Branch) return false;
    return (
      ir.flow.targets(header)[0] === block &&
      !ir.children(header).some((each) => effectsOf(ir, each) & Effect.Observable)
    );
  }

  private noteWrites(block: Block): void {
    const { ir } = this;
    if (!this.loops.of(block)) return;
    for (const inst of ir.children(block)) {
      if (!(effectsOf(ir, inst) & Effect.Writes)) continue;
      const root = ir.op(inst) === Op.Store ? rootPointer(ir, ir.operand(inst, OpStore.Pointer)) : ANYTHING;
      const target = ir.op(root) === Op.Variable ? root : ANYTHING;
      for (let loop = this.loops.of(block); loop && !this.written.get(loop)?.has(target); loop = loop.parent) {
        this.written.set(loop, (this.written.get(loop) ?? new Set<Inst>()).add(target));
      }
    }
  }

  /** What can go wrong may leave only a loop in which it is certain to run. */
  private outermostToLeave(inst: Inst, innermost: Loop, isCertain: boolean): Loop | undefined {
    const { ir } = this;
    const effects = effectsOf(ir, inst);
    const variable = effects & Effect.Reads ? this.privateVariableOf(inst) : NONE;
    if (effects & ~(Effect.MayTrap | (variable ? Effect.Reads : Effect.None))) return undefined;
    const isSafe =
      !(effects & Effect.MayTrap) ||
      isFixedPlace(ir, ir.op(inst) === Op.Load ? ir.operand(inst, OpLoad.Pointer) : inst);
    if (!isSafe && !(isCertain && (ir.op(inst) === Op.Load || isAccessChain(ir.op(inst))))) return undefined;
    let outermost: Loop | undefined;
    for (let loop: Loop | undefined = innermost; loop && this.isInvariant(inst, loop, variable); loop = loop.parent) {
      if (this.preheaders.has(loop) || canHavePreheader(ir, loop)) outermost = loop;
      if (!isSafe) break;
    }
    return outermost;
  }

  /** The variable that a load reads, if no other invocation and no other name can reach it. */
  private privateVariableOf(inst: Inst): Inst {
    const { ir } = this;
    const root = ir.op(inst) === Op.Load ? rootPointer(ir, ir.operand(inst, OpLoad.Pointer)) : NONE;
    const storage = storageOf(ir, root);
    return ir.op(root) === Op.Variable && (storage === StorageClass.Function || storage === StorageClass.Private)
      ? root
      : NONE;
  }

  private isInvariant(inst: Inst, loop: Loop, variable: Inst): boolean {
    const { ir } = this;
    const written = this.written.get(loop);
    if (variable && (written?.has(variable) || written?.has(ANYTHING))) return false;
    for (let i = 0; i < ir.operandCount(inst); i++) {
      const home = ir.isIdOperand(inst, i) ? ir.blockOf(ir.operand(inst, i)) : NONE;
      let around = home ? (this.loopAround.get(home) ?? this.loops.of(home)) : undefined;
      while (around && around !== loop) around = around.parent;
      if (around) return false;
    }
    return true;
  }

  private preheaderOf(loop: Loop): Block {
    const { ir } = this;
    let preheader = this.preheaders.get(loop);
    if (preheader) return preheader;
    const entries = entriesOf(ir, loop);
    const serves =
      entries.length === 1 && ir.flow.targets(entries[0]).length === 1 && this.loops.of(entries[0]) === loop.parent;
    preheader = serves ? entries[0] : addPreheader(ir, loop.header, entries);
    this.preheaders.set(loop, preheader);
    this.loopAround.set(preheader, loop.parent);
    return preheader;
  }
}
