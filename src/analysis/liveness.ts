import { type Block, type Fn, type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import { isVariable } from "../spirv/opcodes.js";
import { functionAnalysis } from "./cache.js";
import { type Cfg, cfgOf } from "./cfg.js";

const NOTHING: ReadonlySet<Inst> = new Set();

/**
 * Which values are live where, in the reachable blocks. Constants and variables take no register, and are left out.
 * The cost is in proportion to the total length of the live ranges, counted in blocks.
 */
export class Liveness {
  private readonly liveIns = new Map<Block, Set<Inst>>();
  private readonly liveOuts = new Map<Block, Set<Inst>>();
  private readonly pressures = new Map<Block, number>();

  constructor(ir: ReadonlyIr, fn: Fn) {
    const cfg = cfgOf(ir, fn);
    for (const block of cfg.order) {
      this.liveIns.set(block, new Set(ir.flow.phis(block)));
      this.liveOuts.set(block, new Set());
    }
    for (const block of cfg.order) {
      for (const inst of ir.children(block)) {
        ir.forEachOperand(inst, (value, index) => {
          const from = ir.op(inst) === Op.Phi ? ir.blockOperand(inst, index | 1) : NONE;
          if (!takesRegister(ir, value)) return;
          this.liveOuts.get(from)?.add(value);
          this.extend(cfg, value, from || block);
        });
      }
    }
    for (const block of cfg.order) this.pressures.set(block, this.measure(ir, block));
  }

  /** The values that are live at the start of a block, its own phis included. */
  liveIn(block: Block): ReadonlySet<Inst> {
    return this.liveIns.get(block) ?? NOTHING;
  }

  /** The values that are live at the end of a block, those that it hands to phis included. */
  liveOut(block: Block): ReadonlySet<Inst> {
    return this.liveOuts.get(block) ?? NOTHING;
  }

  /** The most values that are live at once anywhere in some blocks. */
  pressure(blocks: readonly Block[]): number {
    return blocks.reduce((most, block) => Math.max(most, this.pressures.get(block) ?? 0), 0);
  }

  /** Walks back from a use to the definition. */
  private extend(cfg: Cfg, value: Inst, use: Block): void {
    const home = cfg.ir.blockOf(value);
    const pending = [use];
    for (const block of pending) {
      const liveIn = this.liveIns.get(block);
      if (block === home || !liveIn || liveIn.has(value)) continue;
      liveIn.add(value);
      for (const predecessor of cfg.predecessors(block)) {
        this.liveOuts.get(predecessor)?.add(value);
        pending.push(predecessor);
      }
    }
  }

  private measure(ir: ReadonlyIr, block: Block): number {
    const live = new Set(this.liveOut(block));
    let most = live.size;
    for (let inst = ir.last(block); inst && ir.op(inst) !== Op.Phi; inst = ir.prev(inst)) {
      live.delete(inst);
      ir.forEachOperand(inst, (value) => takesRegister(ir, value) && live.add(value));
      most = Math.max(most, live.size);
    }
    return most;
  }
}

function takesRegister(ir: ReadonlyIr, value: Inst): boolean {
  const op = ir.op(value);
  return op === Op.FunctionParameter || (ir.blockOf(value) !== NONE && !isVariable(op) && op !== Op.Undef);
}

export const livenessOf = functionAnalysis("liveness", "contents", (ir, fn) => new Liveness(ir, fn));
