import { type Fn, type Inst, Role, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { DebugOp } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import { createDebugInst, debugOpOf, Marker } from "./debug-insts.js";

/** Where DebugDeclare has its variable, and DebugValue its value. Indices into the source variable come last. */
export const SUBJECT = 3;
const NO_RECORDS: readonly Inst[] = [];

/** The DebugDeclare records that say which source variable an OpVariable holds. */
export function declarationsOf(ir: Ir, variable: Inst): readonly Inst[] {
  if (!ir.debugNone) return NO_RECORDS;
  const records: Inst[] = [];
  for (let use = ir.firstWeakUse(variable); use; use = ir.nextUse(use)) {
    if (debugOpOf(ir, ir.user(use)) === DebugOp.DebugDeclare) records.push(ir.user(use));
  }
  return records;
}

/** Records that, from `anchor` on, a declared source variable has a value. */
export function recordValue(ir: Ir, declaration: Inst, value: Inst, anchor: Inst): void {
  const record = ir.copy(declaration);
  ir.setLiteral(record, 1, DebugOp.DebugValue);
  ir.setOperand(record, SUBJECT, value);
  ir.setLocation(record, ir.locationOf(anchor) || ir.locationOf(declaration));
  ir.debugRecords.add(anchor, record);
}

/** Declares that `part` holds one member or element of a declared source variable. */
export function declarePart(ir: Ir, declaration: Inst, part: Inst, index: number): void {
  const record = ir.copy(declaration);
  ir.setOperand(record, SUBJECT, part);
  ir.appendOperand(record, ir.constants.uint(index));
  ir.debugRecords.add(part, record);
}

/** Only the non-semantic set lets a declaration have indices. */
export function isExpressible(ir: Ir, record: Inst): boolean {
  const isIndexed = debugOpOf(ir, record) === DebugOp.DebugDeclare && ir.operandCount(record) > SUBJECT + 2;
  return !isIndexed || ir.extSetOf(record) === ExtSet.ShaderDebugInfo;
}

/** DebugGlobalVariable begins like DebugLocalVariable: name, type, source, line and column; then its scope. */
const SCOPE = 7;
const GLOBAL_FLAGS = 10;

/** Describes a global variable that is about to become local to `fn` as a local one, so that it keeps its values. */
export function localizeDebugVariable(ir: Ir, variable: Inst, fn: Fn): void {
  const globals: Inst[] = [];
  for (let use = ir.firstWeakUse(variable); use; use = ir.nextUse(use)) {
    if (debugOpOf(ir, ir.user(use)) === DebugOp.DebugGlobalVariable) globals.push(ir.user(use));
  }
  for (const global of globals) {
    ir.setOperand(global, ir.operands(global).indexOf(variable, SCOPE), ir.debugNone);
    const located = ir.children(ir.entryBlock(fn)).map((inst) => ir.locationOf(inst));
    const location = located.find((each) => each && ir.operand(each, Marker.Scope));
    if (!location) continue;
    const scope = ir.operand(ir.operand(location, Marker.Scope), 2);
    const fields = [...ir.operands(global).slice(2, SCOPE), scope, ir.operand(global, GLOBAL_FLAGS)];
    const local = ir.append(Section.Globals, createDebugInst(ir, global, DebugOp.DebugLocalVariable, fields));
    const expression = ir.append(Section.Globals, createDebugInst(ir, global, DebugOp.DebugExpression));
    const declaration = createDebugInst(ir, global, DebugOp.DebugDeclare, [local, variable, expression]);
    ir.setOperandRole(declaration, SUBJECT, Role.DebugUse);
    ir.setLocation(declaration, location);
    ir.debugRecords.add(ir.entryBlock(fn), declaration);
  }
}
