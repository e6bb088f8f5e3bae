import type { Diagnostic } from "../spirv/diagnostic.js";
import { Op } from "../spirv/enums.js";
import { Version } from "../spirv/version.js";
import { Constants, type ReadonlyConstants } from "./constants.js";
import { DebugInfo, type ReadonlyDebugInfo } from "./debug-info.js";
import { Decorations, type ReadonlyDecorations } from "./decorations.js";
import { Features, type ReadonlyFeatures } from "./features.js";
import { Flow } from "./flow.js";
import type { Block, Container, Fn, Inst, Role, Use } from "./handles.js";
import { History, type ReadonlyHistory } from "./history.js";
import { Interner } from "./interner.js";
import { ListEditor } from "./list-editor.js";
import { Loader } from "./loader.js";
import { Names, type ReadonlyNames } from "./names.js";
import { OperandEditor } from "./operand-editor.js";
import type { Parts } from "./parts.js";
import { Reader } from "./reader.js";
import { Storage } from "./storage.js";
import { Syntax } from "./syntax.js";
import type { InstMap } from "./tables.js";
import { type ReadonlyTypes, Types } from "./types.js";
import { Uses } from "./uses.js";

/** The header words of a module (§2.3), and the byte order that it came in. */
export interface Header {
  version: Version;
  generator: number;
  /** The output's bound is at least this. */
  bound: number;
  schema: number;
  bigEndian: boolean;
}

/** A module without its edits: what analyses, the validator and the interpreter take. */
export interface ReadonlyIr extends Reader {
  readonly header: Readonly<Header>;
  /** Faults that the decoder could read past. The validator reports them. */
  readonly readFaults: readonly Diagnostic[];
  /** Some instruction or enumerant is outside the grammar, so no id may be renumbered or reused. */
  readonly hasUnknownWords: boolean;
  /** Cached module-wide analyses, and how often each analysis was computed and reused, by the slot of each. */
  readonly analyses: { cache: unknown[]; computed: number[]; reused: number[] };
  readonly uses: Uses;
  readonly flow: Flow;
  readonly syntax: Syntax;
  readonly history: ReadonlyHistory;
  readonly debug: ReadonlyDebugInfo;
  readonly names: ReadonlyNames;
  readonly types: ReadonlyTypes;
  readonly constants: ReadonlyConstants;
  readonly decorations: ReadonlyDecorations;
  readonly features: ReadonlyFeatures;
  /** An independent copy in which every handle means the same. */
  clone(): Ir;
}

/** A mutable SPIR-V module. Every edit keeps the use lists and the stamps right. Placing what has a place moves it. */
export class Ir extends Reader implements ReadonlyIr {
  header: Header = { version: Version.V1_6, generator: 0, bound: 1, schema: 0, bigEndian: false };
  readFaults: readonly Diagnostic[] = [];
  hasUnknownWords = false;
  readonly analyses = { cache: [] as unknown[], computed: [] as number[], reused: [] as number[] };

  readonly uses: Uses;
  readonly flow: Flow;
  readonly syntax: Syntax;
  readonly history: ReadonlyHistory;
  readonly debug: DebugInfo;
  readonly names: Names;
  readonly types: Types;
  readonly constants: Constants;
  readonly decorations: Decorations;
  readonly features: Features;

  private readonly parts: Parts;
  private readonly operandEditor: OperandEditor;
  private readonly listEditor: ListEditor;
  private readonly interner: Interner;

  constructor(expectedWords = 0) {
    super(new Storage(expectedWords));
    const { store } = this;
    const history = new History(store);
    this.history = history;
    this.uses = new Uses(store);
    this.flow = new Flow(this, store);
    this.syntax = new Syntax(this, store);
    this.debug = new DebugInfo(store);
    this.operandEditor = new OperandEditor(store, history, this.syntax);
    this.listEditor = new ListEditor(store, history, this.operandEditor, this.debug);
    const { uses, syntax, operandEditor: operands, listEditor: lists } = this;
    this.parts = { reader: this, uses, syntax, history, operands, lists };
    this.names = new Names(this.parts);
    this.decorations = new Decorations(this.parts);
    this.features = new Features(this.parts);
    this.interner = new Interner(this.parts, this.decorations);
    this.types = new Types(this, this.interner);
    this.constants = new Constants(this, this.interner, this.types);
  }

  /** A new instruction in no list. The grammar decides which operands are handles and which are literals. */
  create(op: Op, type: Inst, operands: readonly number[]): Inst {
    return this.operandEditor.create(op, type, operands);
  }

  /** A new, empty block in no function. */
  createBlock(): Block {
    return this.store.allocate(Op.Label, 0, 0) as Block;
  }

  /** A copy in no list, at the same source position, without names, decorations or children. `map` replaces operands. */
  copy(source: Inst, map?: InstMap): Inst {
    return this.operandEditor.copy(source, map);
  }

  /** The undecorated type or constant of this form, added to the module if need be. */
  intern(op: Op, type: Inst, operands: readonly number[]): Inst {
    return this.interner.intern(op, type, operands);
  }

