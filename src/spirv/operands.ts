import { Op, OperandKind } from "./enums.js";
import { Category, categoryOf, type ExtImport, enumerants, instructions, type OperandSpec, opName } from "./grammar.js";

/** The two facts outside an instruction on which the layout of its operands depends. */
export interface OperandContext {
  importOf(set: number): ExtImport | undefined;
  /** Words in each case literal of an OpSwitch on `selector`. */
  caseWords(selector: number): number;
}

export interface OperandFault {
  /** "unknown": the words may be right, but the grammar lacks a value. "malformed": they cannot be right. */
  readonly kind: "unknown" | "malformed";
  readonly message: string;
}

const ALL_IDS: readonly OperandSpec[] = [{ kind: OperandKind.IdRef, quantifier: "*", name: "" }];

/** Works out the kind of every operand word of an instruction, following enumerant parameters (§2.3). */
export class OperandClassifier {
  /** The kind of each word. Later words of a string or a wide number are `Continuation`; pairs are split. */
  kinds = new Uint8Array(64);
  /** Words before this index were understood. The rest are marked `LiteralInteger`. */
  understood = 0;
  /** The index of the last word whose value, and not only its place, had a say in the kinds. */
  lastDecidingWord = -1;
  private fault: OperandFault | undefined = undefined;
  private words: Int32Array = new Int32Array(0);
  private start = 0;
  private count = 0;
  private op = Op.Nop;

  constructor(readonly context: OperandContext) {}

  /** Classifies the `count` words from `start`, which follow the result type and id. */
  classify(op: Op, words: Int32Array, start: number, count: number): OperandFault | undefined {
    if (count > this.kinds.length) this.kinds = new Uint8Array(2 * count);
    this.op = op;
    this.words = words;
    this.start = start;
    this.count = count;
    this.understood = 0;
    this.lastDecidingWord = -1;
    this.fault = undefined;
    const entry = instructions.get(op);
    if (!entry) this.fail("unknown", `opcode ${op} is not in the SPIR-V grammar`);
    else if (this.takeAll(entry.operands) && this.understood < count) {
      this.fail("malformed", `${entry.name} has ${count - this.understood} more operand word(s) than it can take`);
    }
    for (let at = this.understood; at < count; at++) this.kinds[at] = OperandKind.LiteralInteger;
    return this.fault;
  }

  isId(index: number): boolean {
    return categoryOf(this.kinds[index]) === Category.Id;
  }

  private fail(kind: OperandFault["kind"], message: string): false {
    this.fault = { kind, message };
    return false;
  }

  /** Returns false once classification has ended, with or without a fault. */
  private takeAll(specs: readonly OperandSpec[]): boolean {
    for (let i = 0; i < specs.length; i++) {
      const spec = specs[i];
      if (spec.quantifier === "*") {
        while (this.understood < this.count) if (!this.take(spec.kind, spec.name)) return false;
      } else if (spec.quantifier === "" || this.understood < this.count) {
        if (!this.take(spec.kind, spec.name)) return false;
      }
    }
    return true;
  }

  private take(kind: OperandKind, name: string): boolean {
    if (this.understood >= this.count) {
      return this.fail("malformed", `${opName(this.op)} ends before its operand ${name || enumerants(kind).name}`);
    }
    const word = this.words[this.start + this.understood];
    switch (categoryOf(kind)) {
      case Category.Id:
        return this.mark(kind, 1);
      case Category.ValueEnum:
        this.lastDecidingWord = this.understood;
        return this.mark(kind, 1) && this.takeParameters(kind, word >>> 0);
      case Category.BitEnum:
        this.lastDecidingWord = this.understood;
        this.mark(kind, 1);
        for (let bits = word; bits !== 0; bits &= bits - 1) {
          if (!this.takeParameters(kind, (bits & -bits) >>> 0)) return false;
        }
        return true;
      case Category.Composite:
        return this.takePair(kind, name);
      default:
        return this.takeLiteral(kind, word);
    }
  }

  private mark(kind: OperandKind, words: number): boolean {
    if (this.understood + words > this.count) return this.fail("malformed", `${opName(this.op)} ends inside a literal`);
    this.kinds[this.understood++] = kind;
    if (words > 1) this.kinds.fill(OperandKind.Continuation, this.understood, this.understood + words - 1);
    this.understood += Math.max(words - 1, 0);
    return true;
  }

  private takeParameters(kind: OperandKind, value: number): boolean {
    const entry = enumerants(kind).get(value);
    if (entry) return this.takeAll(entry.operands);
    return this.fail("unknown", `${opName(this.op)} has the unknown ${enumerants(kind).name} ${value}`);
  }

  private takePair(kind: OperandKind, name: string): boolean {
    if (kind === OperandKind.PairLiteralIntegerIdRef) {
      // The type of the selector decides, which no word of this instruction shows.
      this.lastDecidingWord = this.count;
      const words = this.op === Op.Switch ? this.context.caseWords(this.words[this.start]) : 1;
      return this.mark(OperandKind.LiteralContextDependentNumber, words) && this.take(OperandKind.IdRef, name);
    }
    const second = kind === OperandKind.PairIdRefIdRef ? OperandKind.IdRef : OperandKind.LiteralInteger;
    return this.take(OperandKind.IdRef, name) && this.take(second, name);
  }

  private takeLiteral(kind: OperandKind, word: number): boolean {
    switch (kind) {
      case OperandKind.LiteralString:
        this.lastDecidingWord = this.count;
        for (let at = this.understood; at < this.count; at++) {
          if (endsString(this.words[this.start + at])) return this.mark(kind, at - this.understood + 1);
        }
        return this.fail("malformed", `a string in ${opName(this.op)} has no terminating nul`);
      case OperandKind.LiteralContextDependentNumber:
        return this.mark(kind, this.count - this.understood);
      case OperandKind.LiteralExtInstInteger:
        this.lastDecidingWord = this.op === Op.ExtInst ? this.understood : this.count;
        return this.mark(kind, 1) && this.takeExtended(word >>> 0);
      case OperandKind.LiteralSpecConstantOpInteger: {
        this.lastDecidingWord = this.understood;
        const entry = instructions.get(word);
        if (!entry?.hasType || word === Op.SpecConstantOp) {
          return this.fail("malformed", `opcode ${word >>> 0} cannot be the operation of OpSpecConstantOp`);
        }
        return this.mark(kind, 1) && this.takeLast(entry.operands, entry.name);
      }
      default:
        return this.mark(kind, 1);
    }
  }

  private takeExtended(instruction: number): boolean {
    const imported = this.context.importOf(this.words[this.start]);
    if (!imported) return this.fail("malformed", `the set of ${opName(this.op)} is not an OpExtInstImport`);
    const entry = imported.table?.get(instruction);
    // Every operand of a non-semantic instruction is an id, and later revisions may add more.
    if (imported.isNonSemantic) return this.takeAll(ALL_IDS);
    if (entry) return this.takeLast(entry.operands, entry.name);
    return this.fail("unknown", `instruction ${instruction} of the set ${JSON.stringify(imported.name)} is unknown`);
  }

  /** Takes operands that replace whatever the core grammar lists next. */
  private takeLast(specs: readonly OperandSpec[], name: string): boolean {
    if (!this.takeAll(specs)) return false;
    return this.understood === this.count || this.fail("malformed", `${name} has more operands than it can take`);
  }
}

/** Whether a word of a literal string holds its terminating nul. */
export function endsString(word: number): boolean {
  return ((word - 0x01010101) & ~word & 0x80808080) !== 0;
}
