import { Builder } from "../../ir/builder.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op } from "../../spirv/enums.js";

/** Hears of the edits that a simplifier makes in place. */
export interface EditListener {
  /** The instruction still has its old operands. */
  beforeRewrite(inst: Inst): void;
  created(inst: Inst): void;
}

/**
 * What came of an attempt to simplify an instruction: NONE if nothing did, the instruction itself if it was rewritten
 * in place, or else the value that can replace it.
 */
export type Outcome = Inst;

/** The edits that simplification makes. */
export class Editor {
  constructor(
    private readonly ir: Ir,
    private readonly listener?: EditListener,
  ) {}

  rewrite(inst: Inst, op: Op, operands: readonly number[]): Outcome {
    const { ir } = this;
    this.listener?.beforeRewrite(inst);
    if (ir.uses.firstWeak(inst)) {
      // These were promises about the old operation.
      ir.decorations.remove(inst, Decoration.NoSignedWrap);
      ir.decorations.remove(inst, Decoration.NoUnsignedWrap);
      if (op === Op.Select) ir.decorations.remove(inst, Decoration.FPRoundingMode);
    }
    ir.rewrite(inst, op, operands);
    return inst;
  }

  emitBefore(user: Inst, op: Op, type: Inst, operands: readonly number[]): Inst {
    const inst = Builder.before(this.ir, user).emit(op, type, operands);
    this.listener?.created(inst);
    return inst;
  }

  /** Adds an instruction that does part of the arithmetic of `user`, and is held to the same float rules. */
  emitFor(user: Inst, op: Op, type: Inst, operands: readonly number[]): Inst {
    const { ir } = this;
    const inst = this.emitBefore(user, op, type, operands);
    for (const kind of [Decoration.RelaxedPrecision, Decoration.NoContraction]) {
      if (ir.decorations.has(user, kind)) ir.decorations.add(inst, kind);
    }
    const fastMath = ir.decorations.value(user, Decoration.FPFastMathMode);
    if (fastMath !== undefined) ir.decorations.add(inst, Decoration.FPFastMathMode, fastMath);
    return inst;
  }
}

/** Whether a local value has no user but `user`, and so dies when that one lets go of it. */
export function isOnlyUsedBy(ir: Ir, value: Inst, user: Inst): boolean {
  for (let use = ir.uses.first(value); use; use = ir.uses.next(use)) if (ir.uses.user(use) !== user) return false;
  return true;
}
