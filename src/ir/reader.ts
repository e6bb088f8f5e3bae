import { Op } from "../spirv/enums.js";
import { isMerge } from "../spirv/opcodes.js";
import { endsString } from "../spirv/operands.js";
import { decodeString } from "../spirv/strings.js";
import { type Block, type Container, type Fn, type Inst, NONE, Role, Section } from "./handles.js";
import { ERASED, type Storage } from "./storage.js";

/** Reading instructions and their order. Operands are counted in words, after the result type and id. */
export class Reader {
  constructor(protected readonly store: Storage) {}

  /** Every handle is below this number. */
  get handleBound(): number {
    return this.store.instCount;
  }

  op(inst: Inst): Op {
    return this.store.ops[inst];
  }

  /** The result type, or NONE. */
  typeOf(inst: Inst): Inst {
    return this.store.resultTypes[inst] as Inst;
  }

  /** The id that the instruction had in the input, or 0: new instructions are numbered when they are encoded. */
  inputId(inst: Inst): number {
    return this.store.ids[inst] >>> 0;
  }

  operandCount(inst: Inst): number {
    return this.store.counts[inst];
  }

  /** The definition that an id operand refers to. The operand must exist. */
  operand(inst: Inst, index: number): Inst {
    const { store } = this;
    return store.words[store.starts[inst] + index] as Inst;
  }

  blockOperand(inst: Inst, index: number): Block {
    const { store } = this;
    return store.words[store.starts[inst] + index] as Block;
  }

  /** A literal or enumerant word, unsigned. The operand must exist. */
  literal(inst: Inst, index: number): number {
    const { store } = this;
    return store.words[store.starts[inst] + index] >>> 0;
  }

  isIdOperand(inst: Inst, index: number): boolean {
    const { store } = this;
    return store.roles[store.starts[inst] + index] !== Role.Literal;
  }

  operandRole(inst: Inst, index: number): Role {
    const { store } = this;
    return store.roles[store.starts[inst] + index];
  }

  /** A copy of the operands from `from` on, handles and literals alike, as `create` takes them. */
  operands(inst: Inst, from = 0): Inst[] {
    const result: Inst[] = [];
    const start = this.store.starts[inst];
    for (let i = from; i < this.store.counts[inst]; i++) result.push(this.store.words[start + i] as Inst);
    return result;
  }

  /** The literal string that begins at operand `index`. */
  string(inst: Inst, index: number): string {
    return decodeString(
      this.store.words,
      this.store.starts[inst] + index,
      this.store.starts[inst] + this.store.counts[inst],
    );
  }

  /** The index of the operand after the string that begins at `index`. */
  afterString(inst: Inst, index: number): number {
    let at = index;
    while (at < this.store.counts[inst] && !endsString(this.store.words[this.store.starts[inst] + at])) at++;
    return at + 1;
  }

  /** Whether two instructions have the same opcode, result type and operands. */
  isIdentical(a: Inst, b: Inst): boolean {
    const count = this.store.counts[a];
    if (
      this.store.ops[a] !== this.store.ops[b] ||
      this.store.resultTypes[a] !== this.store.resultTypes[b] ||
      count !== this.store.counts[b]
    ) {
      return false;
    }
    const [startA, startB] = [this.store.starts[a], this.store.starts[b]];
    for (let i = 0; i < count; i++) if (this.store.words[startA + i] !== this.store.words[startB + i]) return false;
    return true;
  }

  hasUses(def: Inst): boolean {
    return this.store.useHeads[def] !== 0;
  }

  /** The list that holds an instruction; NONE if it is in none. */
  parent(inst: Inst): Container {
    return Math.max(this.store.parents[inst], 0) as Container;
  }

  first(container: Container): Inst {
    return this.store.firsts[container] as Inst;
  }

  last(container: Container): Inst {
    return this.store.lasts[container] as Inst;
  }

  /** For an erased instruction, the one that followed it then: a loop may erase the instruction that it is at. */
  next(inst: Inst): Inst {
    return this.store.nexts[inst] as Inst;
  }

  prev(inst: Inst): Inst {
    return this.store.prevs[inst] as Inst;
  }

  /** A snapshot of a list, safe to hold while editing. */
  children(container: Container): Inst[] {
    const result: Inst[] = [];
    for (let inst = this.store.firsts[container]; inst; inst = this.store.nexts[inst]) result.push(inst as Inst);
    return result;
  }

  isErased(inst: Inst): boolean {
    return this.store.parents[inst] === ERASED;
  }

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
    return this.entryBlock(fn) !== NONE && !this.isFrozen(fn);
  }

  isFrozen(fn: Fn): boolean {
    return this.store.stateOf(fn).frozen;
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

  /** The block that holds an instruction; NONE for globals, parameters, labels and functions. */
  blockOf(inst: Inst): Block {
    const parent = this.store.parents[inst];
    return parent > 0 && this.store.ops[parent] === Op.Label ? (parent as Block) : NONE;
  }

  /** The function that holds an instruction, parameter or block; NONE outside functions. */
  functionOf(inst: Inst): Fn {
    const parent = this.store.parents[inst];
    if (parent <= Section.Hidden) return NONE;
    return (this.store.ops[parent] === Op.Label ? Math.max(this.store.parents[parent], 0) : parent) as Fn;
  }

  /** Whether it is a type, a constant, a global variable or anything else declared outside the functions. */
  isGlobal(inst: Inst): boolean {
    const parent = this.store.parents[inst];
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
    for (let i = 0; i < this.store.counts[inst]; i++) if (this.isIdOperand(inst, i)) visit(this.operand(inst, i), i);
  }

  terminator(block: Block): Inst {
    return this.store.lasts[block] as Inst;
  }

  /** The OpSelectionMerge or OpLoopMerge of a header block, or NONE. */
  mergeInst(block: Block): Inst {
    const inst = this.store.prevs[this.store.lasts[block]] as Inst;
    return isMerge(this.store.ops[inst]) ? inst : NONE;
  }

  private blockFrom(start: Inst): Block {
    let inst = start;
    while (inst && (this.store.ops[inst] !== Op.Label || this.store.parents[inst] === ERASED))
      inst = this.store.nexts[inst] as Inst;
    return inst as Block;
  }
}
