import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { OpTypeArray } from "../../spirv/operand-names.js";

const MEMORY_CONTRACT = [
  Decoration.Aliased,
  Decoration.AliasedPointer,
  Decoration.Restrict,
  Decoration.RestrictPointer,
  Decoration.Volatile,
  Decoration.Coherent,
];

/** The decorations that say how the memory behind a value may be accessed. A parameter for it needs them too. */
export function contractOf(ir: Ir, value: Inst): Decoration[] {
  if (!ir.uses.firstWeak(value)) return [];
  return MEMORY_CONTRACT.filter((kind) => ir.decorations.has(value, kind));
}

/** The decorations of a new parameter that receives these arguments. */
export function parameterDecorations(ir: Ir, values: readonly Inst[]): Decoration[] {
  const kinds = contractOf(ir, values[0]);
  const type = ir.typeOf(values[0]);
  if (values.some((value) => ir.decorations.has(value, Decoration.NonUniform))) kinds.push(Decoration.NonUniform);
  // §2.18.2: a parameter must say whether the physical pointers that it holds, or points to, alias.
  if (holdsPhysicalPointers(ir, type) && !kinds.includes(Decoration.Restrict)) kinds.push(Decoration.Aliased);
  if (holdsPhysicalPointers(ir, ir.types.pointee(type)) && !kinds.includes(Decoration.RestrictPointer)) {
    kinds.push(Decoration.AliasedPointer);
  }
  return [...new Set(kinds)];
}

/** Whether a type is a physical storage buffer pointer, or an array of them. */
export function holdsPhysicalPointers(ir: Ir, type: Inst): boolean {
  let element = type;
  while (ir.op(element) === Op.TypeArray) element = ir.operand(element, OpTypeArray.ElementType);
  return ir.types.storageClass(element) === StorageClass.PhysicalStorageBuffer;
}

/** The result type that carries some values: void, the one type itself, or a struct. */
export function packedType(ir: Ir, types: readonly Inst[]): Inst {
  return types.length > 1 ? ir.types.struct(types) : (types[0] ?? ir.types.void());
}
