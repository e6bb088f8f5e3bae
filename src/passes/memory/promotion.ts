import { type Cfg, cfgOf } from "../../analysis/cfg.js";
import { type DominatorTree, dominatorsOf } from "../../analysis/dominators.js";
import { frontiersOf } from "../../analysis/frontiers.js";
import { perBlock } from "../../analysis/graph.js";
import { addPhi } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap } from "../../ir/tables.js";
import { mayPass, Passage } from "../../legality/placement.js";
import { Op } from "../../spirv/enums.js";
import { OpLoad, OpStore } from "../../spirv/operand-names.js";
import { declarationsOf, recordFixedValue, recordValue } from "../debug/variables.js";
import { localizeHandles, replaceValue, soleIncoming } from "../rewrite/values.js";
import { type Accesses, contentType, inheritPrecision, initializerOf, readPart, writePart } from "./accesses.js";
import { limitPhis, type PhiPlan } from "./phi-budget.js";

/** A variable to promote. Its access chains must pass `selectsValuePart`. */
export interface Promotable {
  readonly variable: Inst;
  readonly accesses: Accesses;
  /** Create phis even for handles and logical pointers. The caller must then get rid of them. */
  readonly forcesPhis?: boolean;
}

/** A value; NONE for undefined; or, below zero, the complement of the index of a phi that may not exist yet. */
type Definition = number;

interface Slot extends Promotable {
  readonly declarations: readonly Inst[];
  /** The blocks that write it. */
  readonly writers: Block[];
  /** The blocks that read it before they write it. */
  readonly readers: Block[];
  current: Definition;
  isKept: boolean;
}

interface Join {
  readonly slot: Slot;
  readonly block: Block;
  /** Pairs of definition and predecessor. */
  readonly incoming: number[];
  phi: Inst;
}

/**
 * Replaces variables by SSA values, after Cytron et al.: phis go on iterated dominance frontiers, and one walk of the
 * dominator tree renames all variables. A phi is only created once a load, or another created phi, needs it.
 */
export function promoteVariables(ir: Ir, fn: Fn, variables: readonly Promotable[]): void {
  if (variables.length > 0) new Promotion(ir, fn, variables).run();
}

