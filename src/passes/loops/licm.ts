import { cfgOf } from "../../analysis/cfg.js";
import { type Loop, type Loops, loopsOf } from "../../analysis/loops.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isLoopTest } from "../../legality/forms.js";
import { type Motion, motionOf } from "../../legality/motion.js";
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

class Hoister {
  private readonly preheaders = new Map<Loop, Block>();
  /** The outermost loop that each instruction is to leave. */
  private readonly leaves = new Map<Inst, Loop>();

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    private readonly loops: Loops,
  ) {}

  run(): void {
    const { ir, loops } = this;
    const motion = motionOf(ir, this.fn);
    // Every decision is made before a preheader changes the blocks that it rests on.
    const moves: [Inst, Loop][] = [];
    for (const block of cfgOf(ir, this.fn).order) {
      const innermost = loops.of(block);
      for (let inst = innermost ? ir.first(block) : NONE; inst; inst = ir.next(inst)) {
        const loop = this.outermostToLeave(motion, inst, innermost);
        if (!loop) continue;
        moves.push([inst, loop]);
        this.leaves.set(inst, loop);
      }
    }
    for (const [inst, loop] of moves) ir.insertBefore(ir.flow.blockEnd(this.preheaderOf(loop)), inst);
  }

  private outermostToLeave(motion: Motion, inst: Inst, innermost: Loop | undefined): Loop | undefined {
    let outermost: Loop | undefined;
    for (
      let loop = innermost;
      loop && this.isInvariant(inst, loop) && motion.mayLeaveLoop(inst, loop);
      loop = loop.parent
    ) {
      if (canHavePreheader(this.ir, loop)) outermost = loop;
    }
    return outermost;
  }

  private isInvariant(inst: Inst, loop: Loop): boolean {
    const { ir } = this;
    for (let i = 0; i < ir.operandCount(inst); i++) {
      const def = ir.isIdOperand(inst, i) ? ir.operand(inst, i) : NONE;
      if (!ir.blockOf(def)) continue;
      let around = this.leaves.has(def) ? this.leaves.get(def)?.parent : this.loops.of(ir.blockOf(def));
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
      entries.length === 1 &&
      ir.flow.targets(entries[0]).length === 1 &&
      this.loops.of(entries[0]) === loop.parent &&
      !isLoopTest(ir, entries[0]);
    preheader = serves ? entries[0] : addPreheader(ir, loop.header, entries);
    this.preheaders.set(loop, preheader);
    return preheader;
  }
}
