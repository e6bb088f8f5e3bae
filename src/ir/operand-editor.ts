import { Op } from "../spirv/enums.js";
import { describeImport, type ExtImport } from "../spirv/grammar.js";
import { Trait, traitsOf } from "../spirv/opcodes.js";
import { IRREGULAR, idEnd, layoutOf, literalAmongIds } from "../spirv/operand-layout.js";
import { OperandClassifier, type OperandFault } from "../spirv/operands.js";
import { type Block, type Fn, type Inst, NONE, PseudoOp, Role, Section, type Use } from "./handles.js";
import { Reader } from "./reader.js";
import type { InstMap } from "./tables.js";

/** What the IR keeps per function. */
export interface FunctionState {
  /** The time of the last edit to its blocks or the edges between them. */
  edgeStamp: number;
  /** Every block's number is below this. */
  blockBound: number;
  /** It holds an instruction outside the grammar, so passes leave it alone. */
  frozen: boolean;
  /** Cached analyses, by the slot of each. */
  readonly cache: unknown[];
}

/** Creating instructions and editing their operands. Every edit keeps the use lists and the stamps right. */
export class OperandEditor extends Reader {
  /** Counts edits. A pass changed the module exactly if this moved. */
  clock = 0;
  /** The time of the last in-place edit to a type, constant or global variable, or to the ids that decorate one. */
  globalEditStamp = 0;

  /** Whether the module has ever had an OpLine or OpNoLine. */
  mayHaveLines = false;

  protected functionStates: FunctionState[] = [];
  /** Globals that the interner has yet to see in their present form. */
  protected unhashedGlobals: Inst[] = [];
  private readonly imports = new Map<Inst, ExtImport>();
  private readonly classifier = new OperandClassifier({
    importOf: (set) => this.importOf(set as Inst),
    caseWords: (selector) => this.caseWords(selector as Inst),
  });

  /** What an OpExtInstImport imports; undefined for any other instruction. */
  importOf(set: Inst): ExtImport | undefined {
    let imported = this.imports.get(set);
    if (!imported && this.ops[set] === Op.ExtInstImport) {
      imported = describeImport(this.string(set, 0));
      this.imports.set(set, imported);
    }
    return imported;
  }

  /** How many words each case literal of an OpSwitch on `selector` takes. */
  caseWords(selector: Inst): number {
    const type = this.typeOf(selector);
    return this.op(type) === Op.TypeInt && this.literal(type, 0) > 32 ? 2 : 1;
  }

  /** The grammar's kind for each operand word, valid until the next call or edit. */
  operandKinds(inst: Inst): Uint8Array {
    this.checkOperands(inst);
    return this.classifier.kinds;
  }

  /** Why the operands do not fit the grammar, if they do not. */
  checkOperands(inst: Inst): OperandFault | undefined {
    return this.classifier.classify(this.ops[inst], this.words, this.starts[inst], this.counts[inst]);
  }

  /** A new instruction in no list. The grammar decides which operands are handles and which are literals. */
  create(op: Op, type: Inst, operands: readonly number[]): Inst {
    const inst = this.allocate(op, 0, operands.length);
    this.initType(inst, type);
    this.writeOperands(inst, operands);
    return inst;
  }

  /** A copy in no list, at the same source position, without names, decorations or children. `map` replaces operands. */
  copy(source: Inst, map?: InstMap): Inst {
    const count = this.counts[source];
    const inst = this.allocate(this.ops[source], 0, count);
    this.initType(inst, this.typeOf(source));
    this.locations[inst] = this.locations[source];
    const from = this.starts[source];
    for (let i = 0; i < count; i++) {
      const word = this.words[from + i] as Inst;
      const role: Role = this.roles[from + i];
      this.initOperand(inst, i, (map && role !== Role.Literal && map.get(word)) || word, role);
    }
    return inst;
  }

  /** An instruction whose type and `count` operands must follow, by `initType` and `initOperand`. */
  allocate(op: Op, id: number, count: number): Inst {
    if (this.instCount >= this.ops.length || this.slotCount + count > this.words.length) this.reserve(1, count);
    const inst = this.instCount;
    this.resultTypes[inst] = this.locations[inst] = this.stamps[inst] = this.extras[inst] = 0;
    this.parents[inst] = this.prevs[inst] = this.nexts[inst] = this.firsts[inst] = this.lasts[inst] = 0;
    this.useHeads[inst] = this.weakHeads[inst] = 0;
    return this.declare(op, id, count);
  }

