import { dominatorsOf } from "../../analysis/dominators.js";
import { Builder } from "../../ir/builder.js";
import { type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { indicesFromRoot, rootPointer, storageOf } from "../../ir/pointers.js";
import { borrowMap, type InstMap } from "../../ir/tables.js";
import { mayIndexFreely } from "../../legality/descriptors.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { type Motion, motionOf } from "../../legality/motion.js";
import { Op, StorageClass } from "../../spirv/enums.js";
import { Derived, OpAccessChain, OpCompositeExtract, OpLoad, OpStore, OpVariable } from "../../spirv/operand-names.js";
import { declarationsOf, recordValue } from "../debug/variables.js";
import { functionPass } from "../pass.js";
import { inheritNonUniform, replaceValue } from "../rewrite/values.js";
import {
  type Accesses,
  accessesOf,
  contentType,
  initializerOf,
  plainLocals,
  readPart,
  selectsValuePart,
} from "./accesses.js";

/** How deeply nested an aggregate is traced back to its source. */
const MAX_DEPTH = 16;

/** A part of what a pointer pointed to when `load` read it. */
interface Source {
  readonly load: Inst;
  readonly path: readonly number[];
}

export const copyPropagateArrays = functionPass(
  {
    name: "copy-propagate-arrays",
    summary:
      "Reads a local array or struct that is only a copy of unchanging memory from that memory, removes local copies of " +
      "inputs, and turns the single store of a constant into an initializer.",
  },
  (ir, fn) => {
    const aggregates: Inst[] = [];
    for (const variable of plainLocals(ir, fn)) {
      const op = ir.op(contentType(ir, variable));
      if (op === Op.TypeArray || op === Op.TypeStruct || op === Op.TypeMatrix) aggregates.push(variable);
      else forwardCopiedInput(ir, variable);
    }
    if (aggregates.length > 0) new CopyPropagation(ir, fn, motionOf(ir, fn)).run(aggregates);
  },
);

/** A scalar or vector that is stored once, with an input that the entry block has loaded, needs no variable. */
function forwardCopiedInput(ir: Ir, variable: Inst): void {
  let store: Inst = NONE;
  for (let use = ir.uses.first(variable); use; use = ir.uses.next(use)) {
    if (ir.op(ir.uses.user(use)) !== Op.Store) continue;
    if (store) return;
    store = ir.uses.user(use);
  }
  const input = store && ir.operand(store, OpStore.Object);
  if (ir.op(input) !== Op.Load || ir.blockOf(input) !== ir.blockOf(variable) || initializerOf(ir, variable)) return;
  const source = ir.operand(input, OpLoad.Pointer);
  if (!ir.isGlobal(source) || storageOf(ir, source) !== StorageClass.Input || effectsOf(ir, input) !== Effect.None)
    return;
  const accesses = accessesOf(ir, variable);
  if (accesses?.stores.length !== 1 || !accesses.chains.every((chain) => selectsValuePart(ir, chain))) return;
  // A load that came before the store was undefined, so it may as well see the input.
  const start = ir.flow.blockStart(ir.blockOf(input));
  if (start !== input) ir.insertBefore(start, input);
  for (const load of accesses.loads) replaceValue(ir, load, readPart(ir, load, input));
  for (const declaration of declarationsOf(ir, variable)) recordValue(ir, declaration, input, store);
  for (const inst of [store, ...accesses.chains, variable]) ir.erase(inst);
}

class CopyPropagation {
  /** Where each instruction is in its block, for the blocks that have been asked about. */
  private readonly positions: InstMap<number> = borrowMap<number>();
  private readonly constantTables = new Map<Inst, Inst>();

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    private readonly motion: Motion,
  ) {}

  run(variables: readonly Inst[]): void {
    const { ir } = this;
    for (const variable of variables) {
      const accesses = accessesOf(ir, variable);
      if (!accesses || accesses.loads.length === 0 || accesses.stores.length > 1) continue;
      const [store] = accesses.stores;
      if (store && (ir.operand(store, OpStore.Pointer) !== variable || initializerOf(ir, variable))) continue;
      const value = store ? ir.operand(store, OpStore.Object) : initializerOf(ir, variable);
      if (ir.constants.isAny(value)) this.shareConstantTable(variable, value, store);
      else if (store) this.readFromSource(variable, accesses, store);
    }
  }

  /** Before the store the variable was undefined, so it may as well have held the constant. */
  private shareConstantTable(variable: Inst, constant: Inst, store: Inst | undefined): void {
    const { ir } = this;
    if (store) ir.erase(store);
    const twin = this.constantTables.get(constant);
    if (twin && ir.typeOf(twin) === ir.typeOf(variable) && ir.decorations.same(twin, variable)) {
      ir.replace(variable, twin);
      return;
    }
    if (store) ir.setOperands(variable, [ir.literal(variable, OpVariable.StorageClass), constant]);
    this.constantTables.set(constant, variable);
  }

  private readFromSource(variable: Inst, { loads, chains }: Accesses, store: Inst): void {
    const { ir } = this;
    const source = this.sourceOf(ir.operand(store, OpStore.Object), 0);
    if (!source || !loads.every((load) => this.precedes(store, load)) || !this.isUnchanging(source.load, variable))
      return;
    const base = ir.operand(source.load, OpLoad.Pointer);
    if (!contentType(ir, base) || !loads.every((load) => this.motion.mayReadAgain(source.load, ir.blockOf(load))))
      return;
    const isIndexed = (chain: Inst): boolean =>
      ir.operands(chain, OpAccessChain.Indexes).some((index) => !ir.constants.isAny(index));
    if (!mayIndexFreely(ir, base) && chains.some(isIndexed)) return;
    const typeAt = (load: Inst): Inst =>
      indicesFromRoot(ir, ir.operand(load, OpLoad.Pointer)).reduce(
        (type, index) => ir.types.partType(type, ir.constants.index(index) ?? 0),
        this.typeOf(source),
      );
    // The copy may be laid out differently from its source, but the parts that are read must be alike.
    if (!loads.every((load) => typeAt(load) === ir.typeOf(load))) return;
    const prefix = source.path.map((index) => ir.constants.int(ir.types.anyInt32(), index));
    for (const load of loads) {
      const pointer = ir.operand(load, OpLoad.Pointer);
      const chain = Builder.before(ir, load).accessChain(base, [...prefix, ...indicesFromRoot(ir, pointer)]);
      if (chain !== base) for (const from of [base, pointer]) inheritNonUniform(ir, from, chain);
      ir.setOperands(load, [chain]);
    }
    for (const inst of [store, ...chains, variable]) ir.erase(inst);
  }

  private sourceOf(value: Inst, depth: number): Source | undefined {
    const { ir } = this;
    const op = ir.op(value);
    if (op === Op.Load) return { load: value, path: [] };
    const isTransparent = op === Op.CopyObject || op === Op.CopyLogical || op === Op.CompositeExtract;
    if (depth >= MAX_DEPTH || (!isTransparent && op !== Op.CompositeConstruct)) return undefined;
    const first = this.sourceOf(ir.operand(value, Derived.Source), depth + 1);
    if (!first || isTransparent)
      return first && { load: first.load, path: [...first.path, ...ir.operands(value, OpCompositeExtract.Indexes)] };
    const whole = { load: first.load, path: first.path.slice(0, -1) };
    const [type, wholeType] = [ir.typeOf(value), this.typeOf(whole)];
    const count = ir.operandCount(value);
    if (first.path.at(-1) !== 0 || ir.op(type) !== ir.op(wholeType) || ir.types.partCount(wholeType) !== count)
      return undefined;
    for (let i = 1; i < count; i++) {
      const part = this.sourceOf(ir.operand(value, i), depth + 1);
      if (part?.load !== whole.load || part.path.join() !== [...whole.path, i].join()) return undefined;
    }
    return whole;
  }

  private typeOf({ load, path }: Source): Inst {
    return this.ir.types.typeAt(this.ir.typeOf(load), path);
  }

  /** Whether reading the source again, anywhere that the copy is read, gives what `load` gave. */
  private isUnchanging(load: Inst, copy: Inst): boolean {
    const { ir } = this;
    if (!(effectsOf(ir, load) & Effect.Reads)) return true;
    const root = rootPointer(ir, ir.operand(load, OpLoad.Pointer));
    if (effectsOf(ir, load) & Effect.Observable || root === copy || ir.op(root) !== Op.Variable || ir.isGlobal(root))
      return false;
    // Its only store comes before the copy is made, so it cannot come again before the copy's reads without a new copy.
    const stores = accessesOf(ir, root)?.stores ?? [NONE];
    return stores.length === 0 || (stores.length === 1 && stores[0] !== NONE && this.precedes(stores[0], load));
  }

  private precedes(a: Inst, b: Inst): boolean {
    const { ir, positions } = this;
    const block = ir.blockOf(a);
    if (block !== ir.blockOf(b)) return dominatorsOf(ir, this.fn).dominates(block, ir.blockOf(b));
    if (positions.add(block)) {
      for (let inst = ir.first(block), position = 1; inst; inst = ir.next(inst)) positions.set(inst, position++);
    }
    return positions.get(a) < positions.get(b);
  }
}
