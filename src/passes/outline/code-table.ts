import { type Cfg, cfgOf, structuralCfgOf } from "../../analysis/cfg.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap } from "../../ir/tables.js";
import { isRebuildable, mayOutline } from "../../legality/calls.js";
import { Op } from "../../spirv/enums.js";
import { isBranch, isMerge, isTerminator } from "../../spirv/opcodes.js";
import { OpBranch } from "../../spirv/operand-names.js";
import { formHash, isFixedOperand } from "./fragment.js";
import { codeWords } from "./price.js";
import { type Region, regionBetween } from "./region.js";

/** The source of an operand that is defined outside the functions. A parameter has no position, so its source is -1. */
export const GLOBAL_SOURCE = -2;

/** Longer constructs are searched for repeats only in their parts, which bounds the cost of deep nesting. */
const LONGEST_STEP = 2000;

/**
 * The module's code as one string, each function in structured order, so that a region is a range of positions.
 * A range is made of steps: single instructions, and whole constructs up to the phis of their merge blocks.
 */
export class CodeTable {
  readonly insts: Inst[] = [];
  /** Equal for instructions that may match. */
  readonly forms: number[] = [];
  /** Where the step that begins at a position ends; 0 if none that can be outlined begins there. */
  readonly stepEnds: number[] = [];
  /** For a position at which a step ends, where that step begins; else -1. */
  readonly stepStarts: number[] = [];
  /** The words of all that precedes a position. */
  readonly wordsBefore: number[] = [0];
  /** The positions of the first and last users, its own included. For a label, phis do not count. */
  readonly firstUsers: number[] = [];
  readonly lastUsers: number[] = [];
  readonly isRebuildable: boolean[] = [];
  /** Where the operands of a position begin in `operands` and `sources`. Only those that may differ are listed. */
  readonly operandStarts: number[] = [0];
  readonly operands: Inst[] = [];
  /** The position of each operand's definition, or a negative number. */
  readonly sources: number[] = [];
  /** Positions plus one. */
  private readonly positions = borrowMap<number>();
  private readonly isPinned: boolean[] = [];

  constructor(readonly ir: Ir) {
    for (const fn of ir.bodies()) this.addFunction(fn);
  }

  /** The region of a range of steps. It stays right while other ranges are outlined. */
  regionAt(start: number, end: number): Region {
    const { ir, insts } = this;
    let last = start;
    while (this.stepEnds[last] < end) last = this.stepEnds[last];
    const after = end === last + 1 ? ir.next(insts[last]) : ir.flow.blockStart(this.mergeOfStep(insts[last]));
    return regionBetween(ir, insts[start], after);
  }

  private addFunction(fn: Fn): void {
    const { ir, insts } = this;
    const start = insts.length;
    for (const block of structuralCfgOf(ir, fn).order) {
      this.positions.set(block, insts.push(block));
      for (let inst = ir.first(block); inst; inst = ir.next(inst)) this.positions.set(inst, insts.push(inst));
    }
    const cfg = cfgOf(ir, fn);
    for (let at = start; at < insts.length; at++) this.describe(insts[at], at, cfg);
    for (let at = start; at < insts.length; at++) {
      this.stepEnds.push(this.findStepEnd(at));
      this.stepStarts.push(-1);
    }
    for (let at = start; at < insts.length; at++) if (this.stepEnds[at]) this.stepStarts[this.stepEnds[at]] = at;
  }

  private describe(inst: Inst, at: number, cfg: Cfg): void {
    const { ir } = this;
    const op = ir.op(inst);
    this.forms.push(formHash(ir, inst));
    this.wordsBefore.push(this.wordsBefore[at] + codeWords(ir, inst));
    this.isRebuildable.push(isRebuildable(ir, inst));
    for (let i = 0; i < ir.operandCount(inst); i++) {
      if (!ir.isIdOperand(inst, i) || isFixedOperand(ir, inst, i)) continue;
      const def = ir.operand(inst, i);
      this.operands.push(def);
      this.sources.push(ir.isGlobal(def) ? GLOBAL_SOURCE : this.positions.get(def) - 1);
    }
    this.operandStarts.push(this.operands.length);

    let isPinned = !mayOutline(ir, inst) || (isTerminator(op) && !isBranch(op));
    // Dominance does not hold in unreachable code, so all that it holds or uses stays where it is.
    const hasDeadCode = cfg.order.length < cfg.blocks.length;
    isPinned ||= hasDeadCode && !cfg.isReachable(op === Op.Label ? (inst as Block) : ir.blockOf(inst));
    let [first, last] = [at, at];
    for (let use = ir.uses.first(inst); use; use = ir.uses.next(use)) {
      const user = ir.uses.user(use);
      const isPhi = ir.op(user) === Op.Phi;
      if (isPhi && op === Op.Label) continue;
      if (hasDeadCode)
        isPinned ||= !cfg.isReachable(isPhi ? ir.blockOperand(user, ir.uses.index(use) + 1) : ir.blockOf(user));
      first = Math.min(first, this.positions.get(user) - 1);
      last = Math.max(last, this.positions.get(user) - 1);
    }
    this.firstUsers.push(first);
    this.lastUsers.push(last);
    this.isPinned.push(isPinned);
  }

  private findStepEnd(at: number): number {
    const { ir } = this;
    const inst = this.insts[at];
    const op = ir.op(inst);
    if (op !== Op.Branch && op !== Op.SelectionMerge) {
      return this.isPinned[at] || op === Op.Label || op === Op.Phi || isMerge(op) || isTerminator(op) ? 0 : at + 1;
    }
    const merge = this.mergeOfStep(inst);
    if (!merge || ir.flow.isLoopHeader(merge) || ir.flow.isLoopHeader(ir.blockOf(inst))) return 0;
    const end = this.positions.get(ir.flow.blockStart(merge)) - 1;
    return end > at && end - at <= LONGEST_STEP && this.isClosed(at, end) ? end : 0;
  }

  /** A selection's step begins at its merge instruction, and a loop's at the branch to its header. */
  private mergeOfStep(inst: Inst): Block {
    const { ir } = this;
    const target = ir.blockOperand(inst, OpBranch.TargetLabel);
    if (ir.op(inst) === Op.SelectionMerge) return target;
    return ir.flow.isLoopHeader(target) ? ir.flow.mergeBlock(target) : NONE;
  }

  /** Whether no branch or merge instruction crosses the ends of a range, and nothing in it is pinned. */
  private isClosed(start: number, end: number): boolean {
    const { ir, insts, sources } = this;
    for (let at = start; at < end; at++) {
      if (this.isPinned[at]) return false;
      const op = ir.op(insts[at]);
      if (op === Op.Label && (this.firstUsers[at] < start || this.lastUsers[at] >= end)) return false;
      if (!isBranch(op) && !isMerge(op)) continue;
      for (let i = this.operandStarts[at]; i < this.operandStarts[at + 1]; i++) {
        if (ir.op(this.operands[i]) === Op.Label && (sources[i] < start || sources[i] >= end)) return false;
      }
    }
    return true;
  }
}
