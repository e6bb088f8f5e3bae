import { type Fn, type Inst, NONE, PseudoOp, Role, Section } from "../ir/handles.js";
import { Ir } from "../ir/ir.js";
import type { Loader } from "../ir/loader.js";
import { roleOfId } from "../ir/operand-editor.js";
import { HEADER_WORDS } from "../ir/traversal.js";
import { type Diagnostic, SpirvError } from "../spirv/diagnostic.js";
import { Op } from "../spirv/enums.js";
import { describeImport, type ExtImport, ExtSet, opName } from "../spirv/grammar.js";
import { Trait, traitsOf } from "../spirv/opcodes.js";
import { IRREGULAR, layoutOf } from "../spirv/operand-layout.js";
import { OpSource } from "../spirv/operand-names.js";
import { OperandClassifier } from "../spirv/operands.js";
import { decodeString } from "../spirv/strings.js";
import { bytesToWords } from "./binary.js";
import { type FaultSink, Placement } from "./placement.js";

const MAX_FAULTS = 100;

export interface DecodeOptions {
  /** Let a placeholder stand for each undefined id, for the validator to report. Such an IR is fit for nothing else. */
  readonly keepsUndefinedIds?: boolean;
}

/** Builds the IR of a binary. It throws for what the IR cannot hold, and leaves lesser faults in `readFaults`. */
export function decode(bytes: Uint8Array, { keepsUndefinedIds = false }: DecodeOptions = {}): Ir {
  const { words, bigEndian } = bytesToWords(bytes);
  const ir = new Ir(words.length);
  ir.header = { version: words[1] >>> 0, generator: words[2], bound: words[3] >>> 0, schema: words[4], bigEndian };
  try {
    new Decoder(ir, words).run(keepsUndefinedIds);
  } catch (error) {
    ir.dispose();
    throw error;
  }
  return ir;
}

class Decoder implements FaultSink {
  /** Ids far beyond the size of the file go to a map, so that no header can make us allocate. */
  private readonly byId: Int32Array;
  private readonly loader: Loader;
  private readonly bySparseId = new Map<number, Inst>();
  private readonly imports = new Map<number, ExtImport>();
  private readonly faults: Diagnostic[] = [];
  private readonly undefinedIds: Diagnostic[] = [];
  private readonly pinned: Inst[] = [];
  private readonly frozenAt: Inst[] = [];
  private readonly classifier = new OperandClassifier({
    importOf: (id) => this.imports.get(id),
    caseWords: (id) => this.ir.syntax.caseWords(this.lookUp(id)),
  });
  /** The first word of the current instruction. */
  private at = HEADER_WORDS;
  private hasUnknownOpcode = false;

  constructor(
    private readonly ir: Ir,
    private readonly words: Int32Array,
  ) {
    this.loader = ir.loader();
    this.byId = new Int32Array(Math.min(ir.header.bound, 4 * words.length));
  }

  run(keepsUndefinedIds: boolean): void {
    const { ir, words } = this;
    const firstInst = ir.handleBound as Inst;
    this.loader.begin(this.countInstructions(), words.length);
    this.defineAll();
    const placement = new Placement(ir, this.loader, this);
    this.readAll(firstInst, placement);
    placement.endModule();
    if (this.undefinedIds.length > 0 && !this.hasUnknownOpcode && !keepsUndefinedIds)
      throw new SpirvError([...this.faults, ...this.undefinedIds]);
    if (this.pinned.length > 0) ir.append(Section.Hidden, ir.create(PseudoOp.Pin, NONE, this.pinned));
    for (const unknown of this.frozenAt) {
      const fn = ir.op(unknown) === Op.Function ? (unknown as Fn) : ir.functionOf(unknown);
      if (fn) this.loader.freeze(fn);
    }
    ir.readFaults = this.faults;
    this.loader.end();
  }

  fault(code: string, message: string): void {
    if (this.faults.length < MAX_FAULTS) this.faults.push(this.diagnostic(code, message));
  }

  fatal(code: string, message: string): never {
    throw new SpirvError([...this.faults, this.diagnostic(code, message)]);
  }

  private diagnostic(code: string, message: string): Diagnostic {
    return { severity: "error", code, message, word: this.at };
  }

  /** Also checks that the instructions have possible lengths, and fill the file exactly. */
  private countInstructions(): number {
    const { words } = this;
    let count = 0;
    for (let at = HEADER_WORDS, length = 0; at < words.length; at += length, count++) {
      const op: Op = words[at] & 0xffff;
      length = words[at] >>> 16;
      if (length < headWords(traitsOf(op)) || at + length > words.length || (op === Op.FunctionEnd && length > 1)) {
        this.at = at;
        this.badLength(op);
      }
    }
    return count;
  }

