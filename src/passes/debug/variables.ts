import { type Block, type Inst, NONE, Role, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { DebugOp } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import { OpExtInst } from "../../spirv/operand-names.js";
import { callChain, createDebugInst, debugOpOf, dropLine, inlinedAtOf, Marker } from "./debug-insts.js";

const LOCAL = 2;
/** Where DebugDeclare has its variable, and DebugValue its value. Indices into the source variable come last. */
export const SUBJECT = 3;
const NO_RECORDS: readonly Inst[] = [];

export function debugUsers(ir: Ir, def: Inst, op: DebugOp): Inst[] {
  const users: Inst[] = [];
  for (let use = ir.uses.firstWeak(def); use; use = ir.uses.next(use)) {
    if (debugOpOf(ir, ir.uses.user(use)) === op) users.push(ir.uses.user(use));
  }
  return users;
}

/** The debug records within some blocks. */
export function recordsIn(ir: Ir, blocks: readonly Block[]): Inst[] {
  const anchors = blocks.flatMap((block) => [block, ...ir.children(block)]);
  return anchors.flatMap((anchor) => ir.debug.records.after(anchor)).filter((record) => !ir.isErased(record));
}

/** The DebugValue records that follow an instruction or a label. */
export function valuesAfter(ir: Ir, anchor: Inst): Inst[] {
  return ir.debug.records
    .after(anchor)
    .filter((record) => !ir.isErased(record) && debugOpOf(ir, record) === DebugOp.DebugValue);
}

/** Equal for the records about one source variable, in one inlined call. */
export function variableKey(ir: Ir, record: Inst): string {
  return `${ir.operand(record, LOCAL)} ${inlinedAtOf(ir, ir.debug.locationOf(record))}`;
}

/** Equal for the records about one part of one source variable, in one inlined call. */
export function partKey(ir: Ir, record: Inst): string {
  return [variableKey(ir, record), ...ir.operands(record, SUBJECT + 1)].join();
}

/** The DebugDeclare records that say which source variables an OpVariable holds, without the copies in unrolled code. */
export function declarationsOf(ir: Ir, variable: Inst): readonly Inst[] {
  if (!ir.debug.none) return NO_RECORDS;
  const records = debugUsers(ir, variable, DebugOp.DebugDeclare);
  return [...new Map(records.map((record) => [partKey(ir, record), record])).values()];
}

/** Records that, from `anchor` on, a declared source variable has a value. */
export function recordValue(ir: Ir, declaration: Inst, value: Inst, anchor: Inst): void {
  const record = valueRecord(ir, declaration, value);
  // An inlined call's argument is stored by the caller, in whose scope the parameter does not exist.
  const location = ir.debug.locationOf(anchor);
  if (!location) dropLine(ir, record);
  else if (isWithinCall(ir, location, inlinedAtOf(ir, ir.debug.locationOf(declaration))))
    ir.debug.setLocation(record, location);
  ir.debug.records.add(anchor, record);
}

/** Records that a source variable has one value from its declaration on. */
export function recordFixedValue(ir: Ir, declaration: Inst, value: Inst): void {
  ir.debug.records.addBehind(declaration, valueRecord(ir, declaration, value));
}

function valueRecord(ir: Ir, declaration: Inst, value: Inst): Inst {
  const record = ir.copy(declaration);
  ir.setLiteral(record, OpExtInst.Instruction, DebugOp.DebugValue);
  ir.setOperand(record, SUBJECT, value);
  return record;
}

function isWithinCall(ir: Ir, location: Inst, call: Inst): boolean {
  return !call || callChain(ir, inlinedAtOf(ir, location)).has(call);
}

/** Declares that `part` holds one member or element of a declared source variable. */
export function declarePart(ir: Ir, declaration: Inst, part: Inst, index: number): void {
  const record = ir.copy(declaration);
  ir.setOperand(record, SUBJECT, part);
  ir.appendOperand(record, ir.constants.uint(index));
  ir.debug.records.addBehind(declaration, record);
}

/** Only the non-semantic set lets a declaration have indices. */
export function isExpressible(ir: Ir, record: Inst): boolean {
  const isIndexed = debugOpOf(ir, record) === DebugOp.DebugDeclare && ir.operandCount(record) > SUBJECT + 2;
  return !isIndexed || ir.syntax.extSetOf(record) === ExtSet.ShaderDebugInfo;
}

/** DebugGlobalVariable begins like DebugLocalVariable: name, type, source, line and column; then its scope. */
const SCOPE = 7;
const GLOBAL_FLAGS = 10;

/** Describes the local variables that have taken the place of a global one, so that it keeps its values. */
export function localizeDebugVariable(ir: Ir, variable: Inst, locals: readonly Inst[]): void {
  for (const global of debugUsers(ir, variable, DebugOp.DebugGlobalVariable)) {
    ir.setOperand(global, ir.operands(global).indexOf(variable, SCOPE), ir.debug.none);
    for (const local of locals) declareLike(ir, global, local);
  }
}

function declareLike(ir: Ir, global: Inst, variable: Inst): void {
  const location = firstScopedLocation(ir, ir.blockOf(variable));
  if (!location) return;
  const scope = ir.operand(ir.operand(location, Marker.Scope), OpExtInst.Operand1);
  const fields = [...ir.operands(global).slice(2, SCOPE), scope, ir.operand(global, GLOBAL_FLAGS)];
  const local = ir.append(Section.Globals, createDebugInst(ir, global, DebugOp.DebugLocalVariable, fields));
  const expression = ir.append(Section.Globals, createDebugInst(ir, global, DebugOp.DebugExpression));
  const declaration = createDebugInst(ir, global, DebugOp.DebugDeclare, [local, variable, expression]);
  ir.setOperandRole(declaration, SUBJECT, Role.DebugUse);
  ir.debug.setLocation(declaration, location);
  ir.debug.records.add(ir.blockOf(variable), declaration);
}

function firstScopedLocation(ir: Ir, block: Block): Inst {
  for (let inst = ir.flow.blockStart(block); inst; inst = ir.next(inst)) {
    const location = ir.debug.locationOf(inst);
    if (location && ir.operand(location, Marker.Scope)) return location;
  }
  return NONE;
}
