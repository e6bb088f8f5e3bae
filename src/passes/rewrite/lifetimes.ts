import { structuralCfgOf } from "../../analysis/cfg.js";
import { loopsOf } from "../../analysis/loops.js";
import type { Block, Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap } from "../../ir/tables.js";
import { isUniform } from "../../legality/branches.js";
import { isAccessChain } from "../../spirv/opcodes.js";

/** How many instructions longer a scalar may stay alive for the sake of size. A vector gets its share of that. */
const MAX_EXTENSION = 32;
/** A loop on the way counts as this many instructions: whatever it needs at its fullest, it needs beside the value. */
const LOOP_LENGTH = 1000;

/** Weighs the registers that a value would take if it were made earlier, or kept for longer. */
export class Lifetimes {
  /** How many instructions come before the start, and before the end, of each block in structured order. */
  private readonly starts = borrowMap<number>();
  private readonly ends = borrowMap<number>();

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
  ) {
    let position = 0;
    for (const block of structuralCfgOf(ir, fn).order) {
      if (ir.flow.isLoopHeader(block)) position += LOOP_LENGTH;
      this.starts.set(block, position);
      for (let inst = ir.first(block); inst; inst = ir.next(inst)) position++;
      this.ends.set(block, position);
    }
  }

  /** Whether it is cheap to have a value of a type ready from the end of one block until a later one. */
  isCheapToKeep(type: Inst, from: Block, to: Block): boolean {
    return (this.starts.get(to) - this.ends.get(from)) * registersFor(this.ir, type) <= MAX_EXTENSION;
  }

  /** Likewise for an instruction. A fixed address takes no register. */
  isCheapToHoist(inst: Inst, target: Block): boolean {
    const { ir } = this;
    const isFixedAddress = isAccessChain(ir.op(inst)) && ir.operands(inst).every((operand) => ir.isGlobal(operand));
    if (isFixedAddress) return true;
    // Once it runs in every iteration, the driver lifts an invariant value out, and keeps it for the whole loop.
    if (loopsOf(ir, this.fn).of(target) && isUniform(ir, inst)) return false;
    return this.isCheapToKeep(ir.typeOf(inst), target, ir.blockOf(inst));
  }
}

/** About how many scalar registers a value of a type takes. */
export function registersFor(ir: Ir, type: Inst): number {
  const { types } = ir;
  return types.lanes(types.partType(type, 0)) * (types.partCount(type) || 1);
}
