import { Op } from "../spirv/enums.js";
import { isMemberDecoration } from "../spirv/opcodes.js";
import { OpDecorate, OpMemberDecorate } from "../spirv/operand-names.js";
import type { DebugInfo } from "./debug-info.js";
import { type Block, type Container, type Fn, type Inst, NONE, PseudoOp, Role, Section, type Use } from "./handles.js";
import type { History } from "./history.js";
import { definesEdges, type OperandEditor } from "./operand-editor.js";
import { SmallSet } from "./small-set.js";
import { ERASED, type Storage } from "./storage.js";

/** Places, moves and erases instructions, blocks and functions. `Ir` documents each edit. */
export class ListEditor {
  /** Every kind of decoration that the module has had, so that looking for an absent kind is free. */
  decorationKinds = new SmallSet();

  constructor(
    private readonly store: Storage,
    private readonly history: History,
    private readonly operands: OperandEditor,
    private readonly debug: DebugInfo,
  ) {}

  append<T extends Inst>(container: Container, inst: T): T {
    this.prepareFor(container, inst);
    this.attach(inst, container, this.store.lasts[container], NONE);
    return inst;
  }

  prepend<T extends Inst>(container: Container, inst: T): T {
    this.prepareFor(container, inst);
    this.attach(inst, container, NONE, this.store.firsts[container]);
    return inst;
  }

  insertBefore<T extends Inst>(anchor: Inst, inst: T): T {
    const { parents, prevs } = this.store;
    this.prepareFor(parents[anchor], inst);
    this.attach(inst, parents[anchor], prevs[anchor], anchor);
    return inst;
  }

  insertAfter<T extends Inst>(anchor: Inst, inst: T): T {
    const { parents, nexts } = this.store;
    this.prepareFor(parents[anchor], inst);
    this.attach(inst, parents[anchor], anchor, nexts[anchor]);
    return inst;
  }

  moveTail(from: Inst, block: Block): void {
    const { nexts, lasts } = this.store;
    for (let inst = from, next = from; inst; inst = next) {
      next = nexts[inst] as Inst;
      this.unlist(inst);
      this.attach(inst, block, lasts[block], NONE);
    }
  }

  moveHead(until: Inst, block: Block): void {
    const { parents, firsts, lasts } = this.store;
    const { records } = this.debug;
    const source = parents[until] as Block;
    if (!records.isEmpty) records.move(source, (lasts[block] || block) as Inst);
    for (let inst = firsts[source] as Inst; inst !== until; inst = firsts[source] as Inst) {
      this.unlist(inst);
      this.attach(inst, block, lasts[block], NONE);
    }
  }

  erase(inst: Inst): void {
    const { store } = this;
    const { records } = this.debug;
    if (store.parents[inst] === ERASED) return;
    if (store.lasts[inst] !== NONE) this.eraseContents(inst);
    if (store.parents[inst] === Section.Annotations) this.history.touchTarget(inst);
    else if (store.locations[inst] !== NONE) this.keepPlaceOf(inst);
    this.detach(inst);
    this.discard(inst);
    if (!records.isEmpty) for (const record of records.take(inst)) this.erase(record);
    if (store.ops[inst] === Op.Function) store.stateOf(inst as Fn).cache.length = 0;
  }

  detach(inst: Inst): void {
    const { store } = this;
    const { records } = this.debug;
    const parent = store.parents[inst];
    if (parent <= 0) return;
    if (!records.isEmpty && store.ops[parent] === Op.Label) records.move(inst, (store.prevs[inst] || parent) as Inst);
    this.unlist(inst);
  }

  renumberBlocks(fn: Fn): void {
    const { store } = this;
    const state = store.stateOf(fn);
    state.blockBound = 0;
    state.cache.length = 0;
    for (let child = store.firsts[fn]; child; child = store.nexts[child]) {
      if (store.ops[child] === Op.Label) store.ordinals[child] = state.blockBound++;
    }
  }

  noteDecorationKind(annotation: Inst): void {
    const { ops, words, starts } = this.store;
    const op: Op = ops[annotation];
    if (op === Op.DecorationGroup || op === Op.GroupDecorate || op === Op.GroupMemberDecorate) return;
    const index = isMemberDecoration(op) ? OpMemberDecorate.Decoration : OpDecorate.Decoration;
    this.decorationKinds.add(words[starts[annotation] + index] >>> 0);
  }

