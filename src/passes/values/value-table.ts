import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap } from "../../ir/tables.js";
import { commutes } from "../../spirv/opcodes.js";
import { Binary } from "../../spirv/operand-names.js";
import { hashStep } from "../../spirv/random.js";

/** A hash set of instructions by what they compute: opcode, type, operands and decorations. */
export class ValueTable {
  /** Chains of instructions whose hashes agree, as far as the mask goes. */
  private readonly heads = borrowMap();
  private readonly nexts = borrowMap();
  private readonly mask: number;
  /** Where the last `find` ended: its chain, what it found, and the link before that. */
  private chain: Inst = NONE;
  private found: Inst = NONE;
  private before: Inst = NONE;

  constructor(private readonly ir: Ir) {
    this.mask = 2 ** Math.floor(Math.log2(ir.handleBound)) - 1;
  }

  /** The instruction here that computes the same as `inst`, or NONE. */
  find(inst: Inst): Inst {
    this.chain = (this.hashOf(inst) & this.mask) as Inst;
    this.before = NONE;
    for (this.found = this.heads.get(this.chain); this.found; this.found = this.nexts.get(this.found)) {
      if (this.isSame(this.found, inst)) break;
      this.before = this.found;
    }
    return this.found;
  }

  /** Adds the instruction that was just looked for, in place of any equal one. */
  put(inst: Inst): void {
    this.nexts.set(inst, this.nexts.get(this.found));
    if (this.before) this.nexts.set(this.before, inst);
    else this.heads.set(this.chain, inst);
  }

  private hashOf(inst: Inst): number {
    const { ir } = this;
    const op = ir.op(inst);
    let hash = hashStep(op, ir.typeOf(inst));
    if (commutes(op)) {
      const first = ir.operand(inst, Binary.Left);
      const second = ir.operand(inst, Binary.Right);
      return hashStep(hashStep(hash, Math.min(first, second)), Math.max(first, second));
    }
    for (let i = 0, count = ir.operandCount(inst); i < count; i++) hash = hashStep(hash, ir.operand(inst, i));
    return hash;
  }

  private isSame(a: Inst, b: Inst): boolean {
    const { ir } = this;
    const isSwapped =
      commutes(ir.op(a)) &&
      ir.op(a) === ir.op(b) &&
      ir.typeOf(a) === ir.typeOf(b) &&
      ir.operand(a, Binary.Left) === ir.operand(b, Binary.Right) &&
      ir.operand(a, Binary.Right) === ir.operand(b, Binary.Left);
    return (isSwapped || ir.isIdentical(a, b)) && !ir.isErased(a) && ir.decorations.same(a, b);
  }
}
