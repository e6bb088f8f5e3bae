import { Op } from "../spirv/enums.js";
import { idEnd, literalAmongIds, type OperandLayout } from "../spirv/operand-layout.js";
import { type Container, type Fn, type Inst, PseudoOp, Role, Section } from "./handles.js";
import type { Parts } from "./parts.js";
import type { Storage } from "./storage.js";

/** Fills a new module in bulk, for the decoder. Nothing has looked at the module yet, so no stamp moves. */
export class Loader {
  constructor(
    private readonly store: Storage,
    private readonly parts: Parts,
  ) {}

  /** Makes room for `insts` calls of `declare`, with `slots` operand words in all. */
  begin(insts: number, slots: number): void {
    const { store } = this;
    store.reserve(insts, slots);
    store.clearInsts(store.instCount, store.instCount + insts);
  }

  /** An instruction whose type and `count` operands must follow. */
  declare(op: Op, id: number, count: number): Inst {
    return this.store.declare(op, id, count);
  }

  /** Stands for an id that nothing in the grammar defines. */
  placeholder(id: number): Inst {
    return this.parts.lists.append(Section.Hidden, this.store.allocate(PseudoOp.Placeholder, id, 0));
  }

  initType(inst: Inst, type: Inst): void {
    this.store.initType(inst, type);
  }

  initOperand(inst: Inst, index: number, word: number, role: Role): void {
    this.store.initOperand(inst, index, word, role);
  }

  /** Takes the operands from `first` on as they are, from `source` at `from`: a shader's source text may be long. */
  initLiterals(inst: Inst, first: number, source: Int32Array, from: number): void {
    const { words, roles, owners, starts, counts } = this.store;
    const [start, end] = [starts[inst] + first, starts[inst] + counts[inst]];
    words.set(source.subarray(from, from + end - start), start);
    roles.fill(Role.Literal, start, end);
    owners.fill(inst, start, end);
  }

  /**
   * Takes all the operands from `source` at `from`, with `handles` to map their ids, which all get one role.
   * Returns false, having done nothing, if it lacks a handle.
   */
  initOperands(
    inst: Inst,
    source: Int32Array,
    from: number,
    layout: OperandLayout,
    role: Role,
    handles: Int32Array,
  ): boolean {
    const { words, roles, owners, usePrevs, useNexts } = this.store;
    const heads = role === Role.Use ? this.store.useHeads : this.store.weakHeads;
    const end = idEnd(layout);
    const literal = literalAmongIds(layout);
    for (let i = 0; i < end; i++) {
      const id = source[from + i];
      if (i !== literal && (id < 0 || id >= handles.length || handles[id] === 0)) return false;
    }
    for (let i = 0, slot = this.store.starts[inst], count = this.store.counts[inst]; i < count; i++, slot++) {
      owners[slot] = inst;
      if (i >= end || i === literal) {
        words[slot] = source[from + i];
        roles[slot] = Role.Literal;
        continue;
      }
      const def = handles[source[from + i]];
      const head = heads[def];
      words[slot] = def;
      roles[slot] = role;
      usePrevs[slot] = 0;
      useNexts[slot] = head;
      if (head) usePrevs[head] = slot;
      heads[def] = slot;
    }
    return true;
  }

  /** Puts an instruction at the end of a list. */
  initLast(container: Container, inst: Inst): void {
    const { store } = this;
    const last = store.lasts[container];
    store.parents[inst] = container;
    store.prevs[inst] = last;
    if (last) store.nexts[last] = inst;
    else store.firsts[container] = inst;
    store.lasts[container] = inst;
    if (container === Section.Globals) this.parts.history.unhashedGlobals.push(inst);
    else if (container === Section.Annotations) this.parts.lists.noteDecorationKind(inst);
    else if (store.ops[inst] === Op.Label && container > Section.Hidden) {
      store.ordinals[inst] = store.stateOf(container as Fn).blockBound++;
    }
  }

  /** Keeps passes out of a function that holds an instruction outside the grammar. */
  freeze(fn: Fn): void {
    this.store.stateOf(fn).frozen = true;
  }

  end(): void {
    this.parts.history.decodedAt = this.parts.history.clock;
  }
}
