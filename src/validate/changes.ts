import { type Container, type Fn, type Inst, Role, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { borrowSet, type InstSet } from "../ir/tables.js";
import { Op } from "../spirv/enums.js";
import { isTypeOp } from "../spirv/opcodes.js";

/** A moment in the life of a module. */
export interface Moment {
  readonly clock: number;
  readonly handleBound: number;
}

/** The part of a module that a validation has to visit: all of it, or what edits since some moment may have broken. */
export class Changes {
  /** Something that has left the module is still referred to. */
  hasDanglingUse = false;
  /** A type was moved or decorated. Result types have no use lists, so whatever has the type is not marked. */
  hasTouchedType = false;
  private readonly since: number;
  /** Instructions whose rules look at an edited one, and the blocks, functions and sections that hold them. */
  private readonly affected: InstSet = borrowSet();

  constructor(
    private readonly ir: ReadonlyIr,
    moment?: Moment,
  ) {
    this.since = moment?.clock ?? -1;
    if (!moment) return;
    for (let inst = (Section.Hidden + 1) as Inst; inst < ir.handleBound; inst++) {
      if (ir.history.stamp(inst) <= moment.clock) continue;
      if (!ir.parent(inst)) this.hasDanglingUse ||= this.isStillNeeded(inst);
      else {
        this.markOperands(inst);
        if (inst < moment.handleBound) this.markUsers(inst);
      }
    }
  }

  /** Whether an instruction, or something in a block, function or section, needs a visit. */
  includes(item: Container): boolean {
    return this.since < 0 || this.ir.history.stamp(item) > this.since || this.affected.has(item as Inst);
  }

  includesEdgesOf(fn: Fn): boolean {
    return this.ir.history.edgeStamp(fn) > this.since;
  }

  private isStillNeeded(inst: Inst): boolean {
    const { ir } = this;
    for (let use = ir.uses.first(inst); use; use = ir.uses.next(use)) {
      const parent = ir.parent(ir.uses.user(use));
      if (parent && parent !== Section.Hidden) return true;
    }
    return ir.uses.isResultType(inst);
  }

  /** The rules of a sampled image, and of a type within another, look at their users. */
  private markOperands(inst: Inst): void {
    const { ir } = this;
    const isType = isTypeOp(ir.op(inst));
    for (let i = ir.operandCount(inst) - 1; i >= 0; i--) {
      if (ir.operandRole(inst, i) !== Role.Use) continue;
      const def = ir.operand(inst, i);
      if (isType || ir.op(def) === Op.SampledImage) this.mark(def);
    }
  }

  private markUsers(def: Inst): void {
    const { ir } = this;
    // Their stamps move with their contents, which their users do not depend on.
    if (ir.op(def) === Op.Label || ir.op(def) === Op.Function) return;
    this.hasTouchedType ||= ir.uses.isResultType(def);
    for (let use = ir.uses.first(def); use; use = ir.uses.next(use)) this.mark(ir.uses.user(use));
  }

  private mark(inst: Inst): void {
    let item = inst;
    while (item && this.affected.add(item)) item = this.ir.parent(item) as Inst;
  }
}
