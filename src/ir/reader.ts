import { Op } from "../spirv/enums.js";
import { endsString } from "../spirv/operands.js";
import { decodeString } from "../spirv/strings.js";
import { Columns } from "./columns.js";
import { type Block, type Container, type Inst, NONE, Role, type Use } from "./handles.js";

/** The parent of an erased instruction. */
export const ERASED = -1;

/** Reading instructions, their uses and their order. Operands are counted in words, after the result type and id. */
export class Reader extends Columns {
  op(inst: Inst): Op {
    return this.ops[inst];
  }

  /** The result type, or NONE. */
  typeOf(inst: Inst): Inst {
    return this.resultTypes[inst] as Inst;
  }

  /** The id that the instruction had in the input, or 0: new instructions are numbered when they are encoded. */
  inputId(inst: Inst): number {
    return this.ids[inst] >>> 0;
  }

  operandCount(inst: Inst): number {
    return this.counts[inst];
  }

  /** The definition that an id operand refers to. The operand must exist. */
  operand(inst: Inst, index: number): Inst {
    return this.words[this.starts[inst] + index] as Inst;
  }

  blockOperand(inst: Inst, index: number): Block {
    return this.words[this.starts[inst] + index] as Block;
  }

  /** A literal or enumerant word, unsigned. The operand must exist. */
  literal(inst: Inst, index: number): number {
    return this.words[this.starts[inst] + index] >>> 0;
  }

  isIdOperand(inst: Inst, index: number): boolean {
    return this.roles[this.starts[inst] + index] !== Role.Literal;
  }

  operandRole(inst: Inst, index: number): Role {
    return this.roles[this.starts[inst] + index];
  }

  /** A copy of the operands from `from` on, handles and literals alike, as `create` takes them. */
  operands(inst: Inst, from = 0): Inst[] {
    const result: Inst[] = [];
    const start = this.starts[inst];
    for (let i = from; i < this.counts[inst]; i++) result.push(this.words[start + i] as Inst);
    return result;
  }

  /** The literal string that begins at operand `index`. */
  string(inst: Inst, index: number): string {
    return decodeString(this.words, this.starts[inst] + index, this.starts[inst] + this.counts[inst]);
  }

  /** The index of the operand after the string that begins at `index`. */
  afterString(inst: Inst, index: number): number {
    let at = index;
    while (at < this.counts[inst] && !endsString(this.words[this.starts[inst] + at])) at++;
    return at + 1;
  }

  /** Whether two instructions have the same opcode, result type and operands. */
  isIdentical(a: Inst, b: Inst): boolean {
    const count = this.counts[a];
    if (this.ops[a] !== this.ops[b] || this.resultTypes[a] !== this.resultTypes[b] || count !== this.counts[b]) {
      return false;
    }
    const [startA, startB] = [this.starts[a], this.starts[b]];
    for (let i = 0; i < count; i++) if (this.words[startA + i] !== this.words[startB + i]) return false;
    return true;
  }

  /** The first real use. Names, decorations, debug information and result types are not uses. */
  firstUse(def: Inst): Use {
    return this.useHeads[def] as Use;
  }

  /** The first mention by a name, a decoration or debug information. */
  firstWeakUse(def: Inst): Use {
    return this.weakHeads[def] as Use;
  }

  nextUse(use: Use): Use {
    return this.useNexts[use] as Use;
  }

  user(use: Use): Inst {
    return this.owners[use] as Inst;
  }

  /** Which operand of its user a use is. */
  useIndex(use: Use): number {
    return use - this.starts[this.owners[use]];
  }

  useRole(use: Use): Role {
    return this.roles[use];
  }

  hasUses(def: Inst): boolean {
    return this.useHeads[def] !== 0;
  }

  /** The user of a value that has exactly one use, or NONE. */
  soleUser(def: Inst): Inst {
    const use = this.useHeads[def];
    return use !== 0 && this.useNexts[use] === 0 ? (this.owners[use] as Inst) : NONE;
  }

  /** A snapshot of the users, one entry per use, in no particular order. */
  users(def: Inst): Inst[] {
    const result: Inst[] = [];
    for (let use = this.useHeads[def]; use; use = this.useNexts[use]) result.push(this.owners[use] as Inst);
    return result;
  }

  /** Whether some instruction has this type as its result type. */
  isResultType(type: Inst): boolean {
    return this.extras[type] > 0 && this.ops[type] !== Op.Label && this.ops[type] !== Op.Function;
  }

  /** The list that holds an instruction; NONE if it is in none. */
  parent(inst: Inst): Container {
    return Math.max(this.parents[inst], 0) as Container;
  }

  first(container: Container): Inst {
    return this.firsts[container] as Inst;
  }

  last(container: Container): Inst {
    return this.lasts[container] as Inst;
  }

  /** For an erased instruction, the one that followed it then: a loop may erase the instruction that it is at. */
  next(inst: Inst): Inst {
    return this.nexts[inst] as Inst;
  }

  prev(inst: Inst): Inst {
    return this.prevs[inst] as Inst;
  }

  /** A snapshot of a list, safe to hold while editing. */
  children(container: Container): Inst[] {
    const result: Inst[] = [];
    for (let inst = this.firsts[container]; inst; inst = this.nexts[inst]) result.push(inst as Inst);
    return result;
  }

  isErased(inst: Inst): boolean {
    return this.parents[inst] === ERASED;
  }

  /** The time of the last edit to an instruction, or to a list and what it holds, two levels down. */
  stamp(item: Container): number {
    return this.stamps[item];
  }

  /** The source position of an instruction while debug information is lifted, or NONE. */
  locationOf(inst: Inst): Inst {
    return this.locations[inst] as Inst;
  }
}