class Promotion {
  private readonly cfg: Cfg;
  private readonly dominators: DominatorTree;
  private readonly slots: Slot[];
  /** For each load and store to go, 1 more than the index of its slot. */
  private readonly slotOf = borrowMap<number>();
  /** Those loads and stores, by block number, in order. */
  private readonly accessesIn: (Inst[] | undefined)[];
  private readonly joins: Join[] = [];
  /** Indices into `joins`, by block number. */
  private readonly joinsIn: (number[] | undefined)[];
  private readonly created: Join[] = [];
  private readonly usersOfHandles = new Set<Block>();

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    variables: readonly Promotable[],
  ) {
    this.cfg = cfgOf(ir, fn);
    this.dominators = dominatorsOf(ir, fn);
    this.accessesIn = new Array<Inst[] | undefined>(this.cfg.bound);
    this.joinsIn = new Array<number[] | undefined>(this.cfg.bound);
    this.slots = variables.map(({ variable, accesses, forcesPhis }, index) => {
      for (const load of accesses.loads) this.slotOf.set(load, index + 1);
      for (const store of accesses.stores) this.slotOf.set(store, index + 1);
      const [declarations, current] = [declarationsOf(ir, variable), initializerOf(ir, variable)];
      return { variable, accesses, forcesPhis, declarations, writers: [], readers: [], current, isKept: false };
    });
  }

  run(): void {
    const { ir } = this;
    for (const block of this.cfg.blocks) this.scan(block);
    const marks = perBlock<Inst>(this.cfg.bound, NONE);
    const needy = this.slots.filter((slot) => this.mayNeedPhis(slot));
    const plans = needy.map((slot) => this.planJoins(slot, marks));
    limitPhis(this.cfg, plans);
    for (const [index, slot] of needy.entries()) this.placeJoins(slot, plans[index]);
    for (const slot of this.slots)
      if (slot.current && !slot.isKept) this.describeInitializer(slot, slot.current as Inst);
    this.rename();
    this.completePhis();
    for (const { variable, accesses, isKept } of this.slots) {
      if (isKept) continue;
      for (const inst of accesses.chains) ir.erase(inst);
      ir.erase(variable);
    }
    for (const block of this.usersOfHandles) localizeHandles(ir, block);
  }

  private scan(block: Block): void {
    const { ir } = this;
    const accesses: Inst[] = [];
    const isReachable = this.cfg.isReachable(block);
    for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
      const index = this.slotOf.get(inst);
      if (index === 0) continue;
      accesses.push(inst);
      if (!isReachable) continue;
      const { variable, readers, writers } = this.slots[index - 1];
      const isStore = ir.op(inst) === Op.Store;
      const isWritten = endsWith(writers, block);
      if (!isWritten && (!isStore || ir.operand(inst, OpStore.Pointer) !== variable) && !endsWith(readers, block))
        readers.push(block);
      if (!isWritten && isStore) writers.push(block);
    }
    if (accesses.length > 0) this.accessesIn[ir.flow.blockNumber(block)] = accesses;
  }

  private mayNeedPhis({ readers, writers }: Slot): boolean {
    if (writers.length !== 1) return writers.length > 0 && readers.length > 0;
    return readers.some((block) => !this.dominators.strictlyDominates(writers[0], block));
  }

  private planJoins({ variable, accesses, readers, writers, forcesPhis }: Slot, marks: Inst[]): PhiPlan {
    const { ir } = this;
    const frontiers = frontiersOf(ir, this.fn);
    const joins: Block[] = [];
    for (let i = 0; i < writers.length + joins.length; i++) {
      for (const block of frontiers[ir.flow.blockNumber(writers[i] ?? joins[i - writers.length])]) {
        if (marks[ir.flow.blockNumber(block)] !== variable) joins.push(block);
        marks[ir.flow.blockNumber(block)] = variable;
      }
    }
    const count = forcesPhis ? Number.POSITIVE_INFINITY : accesses.loads.length + accesses.stores.length;
    return { readers, writers, accesses: count, joins };
  }

  private placeJoins(slot: Slot, { joins }: PhiPlan): void {
    const { ir } = this;
    const mayHavePhis = (): boolean =>
      slot.forcesPhis || mayPass(ir, contentType(ir, slot.variable), Passage.Phi | Passage.Undef);
    slot.isKept = !joins || (joins.length > 0 && !mayHavePhis());
    for (const block of joins && !slot.isKept ? joins : []) {
      const index = this.joins.push({ slot, block, incoming: [], phi: NONE }) - 1;
      const number = ir.flow.blockNumber(block);
      this.joinsIn[number] ??= [];
      this.joinsIn[number].push(index);
    }
  }

  private rename(): void {
    const { ir, cfg, dominators } = this;
    // What to put back on leaving a subtree: a slot, its earlier definition, and the position at which that happens.
    const undoSlots: Slot[] = [];
    const undoDefinitions: Definition[] = [];
    const undoEnds: number[] = [];
    let end = 0;
    const define = (slot: Slot, definition: Definition): void => {
      undoSlots.push(slot);
      undoDefinitions.push(slot.current);
      undoEnds.push(end);
      slot.current = definition;
    };
    for (let position = 0; position < dominators.preorder.length; position++) {
      const block = dominators.preorder[position];
      while (undoEnds.length > 0 && undoEnds[undoEnds.length - 1] <= position) {
        undoEnds.pop();
        (undoSlots.pop() as Slot).current = undoDefinitions.pop() as Definition;
      }
      end = dominators.end(block);
      const isReachable = cfg.isReachable(block);
      const joins = this.joinsIn[ir.flow.blockNumber(block)];
      if (joins) for (const index of joins) define(this.joins[index].slot, ~index);
      const accesses = this.accessesIn[ir.flow.blockNumber(block)];
      for (let i = 0; accesses && i < accesses.length; i++) {
        const slot = this.slots[this.slotOf.get(accesses[i]) - 1];
        if (slot.isKept) continue;
        if (ir.op(accesses[i]) === Op.Load) this.replaceLoad(slot, accesses[i]);
        else if (isReachable) define(slot, this.removeStore(slot, accesses[i]));
        else ir.erase(accesses[i]);
      }
      if (this.joins.length > 0) for (const successor of cfg.successors(block)) this.passOn(block, successor);
    }
  }

  private passOn(from: Block, to: Block): void {
    const joins = this.joinsIn[this.ir.flow.blockNumber(to)];
    if (joins) for (const index of joins) this.joins[index].incoming.push(this.joins[index].slot.current, from);
  }

  private replaceLoad(slot: Slot, load: Inst): void {
    const { ir } = this;
    if (ir.types.isHandle(ir.typeOf(load))) this.usersOfHandles.add(ir.blockOf(load));
    if (slot.current === NONE) replaceValue(ir, load, ir.constants.undef(ir.typeOf(load)));
    else if (ir.operand(load, OpLoad.Pointer) === slot.variable)
      replaceValue(ir, load, this.valueOf(slot, slot.current));
    else replaceValue(ir, load, readPart(ir, load, this.valueOf(slot, slot.current)));
  }

  private removeStore(slot: Slot, store: Inst): Inst {
    const { ir } = this;
    let value = ir.operand(store, OpStore.Object);
    if (ir.operand(store, OpStore.Pointer) !== slot.variable) {
      const part = value;
      value = writePart(ir, store, this.valueOf(slot, slot.current));
      if (value !== part) inheritPrecision(ir, slot.variable, value);
    }
    this.describe(slot, value, store);
    ir.erase(store);
    return value;
  }

  private valueOf(slot: Slot, definition: Definition): Inst {
    const { ir } = this;
    if (definition > 0) return definition as Inst;
    if (definition === NONE) return ir.constants.undef(contentType(ir, slot.variable));
    const join = this.joins[~definition];
    if (!join.phi) {
      join.phi = addPhi(ir, join.block, contentType(ir, slot.variable), []);
      inheritPrecision(ir, slot.variable, join.phi);
      this.describe(slot, join.phi, join.block);
      this.created.push(join);
    }
    return join.phi;
  }

  private describe(slot: Slot, value: Inst, anchor: Inst): void {
    for (const declaration of slot.declarations) recordValue(this.ir, declaration, value, anchor);
  }

  private describeInitializer(slot: Slot, value: Inst): void {
    if (slot.accesses.stores.length > 0) this.describe(slot, value, slot.variable);
    else for (const declaration of slot.declarations) recordFixedValue(this.ir, declaration, value);
  }

  private completePhis(): void {
    const { ir } = this;
    for (const { slot, incoming, phi } of this.created) {
      for (let i = 0; i < incoming.length; i += 2) incoming[i] = this.valueOf(slot, incoming[i]);
      ir.setOperands(phi, incoming);
    }
    for (const { phi } of this.created) {
      const value = soleIncoming(ir, phi);
      if (value) replaceValue(ir, phi, value);
    }
  }
}

function endsWith(blocks: readonly Block[], block: Block): boolean {
  return blocks.length > 0 && blocks[blocks.length - 1] === block;
}
