import { Op } from "../spirv/enums.js";
import { isMerge } from "../spirv/opcodes.js";
import { type Block, type Fn, type Inst, NONE, Section } from "./handles.js";
import { Loader } from "./loader.js";
import { ERASED } from "./reader.js";

/** Finding one's way among functions, blocks, branches and phis. */
export class Navigator extends Loader {
  /** Every function, declarations included. */
  functions(): Fn[] {
    const result: Fn[] = [];
    for (let inst = this.first(Section.Functions); inst; inst = this.next(inst)) {
      if (this.op(inst) === Op.Function) result.push(inst as Fn);
    }
    return result;
  }

  /** The functions that a pass may edit. */
  bodies(): Fn[] {
    const result: Fn[] = [];
    for (let inst = this.first(Section.Functions); inst; inst = this.next(inst)) {
      if (this.op(inst) === Op.Function && this.isEditable(inst as Fn)) result.push(inst as Fn);
    }
    return result;
  }

  /** Whether a function has a body, and no instruction outside the grammar in it. */
  isEditable(fn: Fn): boolean {
    return this.entryBlock(fn) !== NONE && !this.stateOf(fn).frozen;
  }

  parameters(fn: Fn): Inst[] {
    const result: Inst[] = [];
    for (let inst = this.first(fn); inst && this.op(inst) !== Op.Label; inst = this.next(inst)) {
      if (this.op(inst) === Op.FunctionParameter) result.push(inst);
    }
    return result;
  }

  /** NONE for a function declaration. */
  entryBlock(fn: Fn): Block {
    return this.blockFrom(this.first(fn));
  }

  nextBlock(block: Block): Block {
    return this.blockFrom(this.next(block));
  }

  /** A snapshot of the blocks, in layout order. */
  blocks(fn: Fn): Block[] {
    const result: Block[] = [];
    for (let block = this.entryBlock(fn); block; block = this.nextBlock(block)) result.push(block);
    return result;
  }

  blockCount(fn: Fn): number {
    let count = 0;
    for (let block = this.entryBlock(fn); block; block = this.nextBlock(block)) count++;
    return count;
  }

  /** The block that holds an instruction; NONE for globals, parameters, labels and functions. */
  blockOf(inst: Inst): Block {
    const parent = this.parents[inst];
    return parent > 0 && this.ops[parent] === Op.Label ? (parent as Block) : NONE;
  }

  /** The function that holds an instruction, parameter or block; NONE outside functions. */
  functionOf(inst: Inst): Fn {
    const parent = this.parents[inst];
    if (parent <= Section.Hidden) return NONE;
    return (this.ops[parent] === Op.Label ? Math.max(this.parents[parent], 0) : parent) as Fn;
  }

  /** Whether it is a type, a constant, a global variable or anything else declared outside the functions. */
  isGlobal(inst: Inst): boolean {
    const parent = this.parents[inst];
    return parent > 0 && parent <= Section.Hidden;
  }

  /** Visits the instructions in every block. The visitor may erase any, and insert before the current one. */
  forEachInst(fn: Fn, visit: (inst: Inst) => void): void {
    for (let block = this.entryBlock(fn); block; block = this.nextBlock(block)) {
      for (let inst = this.first(block); inst; inst = this.next(inst)) if (!this.isErased(inst)) visit(inst);
    }
  }

  /** Visits the definition of each id operand. */
  forEachOperand(inst: Inst, visit: (def: Inst, index: number) => void): void {
    for (let i = 0; i < this.counts[inst]; i++) if (this.isIdOperand(inst, i)) visit(this.operand(inst, i), i);
  }

  terminator(block: Block): Inst {
    return this.lasts[block] as Inst;
  }

  /** The OpSelectionMerge or OpLoopMerge of a header block, or NONE. */
  mergeInst(block: Block): Inst {
    const inst = this.prevs[this.lasts[block]] as Inst;
    return isMerge(this.ops[inst]) ? inst : NONE;
  }

  /** The merge block of a header, or NONE. */
  mergeBlock(header: Block): Block {
    const merge = this.mergeInst(header);
    return merge ? this.blockOperand(merge, 0) : NONE;
  }

  /** The continue target of a loop header, or NONE. */
  continueTarget(header: Block): Block {
    const merge = this.mergeInst(header);
    return this.op(merge) === Op.LoopMerge ? this.blockOperand(merge, 1) : NONE;
  }

  isLoopHeader(block: Block): boolean {
    return this.op(this.mergeInst(block)) === Op.LoopMerge;
  }

  /** Where a block's computation ends: its merge instruction, or else its terminator. */
  blockEnd(block: Block): Inst {
    return this.mergeInst(block) || this.terminator(block);
  }

  /** Where a block's computation begins: after its phis, or the variables of an entry block. */
  blockStart(block: Block): Inst {
    let inst = this.first(block);
    for (let op = this.op(inst); op === Op.Phi || op === Op.Variable || op === Op.UntypedVariableKHR; ) {
      inst = this.next(inst);
      op = this.op(inst);
    }
    return inst;
  }

  /** The targets of a block's branch, in operand order, with repeats. */
  targets(block: Block): Block[] {
    const branch = this.terminator(block);
    switch (this.op(branch)) {
      case Op.Branch:
        return [this.blockOperand(branch, 0)];
      case Op.BranchConditional:
        return [this.blockOperand(branch, 1), this.blockOperand(branch, 2)];
      case Op.Switch:
        return this.operands(branch, 1).filter((_, index) => this.isIdOperand(branch, index + 1)) as Block[];
      default:
        return [];
    }
  }

  /** A snapshot of a block's phis. */
  phis(block: Block): Inst[] {
    const result: Inst[] = [];
    for (let inst = this.first(block); this.op(inst) === Op.Phi; inst = this.next(inst)) result.push(inst);
    return result;
  }

  /** The value that a phi takes from a predecessor, or NONE. */
  incoming(phi: Inst, predecessor: Block): Inst {
    for (let i = 0; i < this.counts[phi]; i += 2) {
      if (this.operand(phi, i + 1) === predecessor) return this.operand(phi, i);
    }
    return NONE;
  }

  addIncoming(phi: Inst, value: Inst, predecessor: Block): void {
    this.appendOperand(phi, value);
    this.appendOperand(phi, predecessor);
  }

  /** A new, empty block in no function. */
  createBlock(): Block {
    return this.allocate(Op.Label, 0, 0) as Block;
  }

  private blockFrom(start: Inst): Block {
    let inst = start;
    while (inst && (this.ops[inst] !== Op.Label || this.parents[inst] === ERASED)) inst = this.nexts[inst] as Inst;
    return inst as Block;
  }
}
