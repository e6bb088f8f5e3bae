import { Op } from "../spirv/enums.js";
import { Merge, OpBranch, OpBranchConditional, OpLoopMerge, OpSwitch } from "../spirv/operand-names.js";
import { type Block, type Fn, type Inst, NONE } from "./handles.js";
import type { Reader } from "./reader.js";
import type { Storage } from "./storage.js";

/** Reading blocks: their constructs, branches and phis. */
export class Flow {
  constructor(
    private readonly ir: Reader,
    private readonly store: Storage,
  ) {}

  /** A small number that is unique in the block's function and lasts while the block stays there. */
  blockNumber(block: Block): number {
    return this.store.ordinals[block];
  }

  /** Every block of the function has a number below this. */
  blockBound(fn: Fn): number {
    return this.store.stateOf(fn).blockBound;
  }

  /** The merge block of a header, or NONE. */
  mergeBlock(header: Block): Block {
    const { ir } = this;
    const merge = ir.mergeInst(header);
    return merge ? ir.blockOperand(merge, Merge.MergeBlock) : NONE;
  }

  /** The continue target of a loop header, or NONE. */
  continueTarget(header: Block): Block {
    const { ir } = this;
    const merge = ir.mergeInst(header);
    return ir.op(merge) === Op.LoopMerge ? ir.blockOperand(merge, OpLoopMerge.ContinueTarget) : NONE;
  }

  isLoopHeader(block: Block): boolean {
    const { ir } = this;
    return ir.op(ir.mergeInst(block)) === Op.LoopMerge;
  }

  /** Where a block's computation ends: its merge instruction, or else its terminator. */
  blockEnd(block: Block): Inst {
    const { ir } = this;
    return ir.mergeInst(block) || ir.terminator(block);
  }

  /** Where a block's computation begins: after its phis, or the variables of an entry block. */
  blockStart(block: Block): Inst {
    const { ir } = this;
    let inst = ir.first(block);
    for (let op = ir.op(inst); op === Op.Phi || op === Op.Variable || op === Op.UntypedVariableKHR; ) {
      inst = ir.next(inst);
      op = ir.op(inst);
    }
    return inst;
  }

  /** The targets of a block's branch, in operand order, with repeats. */
  targets(block: Block): Block[] {
    const { ir } = this;
    const branch = ir.terminator(block);
    switch (ir.op(branch)) {
      case Op.Branch:
        return [ir.blockOperand(branch, OpBranch.TargetLabel)];
      case Op.BranchConditional:
        return [
          ir.blockOperand(branch, OpBranchConditional.TrueLabel),
          ir.blockOperand(branch, OpBranchConditional.FalseLabel),
        ];
      case Op.Switch:
        return ir.operands(branch, OpSwitch.Default).filter((_, index) => ir.isIdOperand(branch, index + 1)) as Block[];
      default:
        return [];
    }
  }

  /** A snapshot of a block's phis. */
  phis(block: Block): Inst[] {
    const { ir } = this;
    const result: Inst[] = [];
    for (let inst = ir.first(block); ir.op(inst) === Op.Phi; inst = ir.next(inst)) result.push(inst);
    return result;
  }

  /** The value that a phi takes from a predecessor, or NONE. */
  incoming(phi: Inst, predecessor: Block): Inst {
    const { ir } = this;
    for (let i = 0; i < ir.operandCount(phi); i += 2) {
      if (ir.operand(phi, i + 1) === predecessor) return ir.operand(phi, i);
    }
    return NONE;
  }
}