  /** Gives every instruction a handle first, since operands can refer forward. */
  private defineAll(): void {
    const { loader, words, byId } = this;
    for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
      const op: Op = words[at] & 0xffff;
      if (op === Op.FunctionEnd) continue;
      const traits = traitsOf(op);
      const head = headWords(traits);
      const id = traits & Trait.HasResult ? words[at + head - 1] : 0;
      const inst = loader.declare(op, id, (words[at] >>> 16) - head);
      if (!(traits & Trait.HasResult)) continue;
      this.at = at;
      if (id > 0 && id < byId.length && byId[id] === 0) byId[id] = inst;
      else this.define(id, inst);
      if (op === Op.ExtInstImport) this.noteImport(id, at + head, at + (words[at] >>> 16));
    }
  }

  private noteImport(id: number, start: number, end: number): void {
    this.imports.set(id, describeImport(decodeString(this.words, start, end)));
  }

  private readAll(firstInst: Inst, placement: Placement): void {
    const { ir, loader, words, byId, classifier } = this;
    let inst = firstInst;
    for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
      const op: Op = words[at] & 0xffff;
      this.at = at;
      if (op === Op.FunctionEnd) {
        placement.endFunction();
        continue;
      }
      const traits = traitsOf(op);
      if (traits & Trait.HasType) loader.initType(inst, this.resolve(words[at + 1]));
      const start = at + headWords(traits);
      const count = ir.operandCount(inst);
      if (op === Op.Phi && count % 2 !== 0) this.fatal("operand/malformed", "OpPhi has a value without a parent block");
      const layout = layoutOf(classifier, op, traits, words, start, count);
      const role = traits & Trait.Annotation ? Role.Target : Role.Use;
      const hasOneRole =
        role === Role.Target
          ? layout === 1
          : layout !== IRREGULAR && op !== Op.GroupDecorate && op !== Op.GroupMemberDecorate;
      if (!hasOneRole || !loader.initOperands(inst, words, start, layout, role, byId))
        this.readOperands(inst, op, start, count);
      placement.place(inst++ as Inst, op, traits);
    }
    this.at = words.length;
  }

  private badLength(op: Op): never {
    const [length, left] = [this.words[this.at] >>> 16, this.words.length - this.at];
    if (length <= left) this.fatal("binary/word-count", `${opName(op)} cannot have a word count of ${length}`);
    this.fatal("binary/truncated", `the module is truncated: ${opName(op)} needs ${length} words, but ${left} remain`);
  }

  private define(id: number, inst: Inst): void {
    const { bound } = this.ir.header;
    if (id === 0 || id >>> 0 >= bound) {
      this.fatal("id/bound", `result id ${id >>> 0} must be at least 1 and below the header's bound of ${bound}`);
    }
    if (this.lookUp(id)) this.fatal("id/duplicate", `id %${id >>> 0} is defined more than once`);
    this.bind(id, inst);
  }

  private bind(id: number, inst: Inst): void {
    if (id >>> 0 < this.byId.length) this.byId[id] = inst;
    else this.bySparseId.set(id, inst);
  }

  private lookUp(id: number): Inst {
    return id >>> 0 < this.byId.length ? (this.byId[id] as Inst) : (this.bySparseId.get(id) ?? NONE);
  }

  private resolve(id: number): Inst {
    return this.lookUp(id) || this.standIn(id);
  }

  private standIn(id: number): Inst {
    const message = `${opName(this.words[this.at] & 0xffff)} refers to %${id >>> 0}, which is never defined`;
    if (id === 0) this.fatal("id/undefined", message);
    if (this.undefinedIds.length < MAX_FAULTS) this.undefinedIds.push(this.diagnostic("id/undefined", message));
    const placeholder = this.loader.placeholder(id);
    this.bind(id, placeholder);
    return placeholder;
  }

  private readOperands(inst: Inst, op: Op, start: number, count: number): void {
    const { loader, words } = this;
    this.classify(inst, op, start, count);
    const isText = op === Op.String || op === Op.Source || op === Op.SourceContinued;
    const end = isText ? Math.min(count, OpSource.Source) : count;
    if (isText) loader.initLiterals(inst, end, words, start + end);
    for (let i = 0; i < end; i++) {
      const word = words[start + i];
      if (this.classifier.isId(i)) loader.initOperand(inst, i, this.resolve(word), roleOfId(op, traitsOf(op), i));
      else loader.initOperand(inst, i, word, Role.Literal);
    }
  }

  private classify(inst: Inst, op: Op, start: number, count: number): void {
    const fault = this.classifier.classify(op, this.words, start, count);
    if (!fault) return;
    if (fault.kind === "malformed") this.fatal("operand/malformed", fault.message);
    const isInUnknownSet = op === Op.ExtInst && this.imports.get(this.words[start])?.set === ExtSet.Unknown;
    // The validator reports an unknown set once, at its import.
    if (!isInUnknownSet) this.fault("operand/unknown", fault.message);
    // Ids and literals look alike here: keep whatever these words might name, and leave the function alone.
    this.ir.hasUnknownWords = true;
    this.hasUnknownOpcode ||= !(traitsOf(op) & Trait.Known);
    const first = traitsOf(op) & Trait.Annotation ? 0 : this.classifier.understood;
    for (let i = first; i < count; i++) {
      const named = this.lookUp(this.words[start + i]);
      if (!named) continue;
      this.pinned.push(named);
      if (first === 0 && i === 0) this.frozenAt.push(named);
    }
    this.frozenAt.push(inst);
  }
}

/** The words before the operands: the opcode, and the result type and id where there are any. */
function headWords(traits: number): number {
  return 1 + (traits & Trait.HasType ? 1 : 0) + (traits & Trait.HasResult ? 1 : 0);
}
