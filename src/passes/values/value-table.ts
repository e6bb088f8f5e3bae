import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { hashStep } from "../../spirv/random.js";

/** A hash set of instructions by what they compute: opcode, type, operands and decorations. */
export class ValueTable {
  private cells: number[] = new Array<number>(32).fill(NONE);
  private hashes: number[] = new Array<number>(32).fill(0);
  private size = 0;
  /** The cell that the last `find` ended at, and the hash that it looked for. */
  private cell = 0;
  private hash = 0;

  constructor(private readonly ir: Ir) {}

  /** The latest instruction put here that computes the same as `inst`, or NONE. */
  find(inst: Inst): Inst {
    const { cells, hashes } = this;
    const mask = cells.length - 1;
    this.hash = this.hashOf(inst);
    for (this.cell = this.hash & mask; cells[this.cell] !== NONE; this.cell = (this.cell + 1) & mask) {
      const held = cells[this.cell] as Inst;
      if (hashes[this.cell] === this.hash && this.isSame(held, inst)) return held;
    }
    return NONE;
  }

  /** Adds the instruction that was just looked for, in place of any equal one. */
  put(inst: Inst): void {
    if (this.cells[this.cell] === NONE) this.size++;
    this.cells[this.cell] = inst;
    this.hashes[this.cell] = this.hash;
    if (2 * this.size > this.cells.length) this.grow();
  }

  private grow(): void {
    const { cells, hashes } = this;
    this.cells = new Array<number>(4 * cells.length).fill(NONE);
    this.hashes = new Array<number>(4 * cells.length).fill(0);
    const mask = this.cells.length - 1;
    for (let i = 0; i < cells.length; i++) {
      if (cells[i] === NONE) continue;
      let cell = hashes[i] & mask;
      while (this.cells[cell] !== NONE) cell = (cell + 1) & mask;
      this.cells[cell] = cells[i];
      this.hashes[cell] = hashes[i];
    }
  }

  private hashOf(inst: Inst): number {
    const { ir } = this;
    const op = ir.op(inst);
    let hash = hashStep(op, ir.typeOf(inst));
    if (commutes(op)) return hashStep(hash, hashStep(1, ir.operand(inst, 0)) ^ hashStep(1, ir.operand(inst, 1)));
    for (let i = 0, count = ir.operandCount(inst); i < count; i++) hash = hashStep(hash, ir.operand(inst, i));
    return hash;
  }

  private isSame(a: Inst, b: Inst): boolean {
    const { ir } = this;
    const isSwapped =
      commutes(ir.op(a)) &&
      ir.op(a) === ir.op(b) &&
      ir.typeOf(a) === ir.typeOf(b) &&
      ir.operand(a, 0) === ir.operand(b, 1) &&
      ir.operand(a, 1) === ir.operand(b, 0);
    return (isSwapped || ir.isIdentical(a, b)) && !ir.isErased(a) && ir.decorations.same(a, b);
  }
}

function commutes(op: Op): boolean {
  switch (op) {
    case Op.IAdd:
    case Op.FAdd:
    case Op.IMul:
    case Op.FMul:
    case Op.Dot:
    case Op.BitwiseAnd:
    case Op.BitwiseOr:
    case Op.BitwiseXor:
    case Op.LogicalAnd:
    case Op.LogicalOr:
    case Op.LogicalEqual:
    case Op.LogicalNotEqual:
    case Op.IEqual:
    case Op.INotEqual:
    case Op.FOrdEqual:
    case Op.FUnordEqual:
    case Op.FOrdNotEqual:
    case Op.FUnordNotEqual:
      return true;
    default:
      return false;
  }
}
