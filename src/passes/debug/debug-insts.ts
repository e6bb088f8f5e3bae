import { type Inst, NONE, PseudoOp, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { DebugOp, Op } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import { OpExtInst } from "../../spirv/operand-names.js";

/** The operands of a location: the marker instruction of each kind that is in force, or NONE. */
export enum Marker {
  Line,
  DebugLine,
  Scope,
}

/** Operand positions, after the set and the instruction number. */
export const LINE_START = 3;
const SCOPE_INLINED_AT = 3;
const INLINED_AT_PARENT = 4;

export interface MarkerKind {
  readonly slot: Marker;
  /** It ends the marker in force, as OpNoLine does. */
  readonly ends: boolean;
}

/** Whether an instruction belongs to one of the debug-information sets. */
export function isDebugInst(ir: Ir, inst: Inst): boolean {
  return isDebugSet(ir.syntax.extSetOf(inst));
}

export function isDebugSet(set: ExtSet | undefined): boolean {
  return set === ExtSet.ShaderDebugInfo || set === ExtSet.OpenClDebugInfo;
}

/** Which debug instruction it is, if any. The sets number the instructions that they share alike. */
export function debugOpOf(ir: Ir, inst: Inst): DebugOp | undefined {
  return isDebugInst(ir, inst) ? ir.literal(inst, OpExtInst.Instruction) : undefined;
}

export function markerKind(ir: Ir, inst: Inst): MarkerKind | undefined {
  const op = ir.op(inst);
  if (op === Op.Line || op === Op.NoLine) return { slot: Marker.Line, ends: op === Op.NoLine };
  const debugOp = debugOpOf(ir, inst);
  if (debugOp === DebugOp.DebugLine || debugOp === DebugOp.DebugNoLine) {
    return { slot: Marker.DebugLine, ends: debugOp === DebugOp.DebugNoLine };
  }
  if (debugOp !== DebugOp.DebugScope && debugOp !== DebugOp.DebugNoScope) return undefined;
  return { slot: Marker.Scope, ends: debugOp === DebugOp.DebugNoScope };
}

/** An operand that may be left out, or NONE. */
function optionalOperand(ir: Ir, inst: Inst, index: number): Inst {
  return index < ir.operandCount(inst) ? ir.operand(inst, index) : NONE;
}

/** The DebugInlinedAt of the call that a location is in, or NONE. */
export function inlinedAtOf(ir: Ir, location: Inst): Inst {
  const scope = location && ir.operand(location, Marker.Scope);
  return scope && optionalOperand(ir, scope, SCOPE_INLINED_AT);
}

/** Leaves a record only its scope, for a place where its line does not run. */
export function dropLine(ir: Ir, record: Inst): Inst {
  const scope = ir.debug.locationOf(record) && ir.operand(ir.debug.locationOf(record), Marker.Scope);
  ir.debug.setLocation(record, ir.append(Section.Hidden, ir.create(PseudoOp.Location, NONE, [NONE, NONE, scope])));
  return record;
}

/** A DebugInlinedAt and those of the calls around it, innermost first. */
export function callChain(ir: Ir, innermost: Inst): Set<Inst> {
  const links = new Set<Inst>();
  for (let link = innermost; link && !links.has(link); link = optionalOperand(ir, link, INLINED_AT_PARENT))
    links.add(link);
  return links;
}

/** A new debug instruction in no list, of the same set as `sibling`. */
export function createDebugInst(ir: Ir, sibling: Inst, op: DebugOp, operands: readonly number[] = []): Inst {
  return ir.create(Op.ExtInst, ir.typeOf(sibling), [ir.operand(sibling, OpExtInst.Set), op, ...operands]);
}

export function createDebugNone(ir: Ir, firstDebugGlobal: Inst): Inst {
  if (debugOpOf(ir, firstDebugGlobal) === DebugOp.DebugInfoNone) return firstDebugGlobal;
  return ir.insertBefore(firstDebugGlobal, createDebugInst(ir, firstDebugGlobal, DebugOp.DebugInfoNone));
}
