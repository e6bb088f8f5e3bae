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
import { eraseUnused, inheritNonUniform, replaceValue } from "../rewrite/values.js";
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

  /** A variable that another was copied from is looked at again, as it may be a copy too. */
  run(variables: Inst[]): void {
    const { ir } = this;
    for (const variable of variables) {
      const accesses = ir.isErased(variable) ? undefined : accessesOf(ir, variable);
      if (!accesses || accesses.loads.length === 0) continue;
      const { stores } = accesses;
      const initializer = initializerOf(ir, variable);
      if (initializer && stores.length > 0) continue;
      const isStoredWhole = stores.length === 1 && ir.operand(stores[0], OpStore.Pointer) === variable;
      const value = isStoredWhole ? ir.operand(stores[0], OpStore.Object) : initializer;
      if (ir.constants.isAny(value)) this.shareConstantTable(variable, value, stores[0]);
      else if (stores.length > 0) {
        const original = this.readFromSource(variable, accesses);
        if (ir.op(original) === Op.Variable && !ir.isGlobal(original)) variables.push(original);
      }
    }
  }

  /** Before the store the variable was undefined, so it may as well have held the constant. */
  private shareConstantTable(variable: Inst, constant: Inst, store: Inst | undefined): void {
    const { ir } = this;
    if (store && !this.motion.mayStoreOnEntry(store)) return;
    if (store) ir.erase(store);
    const twin = this.constantTables.get(constant);
    const isThere = twin !== undefined && twin !== variable && !ir.isErased(twin);
    if (isThere && ir.typeOf(twin) === ir.typeOf(variable) && ir.decorations.same(twin, variable)) {
      ir.replace(variable, twin);
      return;
    }
    if (store) ir.setOperands(variable, [ir.literal(variable, OpVariable.StorageClass), constant]);
    this.constantTables.set(constant, variable);
  }

  /** Returns the root of what the variable was a copy of, or NONE if it stays. */
  private readFromSource(variable: Inst, { loads, chains, stores }: Accesses): Inst {
    const { ir } = this;
    const source = this.sourceOfStores(variable, stores);
    const last = source ? this.lastOf(stores) : NONE;
    if (!source || !last || !loads.every((load) => this.precedes(last, load))) return NONE;
    const base = ir.operand(source.load, OpLoad.Pointer);
    if (!this.isUnchanging(source.load, variable) || !contentType(ir, base)) return NONE;
    if (!loads.every((load) => this.motion.mayReadAgain(source.load, ir.blockOf(load)))) return NONE;
    const isIndexed = (chain: Inst): boolean =>
      ir.operands(chain, OpAccessChain.Indexes).some((index) => !ir.constants.isAny(index));
    if (!mayIndexFreely(ir, base) && chains.some(isIndexed)) return NONE;
    const typeAt = (load: Inst): Inst =>
      indicesFromRoot(ir, ir.operand(load, OpLoad.Pointer)).reduce(
        (type, index) => ir.types.partType(type, ir.constants.index(index) ?? 0),
        this.typeOf(source),
      );
    // The copy may be laid out differently from its source, but the parts that are read must be alike.
    if (!loads.every((load) => typeAt(load) === ir.typeOf(load))) return NONE;
    const prefix = source.path.map((index) => ir.constants.int(ir.types.anyInt32(), index));
    for (const load of loads) {
      const pointer = ir.operand(load, OpLoad.Pointer);
      const chain = Builder.before(ir, load).accessChain(base, [...prefix, ...indicesFromRoot(ir, pointer)]);
      if (chain !== base) for (const from of [base, pointer]) inheritNonUniform(ir, from, chain);
      ir.setOperands(load, [chain]);
    }
    const values = stores.map((store) => ir.operand(store, OpStore.Object));
    for (const inst of [...stores, ...chains, variable]) ir.erase(inst);
    const root = rootPointer(ir, base);
    eraseUnused(ir, values);
    return root;
  }

  /** What the stores copy, if together they fill the variable with one part of one load, whole or piece by piece. */
  private sourceOfStores(variable: Inst, stores: readonly Inst[]): Source | undefined {
    const { ir } = this;
    let whole: Source | undefined;
    const filled = new Set<string>();
    let share = 0;
    for (const store of stores) {
      const piece = this.sourceOf(ir.operand(store, OpStore.Object), 0);
      const path = indicesFromRoot(ir, ir.operand(store, OpStore.Pointer)).map(
        (index) => ir.constants.index(index) ?? -1,
      );
      if (!piece || piece.path.length < path.length || filled.has(path.join())) return undefined;
      whole ??= { load: piece.load, path: piece.path.slice(0, piece.path.length - path.length) };
      if (piece.load !== whole.load || piece.path.join() !== [...whole.path, ...path].join()) return undefined;
      filled.add(path.join());
      const counts = path.map((_, depth) =>
        ir.types.partCount(ir.types.typeAt(contentType(ir, variable), path.slice(0, depth))),
      );
      share += counts.reduce((part, count) => part / count, 1);
    }
    return Math.abs(share - 1) < 1e-9 ? whole : undefined;
  }

  /** The store that all the others precede, or NONE. */
  private lastOf(stores: readonly Inst[]): Inst {
    const last = stores.reduce((latest, store) => (this.precedes(latest, store) ? store : latest));
    return stores.every((store) => store === last || this.precedes(store, last)) ? last : NONE;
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
    // Its stores come before the copy is made, so none can come again before the copy's reads without a new copy.
    return accessesOf(ir, root)?.stores.every((store) => this.precedes(store, load)) ?? false;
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
