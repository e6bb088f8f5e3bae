import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpDecorate, OpTypeArray } from "../../spirv/operand-names.js";

/** §2.2.2: arrays of one length and structs of one size, whose parts are the same or match in turn. */
export function matchLogically(
  ir: ReadonlyIr,
  first: Inst,
  second: Inst,
  alsoAgree?: (a: Inst, b: Inst) => boolean,
): boolean {
  const met = new Set<number>();
  const pending = [[first, second]];
  for (const [a, b] of pending) {
    if (a === b || met.size === met.add(a * ir.handleBound + b).size) continue;
    if (ir.op(a) !== ir.op(b) || ir.operandCount(a) !== ir.operandCount(b)) return false;
    if (alsoAgree && !alsoAgree(a, b)) return false;
    if (ir.op(a) === Op.TypeStruct) {
      for (let i = 0; i < ir.operandCount(a); i++) pending.push([ir.operand(a, i), ir.operand(b, i)]);
    } else if (ir.op(a) === Op.TypeArray && ir.operand(a, OpTypeArray.Length) === ir.operand(b, OpTypeArray.Length)) {
      pending.push([ir.operand(a, OpTypeArray.ElementType), ir.operand(b, OpTypeArray.ElementType)]);
    } else return false;
  }
  return true;
}

/**
 * Whether HLSL may pass one pointer type for another before legalization. As in spirv-val, the storage classes are free,
 * the pointees match logically, and the argument's types have every decoration of the parameter's.
 */
export function mayStandIn(ir: ReadonlyIr, argument: Inst, parameter: Inst): boolean {
  if (ir.op(argument) !== Op.TypePointer || ir.op(parameter) !== Op.TypePointer) return false;
  const hasAll = (ours: Inst, theirs: Inst): boolean => {
    const present = new Set(decorationKeys(ir, ours));
    return decorationKeys(ir, theirs).every((key) => present.has(key));
  };
  return (
    hasAll(argument, parameter) && matchLogically(ir, ir.types.pointee(argument), ir.types.pointee(parameter), hasAll)
  );
}

/** The decorations of a type and of its members, without their target. */
function decorationKeys(ir: ReadonlyIr, type: Inst): string[] {
  const onMembers = ir.decorations.ofMembers(type).map(({ decoration }) => decoration);
  return [...ir.decorations.all(type), ...onMembers].map(
    (inst) => `${ir.op(inst)} ${ir.operands(inst, OpDecorate.Decoration)}`,
  );
}