  /** The undecorated type or constant of this form, or NONE. */
  findInterned(op: Op, type: Inst, operands: readonly number[]): Inst {
    return this.interner.find(op, type, operands);
  }

  setOperand(inst: Inst, index: number, value: Inst): void {
    this.operandEditor.setOperand(inst, index, value);
  }

  /** Points one use at another value. It leaves its list, so a loop over uses reads `uses.next` first. */
  setUse(use: Use, value: Inst): void {
    this.operandEditor.setUse(use, value);
  }

  /** Changes a literal in a way that leaves the kinds of the other operands as they are. */
  setLiteral(inst: Inst, index: number, value: number): void {
    this.operandEditor.setLiteral(inst, index, value);
  }

  /** Makes an id operand a debug mention, or a real use again. */
  setOperandRole(inst: Inst, index: number, role: Role.Use | Role.DebugUse): void {
    this.operandEditor.setOperandRole(inst, index, role);
  }

  setOperands(inst: Inst, operands: readonly number[]): void {
    this.operandEditor.rewrite(inst, this.op(inst), operands);
  }

  /** Turns an instruction into another in place. It keeps its type, id, uses and decorations. */
  rewrite(inst: Inst, op: Op, operands: readonly number[]): void {
    this.operandEditor.rewrite(inst, op, operands);
  }

  /** Adds an id operand at the end, in amortized constant time. */
  appendOperand(inst: Inst, value: Inst): void {
    this.operandEditor.appendOperand(inst, value);
  }

  addIncoming(phi: Inst, value: Inst, predecessor: Block): void {
    this.operandEditor.appendOperand(phi, value);
    this.operandEditor.appendOperand(phi, predecessor);
  }

  setType(inst: Inst, type: Inst): void {
    this.operandEditor.setType(inst, type);
  }

  /** Chooses the id that an instruction is encoded with; 0 lets the encoder choose. */
  setInputId(inst: Inst, id: number): void {
    this.operandEditor.setInputId(inst, id);
  }

  setIdBound(bound: number): void {
    if (this.header.bound === bound) return;
    this.header.bound = bound;
    this.parts.history.clock++;
  }

  /** Moves every use, debug mention and result type to `value`. Names and decorations stay behind. */
  replaceAllUses(def: Inst, value: Inst): void {
    this.operandEditor.replaceAllUses(def, value);
  }

  /** Replaces every use of an instruction, and erases it. */
  replace(inst: Inst, value: Inst): void {
    this.operandEditor.replaceAllUses(inst, value);
    this.listEditor.erase(inst);
  }

  append<T extends Inst>(container: Container, inst: T): T {
    return this.listEditor.append(container, inst);
  }

  prepend<T extends Inst>(container: Container, inst: T): T {
    return this.listEditor.prepend(container, inst);
  }

  insertBefore<T extends Inst>(anchor: Inst, inst: T): T {
    return this.listEditor.insertBefore(anchor, inst);
  }

  insertAfter<T extends Inst>(anchor: Inst, inst: T): T {
    return this.listEditor.insertAfter(anchor, inst);
  }

  /** Moves `from` and all that follows it in its block to the end of another block, debug records included. */
  moveTail(from: Inst, block: Block): void {
    this.listEditor.moveTail(from, block);
  }

  /** Moves what precedes `until` in its block to the end of another block, debug records included. */
  moveHead(until: Inst, block: Block): void {
    this.listEditor.moveHead(until, block);
  }

  /** Takes an instruction out of its list, keeping its operands and uses. Debug records stay where it was. */
  detach(inst: Inst): void {
    this.listEditor.detach(inst);
  }

  /**
   * Erases an instruction, block or function with all that it holds, and their names and decorations.
   * Uses may remain for the moment, as in a dead cycle; they must be gone when the pass ends.
   */
  erase(inst: Inst): void {
    this.listEditor.erase(inst);
  }

  /** Numbers the blocks of a function from 0 again. Analyses of it that are still held become meaningless. */
  renumberBlocks(fn: Fn): void {
    this.listEditor.renumberBlocks(fn);
  }

  /** For the decoder, which fills a new module in bulk. */
  loader(): Loader {
    return new Loader(this.store, this.parts);
  }

  clone(): Ir {
    const copy = new Ir();
    copy.restore(this);
    return copy;
  }

  /** Makes this module a copy of `source`, stamps included. */
  restore(source: Ir): void {
    this.store.copyFrom(source.store);
    this.parts.history.copyFrom(source.parts.history);
    this.listEditor.decorationKinds = source.listEditor.decorationKinds.copy();
    this.debug.copyFrom(source.debug);
    this.interner.copyFrom(source.interner);
    this.header = { ...source.header };
    this.readFaults = source.readFaults;
    this.names.inText = source.names.inText;
    this.hasUnknownWords = source.hasUnknownWords;
    this.analyses.cache.length = 0;
    this.features.forget();
    this.syntax.forgetImports();
  }

  /** The memory that the module's arrays take, in bytes. */
  get storageBytes(): number {
    return this.store.bytes;
  }

  /** Hands the storage on to later modules. Optional, and this module must not be used again. */
  dispose(): void {
    this.store.dispose();
  }
}
