import { Op } from "../spirv/enums.js";
import { DebugRecords } from "./debug-records.js";
import { type Block, type Container, type Fn, type Inst, NONE, PseudoOp, Role, Section, type Use } from "./handles.js";
import { definesEdges, OperandEditor } from "./operand-editor.js";
import { ERASED } from "./reader.js";
import { SmallSet } from "./small-set.js";

/** Placing, moving and erasing instructions, blocks and functions. Placing something that has a place moves it. */
export class ListEditor extends OperandEditor {
  readonly debugRecords = new DebugRecords();
  /** What a debug mention refers to once its value is erased: a DebugInfoNone, while debug information is lifted. */
  debugNone: Inst = NONE;
  /** Every kind of decoration that the module has had, so that looking for an absent kind is free. */
  protected decorationKinds = new SmallSet();

  append<T extends Inst>(container: Container, inst: T): T {
    this.prepareFor(container, inst);
    this.attach(inst, container, this.lasts[container], NONE);
    return inst;
  }

  prepend<T extends Inst>(container: Container, inst: T): T {
    this.prepareFor(container, inst);
    this.attach(inst, container, NONE, this.firsts[container]);
    return inst;
  }

  insertBefore<T extends Inst>(anchor: Inst, inst: T): T {
    this.prepareFor(this.parents[anchor], inst);
    this.attach(inst, this.parents[anchor], this.prevs[anchor], anchor);
    return inst;
  }

  insertAfter<T extends Inst>(anchor: Inst, inst: T): T {
    this.prepareFor(this.parents[anchor], inst);
    this.attach(inst, this.parents[anchor], anchor, this.nexts[anchor]);
    return inst;
  }

  /** Moves `from` and all that follows it in its block to the end of another block, debug records included. */
  moveTail(from: Inst, block: Block): void {
    for (let inst = from, next = from; inst; inst = next) {
      next = this.next(inst);
      this.unlist(inst);
      this.attach(inst, block, this.lasts[block], NONE);
    }
  }

  /** Moves what precedes `until` in its block to the end of another block, debug records included. */
  moveHead(until: Inst, block: Block): void {
    const source = this.parents[until] as Block;
    if (!this.debugRecords.isEmpty) this.debugRecords.move(source, this.last(block) || block);
    for (let inst = this.first(source); inst !== until; inst = this.first(source)) {
      this.unlist(inst);
      this.attach(inst, block, this.lasts[block], NONE);
    }
  }

  /** Replaces every use of an instruction, and erases it. */
  replace(inst: Inst, value: Inst): void {
    this.replaceAllUses(inst, value);
    this.erase(inst);
  }

  /**
   * Erases an instruction, block or function with all that it holds, and their names and decorations.
   * Uses may remain for the moment, as in a dead cycle; they must be gone when the pass ends.
   */
  erase(inst: Inst): void {
    if (this.parents[inst] === ERASED) return;
    if (this.lasts[inst] !== NONE) this.eraseContents(inst);
    const parent = this.parents[inst];
    if (parent === Section.Annotations) this.touchTarget(inst);
    else if (this.locations[inst] !== NONE) this.keepPlaceOf(inst);
    this.detach(inst);
    this.discard(inst);
    if (!this.debugRecords.isEmpty) for (const record of this.debugRecords.take(inst)) this.erase(record);
    if (this.ops[inst] === Op.Function) this.stateOf(inst as Fn).cache.length = 0;
  }

  /** Takes an instruction out of its list, keeping its operands and uses. Debug records stay where it was. */
  detach(inst: Inst): void {
    const parent = this.parents[inst];
    if (parent <= 0) return;
    if (!this.debugRecords.isEmpty && this.ops[parent] === Op.Label) {
      this.debugRecords.move(inst, (this.prevs[inst] || parent) as Inst);
    }
    this.unlist(inst);
  }

  /** Adds a debug record, after those of `anchor`, which says that the code of a source position ran there. */
  addStatement(anchor: Inst, location: Inst): void {
    const statement = this.allocate(PseudoOp.Statement, 0, 0);
    this.setLocation(statement, location);
    this.debugRecords.add(anchor, statement);
  }

  /** Numbers the blocks of a function from 0 again. Analyses of it that are still held become meaningless. */
  renumberBlocks(fn: Fn): void {
    const state = this.stateOf(fn);
    state.blockBound = 0;
    state.cache.length = 0;
    for (let child = this.firsts[fn]; child; child = this.nexts[child]) {
      if (this.ops[child] === Op.Label) this.extras[child] = state.blockBound++;
    }
  }

