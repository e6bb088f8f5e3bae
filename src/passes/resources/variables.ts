import { addGlobalVariable } from "../../ir/builder.js";
import { entryPoints, setInterface } from "../../ir/entry-points.js";
import { type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { isVariable } from "../../spirv/opcodes.js";
import { OpTypeArray, OpTypePointer, OpUntypedVariableKHR, OpVariable } from "../../spirv/operand-names.js";
import { quoted } from "../../spirv/strings.js";
import { isDebugInst } from "../debug/debug-insts.js";

/** The global variables that have a descriptor set and a binding. */
export function descriptorVariables(ir: Ir): Inst[] {
  const { decorations } = ir;
  return ir
    .children(Section.Globals)
    .filter((inst) => isVariable(ir.op(inst)))
    .filter((inst) => decorations.has(inst, Decoration.DescriptorSet) && decorations.has(inst, Decoration.Binding));
}

export function setOf(ir: Ir, variable: Inst): number {
  return ir.decorations.value(variable, Decoration.DescriptorSet) ?? 0;
}

export function bindingOf(ir: Ir, variable: Inst): number {
  return ir.decorations.value(variable, Decoration.Binding) ?? 0;
}

/** How a message refers to a descriptor. */
export function describeDescriptor(ir: Ir, variable: Inst): string {
  const name = ir.names.of(variable);
  return `the descriptor ${name ? `${quoted(name)} ` : ""}at ${setOf(ir, variable)}:${bindingOf(ir, variable)}`;
}

/** The type of what a variable holds, be its pointer typed or not. */
export function heldType(ir: Ir, variable: Inst): Inst {
  if (ir.op(variable) !== Op.UntypedVariableKHR) return ir.types.pointee(ir.typeOf(variable));
  const hasType = ir.operandCount(variable) > OpUntypedVariableKHR.DataType;
  return hasType ? ir.operand(variable, OpUntypedVariableKHR.DataType) : NONE;
}

export function pointsToArray(ir: Ir, pointer: Inst): boolean {
  return isArrayType(ir, ir.types.pointee(ir.typeOf(pointer)));
}

export function isArrayType(ir: Ir, type: Inst): boolean {
  return ir.op(type) === Op.TypeArray || ir.op(type) === Op.TypeRuntimeArray;
}

/** The distinct users of a value, oldest first, other than interfaces and debug information. */
export function codeUsersOf(ir: Ir, value: Inst): Inst[] {
  return [...new Set(ir.uses.users(value).reverse())].filter(
    (user) => ir.op(user) !== Op.EntryPoint && !isDebugInst(ir, user),
  );
}

/** What stands in for a value keeps what its decorations say of precision and uniformity. */
export function inheritQualifiers(ir: Ir, from: Inst, to: Inst): void {
  for (const kind of [Decoration.NonUniform, Decoration.RelaxedPrecision]) {
    if (ir.decorations.has(from, kind)) ir.decorations.add(to, kind);
  }
}

/** Gives `to` the decorations of `from`, and its name with a suffix. */
export function inherit(ir: Ir, from: Inst, to: Inst, suffix: string): Inst {
  ir.decorations.copy(from, to);
  const name = ir.names.of(from);
  if (name !== undefined) ir.names.add(to, name + suffix);
  return to;
}

/** A global variable like `original` that holds another type. */
export function deriveVariable(ir: Ir, original: Inst, type: Inst, suffix: string): Inst {
  return inherit(ir, original, addGlobalVariable(ir, ir.literal(original, OpVariable.StorageClass), type), suffix);
}

/** Erases global variables, and lists in their place on each interface those that took over from them. */
export function retireVariables(ir: Ir, successors: ReadonlyMap<Inst, readonly Inst[]>): void {
  if (successors.size === 0) return;
  for (const entry of entryPoints(ir)) {
    const listed = new Set(entry.interface);
    for (const variable of listed) for (const each of successors.get(variable) ?? []) listed.add(each);
    setInterface(
      ir,
      entry.inst,
      [...listed].filter((variable) => !successors.has(variable)),
    );
  }
  for (const variable of successors.keys()) eraseWithUnusedTypes(ir, variable);
}

/** Erases a value, and the pointer and aggregate types that only it needed. */
export function eraseWithUnusedTypes(ir: Ir, value: Inst): void {
  ir.erase(value);
  eraseUnusedType(ir, ir.typeOf(value));
}

export function eraseUnusedType(ir: Ir, root: Inst): void {
  const pending = [root];
  for (const type of pending) {
    const isDerived = ir.op(type) >= Op.TypeSampledImage && ir.op(type) <= Op.TypeFunction;
    if (!isDerived || ir.isErased(type) || ir.hasUses(type) || ir.uses.isResultType(type)) continue;
    ir.forEachOperand(type, (part) => pending.push(part));
    ir.erase(type);
  }
}

/** Makes a pointer point to another type in the same storage class. */
export function setPointee(ir: Ir, pointer: Inst, pointee: Inst): void {
  const before = ir.typeOf(pointer);
  ir.setType(pointer, ir.types.pointer(ir.literal(before, OpTypePointer.StorageClass), pointee));
  eraseUnusedType(ir, before);
}

/** A type with `element` in place of what its pointer and array levels lead to. */
export function withElement(ir: Ir, type: Inst, element: Inst): Inst {
  const levels: Inst[] = [];
  for (let at = type; innerType(ir, at); at = innerType(ir, at)) levels.push(at);
  return levels.reduceRight((inner, level) => {
    if (ir.types.isPointer(level)) return ir.types.pointer(ir.literal(level, OpTypePointer.StorageClass), inner);
    return ir.intern(ir.op(level), ir.typeOf(level), [inner, ...ir.operands(level, OpTypeArray.Length)]);
  }, element);
}

/** What the pointer and array levels of a type lead to. */
export function elementOf(ir: Ir, type: Inst): Inst {
  let element = type;
  while (innerType(ir, element)) element = innerType(ir, element);
  return element;
}

function innerType(ir: Ir, type: Inst): Inst {
  return isArrayType(ir, type) ? ir.operand(type, OpTypeArray.ElementType) : ir.types.pointee(type);
}