  /** The last instruction to go from a run with one source position leaves a statement record. */
  private keepPlaceOf(inst: Inst): void {
    const { ops, parents, prevs, nexts, locations } = this.store;
    const location = locations[inst] as Inst;
    const block = parents[inst];
    const op: Op = ops[inst];
    if (ops[block] !== Op.Label || op === Op.Variable || op === Op.Phi || op === PseudoOp.Statement) return;
    const isShared = locations[prevs[inst]] === location || locations[nexts[inst]] === location;
    if (!isShared) this.debug.addStatement((prevs[inst] || block) as Inst, location);
  }

  private eraseContents(container: Inst): void {
    const { store, history } = this;
    const isPlainBlock = store.ops[container] === Op.Label && this.debug.records.isEmpty;
    if (!isPlainBlock) {
      while (store.lasts[container]) this.erase(store.lasts[container] as Inst);
      return;
    }
    // The list goes as a whole, so its links need no mending on the way.
    history.touch(container);
    history.touchEdges(container as Block);
    for (let inst = store.lasts[container] as Inst; inst; inst = store.prevs[inst] as Inst) {
      store.stamps[inst] = history.clock;
      store.nexts[inst] = NONE;
      this.discard(inst);
    }
    store.firsts[container] = store.lasts[container] = NONE;
  }

  private discard(inst: Inst): void {
    const { store } = this;
    store.parents[inst] = ERASED;
    store.unlinkOperands(inst);
    const type = store.resultTypes[inst];
    if (type) store.resultCounts[type]--;
    while (store.weakHeads[inst]) this.dropWeakUse(store.weakHeads[inst] as Use, inst);
  }

  private unlist(inst: Inst): void {
    const { parents, prevs, nexts, firsts, lasts } = this.store;
    const parent = parents[inst];
    const prev = prevs[inst];
    const next = nexts[inst];
    this.noteMove(inst);
    if (prev) nexts[prev] = next;
    else firsts[parent] = next;
    if (next) prevs[next] = prev;
    else lasts[parent] = prev;
    parents[inst] = NONE;
  }

  private prepareFor(container: number, inst: Inst): void {
    const { store } = this;
    const entersFunction = store.ops[inst] === Op.Label && store.parents[inst] !== container;
    this.detach(inst);
    if (entersFunction) store.ordinals[inst] = store.stateOf(container as Fn).blockBound++;
  }

  private attach(inst: Inst, parent: number, prev: number, next: number): void {
    const { store } = this;
    store.parents[inst] = parent;
    store.prevs[inst] = prev;
    store.nexts[inst] = next;
    if (prev) store.nexts[prev] = inst;
    else store.firsts[parent] = inst;
    if (next) store.prevs[next] = inst;
    else store.lasts[parent] = inst;
    if (parent === Section.Globals) this.history.unhashedGlobals.push(inst);
    else if (parent === Section.Annotations) {
      this.noteDecorationKind(inst);
      if (store.counts[inst] > 0) this.history.touchTarget(inst);
    }
    this.noteMove(inst);
  }

  private noteMove(inst: Inst): void {
    const { store, history } = this;
    history.touch(inst);
    const op: Op = store.ops[inst];
    if (definesEdges(op)) history.touchEdges((op === Op.Label ? inst : store.parents[inst]) as Block);
  }

  private dropWeakUse(use: Use, erased: Inst): void {
    const { store } = this;
    const user = store.owners[use] as Inst;
    const op: Op = store.ops[user];
    if (store.roles[use] === Role.DebugUse) {
      this.operands.setUse(use, this.debug.none === erased ? NONE : this.debug.none);
    } else if (op === Op.GroupDecorate || op === Op.GroupMemberDecorate) {
      const start = store.starts[user];
      const operands = [...store.words.subarray(start, start + store.counts[user])];
      operands.splice(use - start, op === Op.GroupDecorate ? 1 : 2);
      if (operands.length > 1) this.operands.rewrite(user, op, operands);
      else this.erase(user);
    } else {
      this.erase(user);
    }
  }
}