  /** A small number that is unique in the block's function and lasts while the block stays there. */
  blockNumber(block: Block): number {
    return this.extras[block];
  }

  protected noteDecorationKind(annotation: Inst): void {
    const op: Op = this.ops[annotation];
    if (op === Op.DecorationGroup || op === Op.GroupDecorate || op === Op.GroupMemberDecorate) return;
    this.decorationKinds.add(this.literal(annotation, isMemberDecoration(op) ? 2 : 1));
  }

  /** The last instruction to go from a run with one source position leaves a statement record. */
  private keepPlaceOf(inst: Inst): void {
    const location = this.locationOf(inst);
    const block = this.parent(inst) as Inst;
    const op = this.op(inst);
    if (this.op(block) !== Op.Label || op === Op.Variable || op === Op.Phi || op === PseudoOp.Statement) return;
    const isShared = this.locationOf(this.prev(inst)) === location || this.locationOf(this.next(inst)) === location;
    if (!isShared) this.addStatement(this.prev(inst) || block, location);
  }

  private eraseContents(container: Inst): void {
    const isPlainBlock = this.ops[container] === Op.Label && this.debugRecords.isEmpty;
    if (!isPlainBlock) {
      while (this.lasts[container]) this.erase(this.last(container));
      return;
    }
    // The list goes as a whole, so its links need no mending on the way.
    this.touch(container);
    this.touchEdges(container as Block);
    for (let inst = this.last(container); inst; inst = this.prev(inst)) {
      this.stamps[inst] = this.clock;
      this.nexts[inst] = NONE;
      this.discard(inst);
    }
    this.firsts[container] = this.lasts[container] = NONE;
  }

  private discard(inst: Inst): void {
    this.parents[inst] = ERASED;
    this.unlinkOperands(inst);
    this.countResultOf(this.typeOf(inst), -1);
    while (this.weakHeads[inst]) this.dropWeakUse(this.firstWeakUse(inst), inst);
  }

  private unlist(inst: Inst): void {
    const parent = this.parents[inst];
    const prev = this.prevs[inst];
    const next = this.nexts[inst];
    this.noteMove(inst);
    if (prev) this.nexts[prev] = next;
    else this.firsts[parent] = next;
    if (next) this.prevs[next] = prev;
    else this.lasts[parent] = prev;
    this.parents[inst] = NONE;
  }

  private prepareFor(container: number, inst: Inst): void {
    const entersFunction = this.ops[inst] === Op.Label && this.parents[inst] !== container;
    this.detach(inst);
    if (entersFunction) this.extras[inst] = this.stateOf(container as Fn).blockBound++;
  }

  private attach(inst: Inst, parent: number, prev: number, next: number): void {
    this.parents[inst] = parent;
    this.prevs[inst] = prev;
    this.nexts[inst] = next;
    if (prev) this.nexts[prev] = inst;
    else this.firsts[parent] = inst;
    if (next) this.prevs[next] = inst;
    else this.lasts[parent] = inst;
    if (parent === Section.Globals) this.unhashedGlobals.push(inst);
    else if (parent === Section.Annotations) {
      this.noteDecorationKind(inst);
      if (this.counts[inst] > 0) this.touchTarget(inst);
    }
    this.noteMove(inst);
  }

  private noteMove(inst: Inst): void {
    this.touch(inst);
    const op: Op = this.ops[inst];
    if (definesEdges(op)) this.touchEdges((op === Op.Label ? inst : this.parents[inst]) as Block);
  }

  private dropWeakUse(use: Use, erased: Inst): void {
    const user = this.user(use);
    const op = this.op(user);
    if (this.roles[use] === Role.DebugUse) {
      this.setUse(use, this.debugNone === erased ? NONE : this.debugNone);
    } else if (op === Op.GroupDecorate || op === Op.GroupMemberDecorate) {
      const operands = this.operands(user);
      operands.splice(this.useIndex(use), op === Op.GroupDecorate ? 1 : 2);
      if (operands.length > 1) this.setOperands(user, operands);
      else this.erase(user);
    } else {
      this.erase(user);
    }
  }
}

export function isMemberDecoration(op: Op): boolean {
  return op === Op.MemberDecorate || op === Op.MemberDecorateString || op === Op.MemberDecorateIdEXT;
}
