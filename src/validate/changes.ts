import { type Container, type Fn, type Inst, Section } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { borrowSet, type InstSet } from "../ir/tables.js";
import { Op } from "../spirv/enums.js";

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
  /** Users of edited instructions, and the blocks, functions and sections that hold them. */
  private readonly affected: InstSet = borrowSet();

  constructor(
    private readonly ir: Ir,
    moment?: Moment,
  ) {
    this.since = moment?.clock ?? -1;
    if (!moment) return;
    for (let inst = (Section.Hidden + 1) as Inst; inst < ir.handleBound; inst++) {
      if (ir.stamp(inst) <= moment.clock) continue;
      if (!ir.parent(inst)) this.hasDanglingUse ||= this.isStillNeeded(inst);
      else if (inst < moment.handleBound) this.markUsers(inst);
    }
  }

  /** Whether an instruction, or something in a block, function or section, needs a visit. */
  includes(item: Container): boolean {
    return this.ir.stamp(item) > this.since || this.affected.has(item as Inst);
  }

  includesEdgesOf(fn: Fn): boolean {
    return this.ir.stateOf(fn).edgeStamp > this.since;
  }

  private isStillNeeded(inst: Inst): boolean {
    const { ir } = this;
    for (let use = ir.firstUse(inst); use; use = ir.nextUse(use)) {
      const parent = ir.parent(ir.user(use));
      if (parent && parent !== Section.Hidden) return true;
    }
    return ir.isResultType(inst);
  }

  private markUsers(def: Inst): void {
    const { ir, affected } = this;
    // Their stamps move with their contents, which their users do not depend on.
    if (ir.op(def) === Op.Label || ir.op(def) === Op.Function) return;
    this.hasTouchedType ||= ir.isResultType(def);
    for (let use = ir.firstUse(def); use; use = ir.nextUse(use)) {
      let item = ir.user(use);
      while (item && affected.add(item)) item = ir.parent(item) as Inst;
    }
  }
}