  /** `allocate`, where room has been made and cleared already, as by `beginLoading`. */
  declare(op: Op, id: number, count: number): Inst {
    const inst = this.instCount++;
    this.ops[inst] = op;
    this.ids[inst] = id;
    this.starts[inst] = this.slotCount;
    this.counts[inst] = count;
    this.slotCount += count;
    if (op === Op.Line || op === Op.NoLine) this.mayHaveLines = true;
    else if (op === Op.Function) {
      this.extras[inst] = this.functionStates.push({ edgeStamp: 0, blockBound: 0, frozen: false, cache: [] }) - 1;
    }
    return inst as Inst;
  }

  initType(inst: Inst, type: Inst): void {
    this.resultTypes[inst] = type;
    this.countResultOf(type, 1);
  }

  initOperand(inst: Inst, index: number, word: number, role: Role): void {
    const slot = this.starts[inst] + index;
    this.words[slot] = word;
    this.roles[slot] = role;
    this.owners[slot] = inst;
    if (role !== Role.Literal) this.link(slot);
  }

  setOperand(inst: Inst, index: number, value: Inst): void {
    // In an invalid module a word may be missing, or be a literal because an unknown one came before it.
    if (index >= this.counts[inst] || !this.isIdOperand(inst, index)) throw new Error(`operand ${index} is not an id`);
    this.setUse((this.starts[inst] + index) as Use, value);
  }

  /** Points one use at another value. It leaves its list, so a loop over uses reads `nextUse` first. */
  setUse(use: Use, value: Inst): void {
    if (this.words[use] === value) return;
    this.unlink(use);
    this.words[use] = value;
    this.link(use);
    this.edited(this.owners[use] as Inst, this.ops[value] === Op.Label);
  }

  /** Changes a literal in a way that leaves the kinds of the other operands as they are. */
  setLiteral(inst: Inst, index: number, value: number): void {
    const slot = this.starts[inst] + index;
    if (this.words[slot] === (value | 0)) return;
    this.words[slot] = value;
    this.edited(inst, false);
  }

  /** Makes an id operand a debug mention, or a real use again. */
  setOperandRole(inst: Inst, index: number, role: Role.Use | Role.DebugUse): void {
    const slot = this.starts[inst] + index;
    this.unlink(slot);
    this.roles[slot] = role;
    this.link(slot);
  }

  setOperands(inst: Inst, operands: readonly number[]): void {
    this.rewrite(inst, this.ops[inst], operands);
  }

  /** Turns an instruction into another in place. It keeps its type, id, uses and decorations. */
  rewrite(inst: Inst, op: Op, operands: readonly number[]): void {
    const hadEdges = definesEdges(this.ops[inst]);
    this.unlinkOperands(inst);
    if (operands.length > this.counts[inst]) {
      this.reserve(0, operands.length);
      this.starts[inst] = this.slotCount;
      this.slotCount += operands.length;
    }
    this.ops[inst] = op;
    this.counts[inst] = operands.length;
    this.writeOperands(inst, operands);
    this.edited(inst, false);
    if (hadEdges || definesEdges(op)) this.touchEdges(this.parents[inst] as Block);
  }

  /** Adds an id operand at the end, in amortized constant time. */
  appendOperand(inst: Inst, value: Inst): void {
    const count = this.counts[inst];
    const end = this.starts[inst] + count;
    // Spare room after the operands is marked by having the same owner.
    if (end >= this.slotCount || this.owners[end] !== inst) {
      const [from, room] = [this.starts[inst], 2 * count + 2];
      this.unlinkOperands(inst);
      this.reserve(0, room);
      this.starts[inst] = this.slotCount;
      this.owners.fill(inst, this.slotCount, this.slotCount + room);
      this.slotCount += room;
      for (let i = 0; i < count; i++) this.initOperand(inst, i, this.words[from + i], this.roles[from + i]);
    }
    this.counts[inst] = count + 1;
    this.initOperand(inst, count, value, Role.Use);
    this.edited(inst, false);
  }

  setType(inst: Inst, type: Inst): void {
    if (this.resultTypes[inst] === type) return;
    this.countResultOf(this.typeOf(inst), -1);
    this.initType(inst, type);
    this.edited(inst, false);
  }

  /** Moves every use, debug mention and result type to `value`. Names and decorations stay behind. */
  replaceAllUses(def: Inst, value: Inst): void {
    if (def === value) return;
    for (let use = this.useHeads[def], next = 0; use; use = next) {
      next = this.useNexts[use];
      if (this.ops[this.owners[use]] !== PseudoOp.Pin) this.setUse(use as Use, value);
    }
    for (let use = this.weakHeads[def], next = 0; use; use = next) {
      next = this.useNexts[use];
      if (this.roles[use] === Role.DebugUse) this.setUse(use as Use, value);
    }
    for (let inst = 1 as Inst; this.isResultType(def) && inst < this.instCount; inst++) {
      if (this.resultTypes[inst] === def && !this.isErased(inst)) this.setType(inst, value);
    }
  }

