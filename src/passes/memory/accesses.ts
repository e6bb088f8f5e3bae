import { Builder } from "../../ir/builder.js";
import { type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { indicesFromRoot, memoryAccessOf } from "../../ir/pointers.js";
import { mayPointToDecorated } from "../../legality/memory.js";
import { Decoration, MemoryAccess, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpAccessChain, OpCopyMemory, OpLoad, OpStore, OpTypeArray, OpVariable } from "../../spirv/operand-names.js";

/** The variables of a function that nothing marks as volatile. */
export function plainLocals(ir: Ir, fn: Fn): Inst[] {
  const variables: Inst[] = [];
  for (let inst = ir.first(ir.entryBlock(fn)); ir.op(inst) === Op.Variable; inst = ir.next(inst)) {
    if (!mayPointToDecorated(ir, inst, Decoration.Volatile)) variables.push(inst);
  }
  return variables;
}

export function contentType(ir: Ir, pointer: Inst): Inst {
  return ir.types.pointee(ir.typeOf(pointer));
}

export function initializerOf(ir: Ir, variable: Inst): Inst {
  return ir.operandCount(variable) > 1 ? ir.operand(variable, OpVariable.Initializer) : NONE;
}

/** Whether `user` is an ordinary load from, or store of a value of the right type to, `pointer`. */
export function isPlainAccess(ir: Ir, user: Inst, pointer: Inst): boolean {
  const op = ir.op(user);
  if (op !== Op.Load && op !== Op.Store) return false;
  if (memoryAccessOf(ir, user) & ~(MemoryAccess.Aligned | MemoryAccess.Nontemporal)) return false;
  if (op === Op.Load) return ir.typeOf(user) === contentType(ir, pointer);
  return (
    ir.operand(user, OpStore.Pointer) === pointer &&
    ir.typeOf(ir.operand(user, OpStore.Object)) === contentType(ir, pointer)
  );
}

function isPlainCopy(ir: Ir, inst: Inst): boolean {
  if (ir.op(inst) !== Op.CopyMemory || ir.operandCount(inst) > 2) return false;
  return (
    contentType(ir, ir.operand(inst, OpCopyMemory.Target)) === contentType(ir, ir.operand(inst, OpCopyMemory.Source))
  );
}

/** Everything that touches a variable, when that is nothing but plain loads, stores and access chains. */
export interface Accesses {
  readonly loads: Inst[];
  readonly stores: Inst[];
  /** Each after the chain that it is based on. */
  readonly chains: Inst[];
}

/** Undefined if the variable's address is used in any other way. With `copies`, plain OpCopyMemory goes there. */
export function accessesOf(ir: Ir, variable: Inst, copies?: Inst[]): Accesses | undefined {
  const accesses: Accesses = { loads: [], stores: [], chains: [] };
  for (let next = 0, pointer = variable; pointer; pointer = accesses.chains[next++] ?? NONE) {
    for (let use = ir.uses.first(pointer); use; use = ir.uses.next(use)) {
      const user = ir.uses.user(use);
      if (isAccessChain(ir.op(user))) accesses.chains.push(user);
      else if (isPlainAccess(ir, user, pointer))
        (ir.op(user) === Op.Load ? accesses.loads : accesses.stores).push(user);
      else if (copies && isPlainCopy(ir, user)) copies.push(user);
      else if (ir.op(user) !== Op.EntryPoint) return undefined;
    }
  }
  return accesses;
}

/** Whether an access chain can be expressed on values: constant indices in range, or any index into a vector. */
export function selectsValuePart(ir: Ir, chain: Inst): boolean {
  let type = contentType(ir, ir.operand(chain, OpAccessChain.Base));
  for (let i = 1; i < ir.operandCount(chain); i++) {
    const index = ir.constants.index(ir.operand(chain, i));
    if (index === undefined ? !ir.types.isVector(type) : index >= ir.types.partCount(type)) return false;
    type = ir.types.partType(type, index ?? 0);
  }
  return true;
}

/** The constant indices to a part, and a last one into a vector that is known only at run time, or NONE. */
function pathTo(ir: Ir, pointer: Inst): { path: number[]; dynamic: Inst } {
  const path: number[] = [];
  for (const index of indicesFromRoot(ir, pointer)) {
    const known = ir.constants.index(index);
    if (known === undefined) return { path, dynamic: index };
    path.push(known);
  }
  return { path, dynamic: NONE };
}

/** What a load through chains that pass `selectsValuePart` gives, when the variable holds `whole`. */
export function readPart(ir: Ir, load: Inst, whole: Inst): Inst {
  const { path, dynamic } = pathTo(ir, ir.operand(load, OpLoad.Pointer));
  const builder = Builder.before(ir, load);
  let part = builder.extract(whole, path);
  if (dynamic) part = builder.emit(Op.VectorExtractDynamic, ir.typeOf(load), [part, dynamic]);
  if (part !== whole) ir.decorations.copy(load, part);
  return part;
}

/** What the variable holds after such a store, when it held `whole`. */
export function writePart(ir: Ir, store: Inst, whole: Inst): Inst {
  const { path, dynamic } = pathTo(ir, ir.operand(store, OpStore.Pointer));
  const builder = Builder.before(ir, store);
  let part = ir.operand(store, OpStore.Object);
  if (dynamic) {
    const vector = builder.extract(whole, path);
    part = builder.emit(Op.VectorInsertDynamic, ir.typeOf(vector), [vector, part, dynamic]);
  }
  return builder.insert(part, whole, path);
}

/** Values that stand for a variable keep its relaxed precision. */
export function inheritPrecision(ir: Ir, variable: Inst, value: Inst): void {
  if (ir.decorations.has(variable, Decoration.RelaxedPrecision)) ir.decorations.add(value, Decoration.RelaxedPrecision);
}

/** A variable that holds buffer addresses must say whether they alias. */
export function markAliasing(ir: Ir, variable: Inst, isRestricted = false): void {
  let element = contentType(ir, variable);
  while (ir.op(element) === Op.TypeArray) element = ir.operand(element, OpTypeArray.ElementType);
  if (ir.types.storageClass(element) !== StorageClass.PhysicalStorageBuffer) return;
  ir.decorations.add(variable, isRestricted ? Decoration.RestrictPointer : Decoration.AliasedPointer);
}
