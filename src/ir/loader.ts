import { Op } from "../spirv/enums.js";
import { idEnd, literalAmongIds, type OperandLayout } from "../spirv/operand-layout.js";
import { type Container, type Fn, type Inst, Role, Section } from "./handles.js";
import { ListEditor } from "./list-editor.js";

/** Filling a new module in bulk, for the decoder. Nothing has looked at the module yet, so no stamp moves. */
export class Loader extends ListEditor {
  /** Makes room for `insts` calls of `declare`, with `slots` operand words in all. */
  beginLoading(insts: number, slots: number): void {
    this.reserve(insts, slots);
    this.clearInsts(this.instCount, this.instCount + insts);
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
    const { words, roles, owners, usePrevs, useNexts } = this;
    const heads = role === Role.Use ? this.useHeads : this.weakHeads;
    const end = idEnd(layout);
    const literal = literalAmongIds(layout);
    for (let i = 0; i < end; i++) {
      const id = source[from + i];
      if (i !== literal && (id < 0 || id >= handles.length || handles[id] === 0)) return false;
    }
    for (let i = 0, slot = this.starts[inst], count = this.counts[inst]; i < count; i++, slot++) {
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
    const last = this.lasts[container];
    this.parents[inst] = container;
    this.prevs[inst] = last;
    if (last) this.nexts[last] = inst;
    else this.firsts[container] = inst;
    this.lasts[container] = inst;
    if (container === Section.Globals) this.unhashedGlobals.push(inst);
    else if (container === Section.Annotations) this.noteDecorationKind(inst);
    else if (this.ops[inst] === Op.Label && container > Section.Hidden)
      this.extras[inst] = this.stateOf(container as Fn).blockBound++;
  }
}