  setLocation(inst: Inst, location: Inst): void {
    this.locations[inst] = location;
  }

  /** Chooses the id that an instruction is encoded with; 0 lets the encoder choose. */
  setInputId(inst: Inst, id: number): void {
    if (this.ids[inst] === (id | 0)) return;
    this.ids[inst] = id;
    this.clock++;
  }

  /** The bookkeeping of a function. */
  stateOf(fn: Fn): FunctionState {
    return this.functionStates[this.extras[fn]];
  }

  protected touch(inst: Inst): void {
    const now = ++this.clock;
    this.stamps[inst] = now;
    const parent = this.parents[inst];
    if (parent <= 0) return;
    this.stamps[parent] = now;
    const grandparent = this.parents[parent];
    if (grandparent > 0) this.stamps[grandparent] = now;
  }

  protected touchEdges(block: Block): void {
    if (block <= 0) return;
    const fn = this.parents[block] as Fn;
    if (fn > 0 && this.ops[fn] === Op.Function) this.stateOf(fn).edgeStamp = ++this.clock;
  }

  protected unlinkOperands(inst: Inst): void {
    const start = this.starts[inst];
    for (let slot = start + this.counts[inst] - 1; slot >= start; slot--) {
      if (this.roles[slot] !== Role.Literal) this.unlink(slot);
    }
  }

  protected countResultOf(type: Inst, change: number): void {
    // In an invalid module a result type can be a label or a function, whose entries mean something else.
    if (type !== NONE && this.ops[type] !== Op.Label && this.ops[type] !== Op.Function) this.extras[type] += change;
  }

  /** A change to a decoration is a change to what it decorates. */
  protected touchTarget(annotation: Inst): void {
    const target = this.operand(annotation, 0);
    if (this.roles[this.starts[annotation]] !== Role.Target || this.isErased(target)) return;
    this.touch(target);
    if (this.parents[target] === Section.Globals) this.unhashedGlobals.push(target);
  }

  protected forgetImports(): void {
    this.imports.clear();
  }

  private edited(inst: Inst, mayChangeEdges: boolean): void {
    this.touch(inst);
    const parent = this.parents[inst];
    if (parent === Section.Globals) {
      this.globalEditStamp = this.clock;
      this.unhashedGlobals.push(inst);
    } else if (parent === Section.Annotations) {
      this.touchTarget(inst);
      if (this.ops[inst] === Op.DecorateId || this.ops[inst] === Op.MemberDecorateIdEXT)
        this.globalEditStamp = this.clock;
    } else if (parent === Section.Imports) this.forgetImports();
    else if (mayChangeEdges && this.ops[inst] !== Op.Phi) this.touchEdges(parent as Block);
  }

  private writeOperands(inst: Inst, operands: readonly number[]): void {
    const op: Op = this.ops[inst];
    const traits = traitsOf(op);
    const count = operands.length;
    const start = this.starts[inst];
    for (let i = 0; i < count; i++) this.words[start + i] = operands[i];
    const layout = op >= PseudoOp.Pin ? count : layoutOf(this.classifier, op, traits, this.words, start, count);
    if (layout === IRREGULAR) this.checkOperands(inst);
    for (let i = 0; i < count; i++) {
      const isId = layout === IRREGULAR ? this.classifier.isId(i) : i < idEnd(layout) && i !== literalAmongIds(layout);
      this.initOperand(inst, i, operands[i], isId ? roleOfId(op, traits, i) : Role.Literal);
    }
  }

  private link(slot: number): void {
    const def = this.words[slot];
    const isReal = this.roles[slot] === Role.Use;
    const head = isReal ? this.useHeads[def] : this.weakHeads[def];
    this.usePrevs[slot] = 0;
    this.useNexts[slot] = head;
    if (head) this.usePrevs[head] = slot;
    if (isReal) this.useHeads[def] = slot;
    else this.weakHeads[def] = slot;
  }

  private unlink(slot: number): void {
    const prev = this.usePrevs[slot];
    const next = this.useNexts[slot];
    if (next) this.usePrevs[next] = prev;
    if (prev) this.useNexts[prev] = next;
    else if (this.roles[slot] === Role.Use) this.useHeads[this.words[slot]] = next;
    else this.weakHeads[this.words[slot]] = next;
  }
}

/** Whether the id at operand `index` is the target of a name or decoration, or an ordinary use. */
export function roleOfId(op: Op, traits: number, index: number): Role {
  if (index === 0) return traits & Trait.Annotation ? Role.Target : Role.Use;
  return op === Op.GroupDecorate || op === Op.GroupMemberDecorate ? Role.Target : Role.Use;
}

/** Merge instructions, labels and branches have consecutive opcodes. */
export function definesEdges(op: Op): boolean {
  return op >= Op.LoopMerge && op <= Op.Switch;
}
