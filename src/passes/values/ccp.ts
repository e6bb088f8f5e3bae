import { targetFor } from "../../eval/branches.js";
import { constantOf, isSameValue, type Value } from "../../eval/value.js";
import { type Block, type Fn, type Inst, NONE, PseudoOp, type Use } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap, borrowSet } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import { isBranch } from "../../spirv/opcodes.js";
import { Choice, OpSelect } from "../../spirv/operand-names.js";
import { functionPass, type PassOptions } from "../pass.js";
import { Folder } from "./folder.js";

export const ccp = functionPass(
  {
    name: "ccp",
    summary:
      "Replaces values that are constant on every path that can run, following only the branches that can be taken.",
  },
  (ir, fn, { options }) => new Propagation(ir, options).run(fn),
);

/** A cell of the lattice: one of these two, or else the position of a constant's value in `values`. */
const UNSEEN = 0;
const VARYING = 1;

/** Wegman and Zadeck's sparse conditional constant propagation. No constant is added until it is proven. */
class Propagation {
  private readonly folder: Folder;
  private readonly cells = borrowMap<number>();
  private readonly values: Value[] = [undefined, undefined];
  private readonly visited = borrowSet();
  /** For each block whose branch has been followed: its one target so far, or the branch itself once all are. */
  private readonly followed = borrowMap();
  private readonly blocks: Block[] = [];
  private readonly reached = borrowSet();
  private readonly changed: Inst[] = [];
  private readonly constants: Inst[] = [];

  constructor(
    private readonly ir: Ir,
    options: PassOptions,
  ) {
    this.folder = new Folder(ir, options);
  }

  run(fn: Fn): void {
    const { ir, blocks, changed } = this;
    this.reach(ir.entryBlock(fn));
    for (let next = 0; next < blocks.length || changed.length > 0; ) {
      const value = changed.pop();
      if (value) for (let use = ir.uses.first(value); use; use = ir.uses.next(use)) this.revisit(use);
      else for (let inst = ir.first(blocks[next++]); inst; inst = ir.next(inst)) this.visit(inst);
    }
    for (const inst of this.constants) {
      const cell = this.cells.get(inst);
      if (cell === VARYING || ir.uses.users(inst).some((user) => ir.op(user) === PseudoOp.Pin)) continue;
      ir.replace(inst, constantOf(ir, ir.typeOf(inst), this.values[cell]));
    }
  }

  private reach(block: Block): void {
    if (this.reached.add(block)) this.blocks.push(block);
  }

  private revisit(use: Use): void {
    const { ir } = this;
    const user = ir.uses.user(use);
    if (ir.op(user) === Op.Phi) this.meet(user, ir.uses.index(use) & ~1);
    else if (this.visited.has(user)) this.visit(user);
  }

  /** Phis are left to `meet`, which takes one edge at a time. */
  private visit(inst: Inst): void {
    const { ir } = this;
    const op = ir.op(inst);
    this.visited.add(inst);
    if (isBranch(op)) this.follow(inst);
    else if (op !== Op.Phi && ir.typeOf(inst) && this.cells.get(inst) !== VARYING)
      this.lower(inst, this.evaluate(inst));
  }

  private evaluate(inst: Inst): Value {
    const { ir, folder } = this;
    for (let i = ir.op(inst) === Op.ExtInst ? 2 : 0; i < ir.operandCount(inst); i++) {
      if (ir.isIdOperand(inst, i) && this.valueOf(ir.operand(inst, i)) === undefined) {
        return ir.op(inst) === Op.Select ? this.selected(inst) : undefined;
      }
    }
    const operation = folder.operationOf(inst);
    return (
      operation &&
      folder.apply(
        inst,
        operation,
        operation.inputs.map((input) => this.valueOf(input)),
      )
    );
  }

  private selected(select: Inst): Value {
    const condition = this.valueOf(this.ir.operand(select, OpSelect.Condition));
    return typeof condition === "number" ? this.valueOf(this.ir.operand(select, condition ? 1 : 2)) : undefined;
  }

  /** Undefined for a varying value. An operand of a visited instruction has always been visited itself. */
  private valueOf(inst: Inst): Value {
    if (this.cells.get(inst) === UNSEEN) {
      const value = this.folder.knownValue(inst);
      if (value === undefined) return undefined;
      this.cells.set(inst, this.values.push(value) - 1);
    }
    return this.values[this.cells.get(inst)];
  }

  private lower(inst: Inst, value: Value): void {
    const cell = this.cells.get(inst);
    if (cell === VARYING || (cell !== UNSEEN && isSameValue(this.values[cell], value))) return;
    const isConstant = cell === UNSEEN && value !== undefined;
    this.cells.set(inst, isConstant ? this.values.push(value) - 1 : VARYING);
    if (isConstant) this.constants.push(inst);
    // On a first visit no user has been visited yet, but for phis, whose edges are followed later.
    if (cell !== UNSEEN) this.changed.push(inst);
  }

  private meet(phi: Inst, index: number): void {
    const { ir } = this;
    const from = ir.blockOperand(phi, index + 1);
    const followed = this.followed.get(from);
    if (followed === ir.blockOf(phi) || followed === ir.terminator(from))
      this.lower(phi, this.valueOf(ir.operand(phi, index)));
  }

  private follow(branch: Inst): void {
    const { ir } = this;
    const block = ir.blockOf(branch);
    const before = this.followed.get(block);
    const target = targetFor(
      ir,
      branch,
      ir.op(branch) === Op.Branch ? undefined : this.valueOf(ir.operand(branch, Choice.Selector)),
    );
    if (before === branch || (before !== NONE && before === target)) return;
    this.followed.set(block, target && !before ? target : branch);
    for (const each of target && !before ? [target] : ir.flow.targets(block)) this.reach(each);
    // The phis that have an entry for this block are among the users of its label.
    for (let use = ir.uses.first(block); use; use = ir.uses.next(use))
      if (ir.op(ir.uses.user(use)) === Op.Phi) this.revisit(use);
  }
}
