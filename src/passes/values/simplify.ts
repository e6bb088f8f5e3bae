import { cfgOf } from "../../analysis/cfg.js";
import type { Block, Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowSet } from "../../ir/tables.js";
import { Effect, effectsOf, isRemovable } from "../../legality/effects.js";
import { isPrivateMemory } from "../../legality/memory.js";
import { Op } from "../../spirv/enums.js";
import { OpBranchConditional, OpLogicalNot, OpStore } from "../../spirv/operand-names.js";
import { functionPass, type PassOptions } from "../pass.js";
import type { EditListener } from "./editor.js";
import { createSimplifier, type Simplifier } from "./simplifier.js";

export const simplifyInstructions = functionPass(
  {
    name: "simplify-instructions",
    summary: "Folds constants, applies algebraic identities, and shortens chains of composite operations.",
  },
  (ir, fn, { options }) => simplifyFunction(ir, fn, options),
);

export const eliminateInsertExtract = {
  ...simplifyInstructions,
  name: "eliminate-insert-extract",
  summary: "An older name for --simplify-instructions.",
};

/** Does to one function what `--simplify-instructions` does. */
export function simplifyFunction(ir: Ir, fn: Fn, options: PassOptions): void {
  new Sweep(ir, fn, options).run(-1);
}

/** Simplifies the blocks that have been edited since a time, and the later ones that those simplifications edit. */
export function simplifyEdits(ir: Ir, fn: Fn, options: PassOptions, since: number): void {
  new Sweep(ir, fn, options).run(since);
}

/** Visits each instruction after its operands. Only a change that reaches back, through a phi, brings a second visit. */
class Sweep implements EditListener {
  private readonly simplifier: Simplifier;
  /** Visited, and not waiting in `pending`. */
  private readonly settled = borrowSet();
  private readonly pending: Inst[] = [];
  /** Values that have lost a use. */
  private readonly released: Inst[] = [];

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    options: PassOptions,
  ) {
    this.simplifier = createSimplifier(ir, fn, options, this);
  }

  run(since: number): void {
    const { ir, pending } = this;
    const { order } = cfgOf(ir, this.fn);
    for (const block of order) {
      if (ir.history.stamp(block) <= since) continue;
      for (let inst = ir.first(block); inst; inst = ir.next(inst)) this.visit(inst);
    }
    for (let i = 0; i < pending.length; i++) this.visit(pending[i]);
    for (const block of order) this.dropNegatedCondition(block);
  }

  beforeRewrite(inst: Inst): void {
    const { ir } = this;
    for (let i = 0; i < ir.operandCount(inst); i++)
      if (ir.isIdOperand(inst, i)) this.released.push(ir.operand(inst, i));
    for (let use = ir.uses.first(inst); use; use = ir.uses.next(use)) this.revisit(ir.uses.user(use));
  }

  created(inst: Inst): void {
    this.pending.push(inst);
  }

  private revisit(inst: Inst): void {
    if (!this.settled.has(inst)) return;
    this.settled.delete(inst);
    this.pending.push(inst);
  }

  private visit(inst: Inst): void {
    const { ir } = this;
    if (ir.isErased(inst) || (!ir.typeOf(inst) && ir.op(inst) !== Op.Store && ir.op(inst) !== Op.ImageWrite)) return;
    const replacement = this.simplifier.simplify(inst);
    if (replacement || this.storesNothing(inst)) {
      this.beforeRewrite(inst);
      if (replacement) ir.replaceAllUses(inst, replacement);
      ir.erase(inst);
    } else this.settled.add(inst);
    if (this.released.length > 0) this.eraseUnused();
  }

  /** In a variable, what was there before is as good as an undefined value. An output keeps the store, as for lanes. */
  private storesNothing(inst: Inst): boolean {
    const { ir } = this;
    return (
      ir.op(inst) === Op.Store &&
      ir.op(ir.operand(inst, OpStore.Object)) === Op.Undef &&
      isPrivateMemory(ir, ir.operand(inst, OpStore.Pointer)) &&
      !(effectsOf(ir, inst) & Effect.Observable)
    );
  }

  /** Dead instructions go at once, since rules ask how many users a value has. */
  private eraseUnused(): void {
    const { ir, released } = this;
    for (let value = released.pop(); value !== undefined; value = released.pop()) {
      if (!ir.blockOf(value)) continue;
      if (ir.hasUses(value)) {
        // Its last user may now be able to absorb it.
        const user = ir.uses.soleUser(value);
        if (user && ir.operandCount(user) <= MAX_REVISITED_OPERANDS) this.revisit(user);
      } else if (isRemovable(ir, value)) {
        this.beforeRewrite(value);
        ir.erase(value);
      }
    }
  }

  private dropNegatedCondition(block: Block): void {
    const { ir } = this;
    const branch = ir.terminator(block);
    if (
      ir.op(branch) !== Op.BranchConditional ||
      ir.op(ir.operand(branch, OpBranchConditional.Condition)) !== Op.LogicalNot
    )
      return;
    const [negation, whenTrue, whenFalse, ...weights] = ir.operands(branch);
    ir.setOperands(branch, [ir.operand(negation, OpLogicalNot.Operand), whenFalse, whenTrue, ...weights.reverse()]);
    if (!ir.hasUses(negation)) ir.erase(negation);
  }
}

/** Looking at a wide instruction again for each of its operands would be quadratic. */
const MAX_REVISITED_OPERANDS = 8;
