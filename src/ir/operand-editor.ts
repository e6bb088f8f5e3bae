import { Op } from "../spirv/enums.js";
import { Trait, traitsOf } from "../spirv/opcodes.js";
import { IRREGULAR, idEnd, layoutOf, literalAmongIds } from "../spirv/operand-layout.js";
import { type Block, type Inst, PseudoOp, Role, Section, type Use } from "./handles.js";
import type { History } from "./history.js";
import { ERASED, type Storage } from "./storage.js";
import type { Syntax } from "./syntax.js";
import type { InstMap } from "./tables.js";

/** Creates instructions and edits their operands, keeping use lists and stamps right. `Ir` documents each edit. */
export class OperandEditor {
  constructor(
    private readonly store: Storage,
    private readonly history: History,
    private readonly syntax: Syntax,
  ) {}

  create(op: Op, type: Inst, operands: readonly number[]): Inst {
    const inst = this.store.allocate(op, 0, operands.length);
    this.store.initType(inst, type);
    this.writeOperands(inst, operands);
    return inst;
  }

  copy(source: Inst, map?: InstMap): Inst {
    const { store } = this;
    const count = store.counts[source];
    const inst = store.allocate(store.ops[source], 0, count);
    store.initType(inst, store.resultTypes[source] as Inst);
    store.locations[inst] = store.locations[source];
    const from = store.starts[source];
    for (let i = 0; i < count; i++) {
      const word = store.words[from + i] as Inst;
      const role: Role = store.roles[from + i];
      store.initOperand(inst, i, (map && role !== Role.Literal && map.get(word)) || word, role);
    }
    return inst;
  }

  setOperand(inst: Inst, index: number, value: Inst): void {
    const { store } = this;
    const slot = store.starts[inst] + index;
    // In an invalid module a word may be missing, or be a literal because an unknown one came before it.
    if (index >= store.counts[inst] || store.roles[slot] === Role.Literal) {
      throw new Error(`operand ${index} is not an id`);
    }
    this.setUse(slot as Use, value);
  }

  setUse(use: Use, value: Inst): void {
    const { store } = this;
    if (store.words[use] === value) return;
    store.unlink(use);
    store.words[use] = value;
    store.link(use);
    this.edited(store.owners[use] as Inst, store.ops[value] === Op.Label);
  }

  setLiteral(inst: Inst, index: number, value: number): void {
    const { store } = this;
    const slot = store.starts[inst] + index;
    if (store.words[slot] === (value | 0)) return;
    store.words[slot] = value;
    this.edited(inst, false);
  }

  setOperandRole(inst: Inst, index: number, role: Role.Use | Role.DebugUse): void {
    const { store } = this;
    const slot = store.starts[inst] + index;
    store.unlink(slot);
    store.roles[slot] = role;
    store.link(slot);
  }

  rewrite(inst: Inst, op: Op, operands: readonly number[]): void {
    const { store } = this;
    const hadEdges = definesEdges(store.ops[inst]);
    store.unlinkOperands(inst);
    if (operands.length > store.counts[inst]) {
      store.reserve(0, operands.length);
      store.starts[inst] = store.slotCount;
      store.slotCount += operands.length;
    }
    store.ops[inst] = op;
    store.counts[inst] = operands.length;
    this.writeOperands(inst, operands);
    this.edited(inst, false);
    if (hadEdges || definesEdges(op)) this.history.touchEdges(store.parents[inst] as Block);
  }

  appendOperand(inst: Inst, value: Inst): void {
    const { store } = this;
    const count = store.counts[inst];
    const end = store.starts[inst] + count;
    // Spare room after the operands is marked by having the same owner.
    if (end >= store.slotCount || store.owners[end] !== inst) {
      const [from, room] = [store.starts[inst], 2 * count + 2];
      store.unlinkOperands(inst);
      store.reserve(0, room);
      store.starts[inst] = store.slotCount;
      store.owners.fill(inst, store.slotCount, store.slotCount + room);
      store.slotCount += room;
      for (let i = 0; i < count; i++) store.initOperand(inst, i, store.words[from + i], store.roles[from + i]);
    }
    store.counts[inst] = count + 1;
    store.initOperand(inst, count, value, Role.Use);
    this.edited(inst, false);
  }

  setType(inst: Inst, type: Inst): void {
    const { store } = this;
    const old = store.resultTypes[inst];
    if (old === type) return;
    if (old) store.resultCounts[old]--;
    store.initType(inst, type);
    this.edited(inst, false);
  }

  replaceAllUses(def: Inst, value: Inst): void {
    if (def === value) return;
    const { store } = this;
    for (let use = store.useHeads[def], next = 0; use; use = next) {
      next = store.useNexts[use];
      if (store.ops[store.owners[use]] !== PseudoOp.Pin) this.setUse(use as Use, value);
    }
    for (let use = store.weakHeads[def], next = 0; use; use = next) {
      next = store.useNexts[use];
      if (store.roles[use] === Role.DebugUse) this.setUse(use as Use, value);
    }
    for (let inst = 1 as Inst; store.resultCounts[def] > 0 && inst < store.instCount; inst++) {
      if (store.resultTypes[inst] === def && store.parents[inst] !== ERASED) this.setType(inst, value);
    }
  }

  setInputId(inst: Inst, id: number): void {
    if (this.store.ids[inst] === (id | 0)) return;
    this.store.ids[inst] = id;
    this.history.clock++;
  }

  private edited(inst: Inst, mayChangeEdges: boolean): void {
    const { store, history } = this;
    history.touch(inst);
    const parent = store.parents[inst];
    const op: Op = store.ops[inst];
    if (parent === Section.Globals) {
      history.globalEditStamp = history.clock;
      history.unhashedGlobals.push(inst);
    } else if (parent === Section.Annotations) {
      history.touchTarget(inst);
      if (op === Op.DecorateId || op === Op.MemberDecorateIdEXT) history.globalEditStamp = history.clock;
    } else if (parent === Section.Imports) this.syntax.forgetImports();
    else if (mayChangeEdges && op !== Op.Phi) history.touchEdges(parent as Block);
  }

  private writeOperands(inst: Inst, operands: readonly number[]): void {
    const { store } = this;
    const { classifier } = this.syntax;
    const op: Op = store.ops[inst];
    const traits = traitsOf(op);
    const count = operands.length;
    const start = store.starts[inst];
    for (let i = 0; i < count; i++) store.words[start + i] = operands[i];
    const layout = op >= PseudoOp.Pin ? count : layoutOf(classifier, op, traits, store.words, start, count);
    if (layout === IRREGULAR) this.syntax.checkOperands(inst);
    for (let i = 0; i < count; i++) {
      const isId = layout === IRREGULAR ? classifier.isId(i) : i < idEnd(layout) && i !== literalAmongIds(layout);
      store.initOperand(inst, i, operands[i], isId ? roleOfId(op, traits, i) : Role.Literal);
    }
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
