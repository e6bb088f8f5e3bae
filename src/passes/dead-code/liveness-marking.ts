import { type Cfg, cfgOf } from "../../analysis/cfg.js";
import { type Construct, type Constructs, constructsOf } from "../../analysis/constructs.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { basePointer, rootPointer } from "../../ir/pointers.js";
import { borrowSet, type InstSet } from "../../ir/tables.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { Op } from "../../spirv/enums.js";
import { isBranch, isReturn } from "../../spirv/opcodes.js";
import { OpFunctionCall, OpStore } from "../../spirv/operand-names.js";

/**
 * Finds what a function's effects depend on, by data or by control. A construct is live, which its header's label
 * records, if anything in it is; its breaks and continues are then live too. A store to a local variable is live only
 * if something else that uses the variable is. The function must have no dead blocks but stubs.
 */
export class LivenessMarking {
  readonly live: InstSet = borrowSet();
  /** Whether a call to the function does anything besides returning a value. */
  hasEffects = false;
  readonly constructs: Constructs | undefined;
  private readonly cfg: Cfg | undefined;
  private readonly pending: Inst[] = [];
  /** A block whose surroundings are known to be live. */
  private lastBlock: Block = NONE;
  /** Branches that leave a construct without reaching a merge block of their own, by that construct. */
  private readonly exits = new Map<Construct, Inst[]>();

  constructor(
    private readonly ir: Ir,
    fn: Fn,
    private readonly effectFree: ReadonlySet<Inst>,
  ) {
    if (ir.nextBlock(ir.entryBlock(fn)) && ir.features.isStructured) {
      this.cfg = cfgOf(ir, fn);
      this.constructs = constructsOf(ir, fn);
    }
    for (let block = ir.entryBlock(fn); block; block = ir.nextBlock(block)) this.seed(block);
    for (let inst = this.pending.pop(); inst; inst = this.pending.pop()) this.propagate(inst);
  }

  private mark(inst: Inst): void {
    if (this.live.add(inst)) this.pending.push(inst);
  }

  private seed(block: Block): void {
    const { ir } = this;
    const terminator = ir.terminator(block);
    for (let inst = ir.first(block); inst !== terminator; inst = ir.next(inst)) {
      if (!this.isEffect(inst)) continue;
      this.hasEffects = true;
      this.mark(inst);
    }
    const op = ir.op(terminator);
    const construct = this.constructs?.of(block);
    if (!isBranch(op)) {
      this.hasEffects ||= !isReturn(op) && op !== Op.Unreachable;
      if (op !== Op.Unreachable) this.mark(terminator);
    } else if (!construct) this.mark(terminator);
    else if (construct.header === block) {
      // Skipping a construct that nothing leaves would run code that never ran.
      if (this.cfg?.isReachable(construct.merge)) return;
      this.hasEffects ||= construct.continueTarget !== NONE;
      // A selection whose arms all break or continue can still go with the construct around it.
      if (construct.parent && !construct.continueTarget) this.addExit(construct.parent, terminator);
      else this.mark(terminator);
    } else if (op !== Op.Branch) this.addExit(construct, terminator);
  }

  private addExit(construct: Construct, branch: Inst): void {
    const exits = this.exits.get(construct);
    if (exits) exits.push(branch);
    else this.exits.set(construct, [branch]);
  }

  private isEffect(inst: Inst): boolean {
    const { ir } = this;
    const effects = effectsOf(ir, inst);
    if (!(effects & (Effect.Writes | Effect.Observable))) return false;
    const op = ir.op(inst);
    if (op === Op.FunctionCall) return !this.effectFree.has(ir.operand(inst, OpFunctionCall.Function));
    if (op !== Op.Store || effects & Effect.Observable) return true;
    const root = rootPointer(ir, ir.operand(inst, OpStore.Pointer));
    return ir.op(root) !== Op.Variable || ir.isGlobal(root);
  }

  private propagate(inst: Inst): void {
    const { ir, live, pending } = this;
    const op = ir.op(inst);
    for (let i = 0, count = ir.operandCount(inst); i < count; i++) {
      if (!ir.isIdOperand(inst, i)) continue;
      const def = ir.operand(inst, i);
      if (ir.blockOf(def)) {
        if (live.add(def)) pending.push(def);
      } else if (op === Op.Phi && i & 1) this.mark(ir.terminator(def as Block));
    }
    if (op === Op.Variable) this.markStores(inst);
    const block = ir.blockOf(inst);
    if (!this.constructs || (block === this.lastBlock && !isBranch(op))) return;
    this.lastBlock = block;
    const construct = this.constructs.of(block);
    // The body of a selection's header runs whichever way it branches.
    const isOutside = construct?.header === block && !construct.continueTarget && !isBranch(op);
    this.markConstruct(isOutside ? construct.parent : construct);
  }

  private markStores(variable: Inst): void {
    const { ir } = this;
    const pointers = [variable];
    for (const pointer of pointers) {
      for (let use = ir.uses.first(pointer); use; use = ir.uses.next(use)) {
        const user = ir.uses.user(use);
        if (ir.op(user) === Op.Store && ir.uses.index(use) === 0) this.mark(user);
        else if (basePointer(ir, user) === pointer) pointers.push(user);
      }
    }
  }

  private markConstruct(innermost: Construct | undefined): void {
    const { ir } = this;
    for (let construct = innermost; construct && this.live.add(construct.header); construct = construct.parent) {
      this.mark(ir.terminator(construct.header));
      for (const exit of this.exits.get(construct) ?? []) this.mark(exit);
      if (construct.breakable !== construct) continue;
      this.markBranchesTo(construct.merge, construct);
      if (construct.continueTarget) this.markBranchesTo(construct.continueTarget, construct);
    }
  }

  private markBranchesTo(target: Block, within: Construct): void {
    for (const block of this.cfg?.predecessors(target) ?? []) {
      if (this.constructs?.contains(within, block)) this.mark(this.ir.terminator(block));
    }
  }
}
