import { dominatorsOf } from "../../analysis/dominators.js";
import { type Block, type Fn, type Inst, PseudoOp, Role } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowSet } from "../../ir/tables.js";
import { DebugOp, Op } from "../../spirv/enums.js";
import { OpExtInst } from "../../spirv/operand-names.js";
import { debugOpOf } from "./debug-insts.js";
import { debugUsers, isExpressible, partKey, recordsIn, SUBJECT, valuesAfter, variableKey } from "./variables.js";

export function makeUsesReal(ir: Ir, inst: Inst): void {
  for (let i = 0; i < ir.operandCount(inst); i++) {
    if (ir.operandRole(inst, i) === Role.DebugUse) ir.setOperandRole(inst, i, Role.Use);
  }
}

/** DebugFunctionDefinition must be in the entry block, even if the code around it has moved on. */
export function returnDefinitionToEntry(ir: Ir, fn: Fn): void {
  const entry = ir.entryBlock(fn);
  for (const record of debugUsers(ir, fn, DebugOp.DebugFunctionDefinition)) {
    if (ir.parent(record) || recordsIn(ir, [entry]).includes(record)) continue;
    ir.debug.records.addFirst(entry, ir.copy(record));
    ir.erase(record);
  }
}

/** Puts the debug records of a function into its blocks. */
export function placeRecords(ir: Ir, fn: Fn): void {
  if (ir.debug.none) retireDeclarations(ir, fn);
  const defined = borrowSet();
  for (const parameter of ir.parameters(fn)) defined.add(parameter);
  for (const block of ir.blocks(fn)) {
    const isAvailable = (def: Inst): boolean =>
      ir.isGlobal(def) ? def !== ir.debug.none : defined.has(def) && dominatorsOf(ir, fn).isAvailableIn(def, block);
    if (ir.debug.none) awaitValues(ir, block);
    const [start, end] = [ir.flow.blockStart(block), ir.flow.blockEnd(block)];
    const waiting: Inst[] = [];
    ir.debug.records.takeInto(block, waiting);
    let isOpen = false;
    for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
      isOpen ||= inst === start;
      if (inst === end) for (const anchor of [end, ir.terminator(block)]) ir.debug.records.takeInto(anchor, waiting);
      if (isOpen && waiting.length > 0) placeBefore(ir, inst, waiting.splice(0), isAvailable);
      defined.add(inst);
      ir.debug.records.takeInto(inst, waiting);
    }
  }
}

function placeBefore(ir: Ir, inst: Inst, records: readonly Inst[], isAvailable: (def: Inst) => boolean): void {
  for (const record of records) {
    if (ir.isErased(record)) continue;
    if (ir.op(record) === PseudoOp.Statement || settle(ir, record, isAvailable))
      makeUsesReal(ir, ir.insertBefore(inst, record));
    else ir.erase(record);
  }
}

/**
 * A declaration outlives its OpVariable. Only its line stays if other records now describe the source variable, and
 * otherwise it will say that there is no value.
 */
function retireDeclarations(ir: Ir, fn: Fn): void {
  const described = new Set<string>();
  const orphans: Inst[] = [];
  for (const record of recordsIn(ir, ir.blocks(fn))) {
    const op = debugOpOf(ir, record);
    if (op === DebugOp.DebugDeclare && ir.operand(record, SUBJECT) === ir.debug.none) orphans.push(record);
    else if (op === DebugOp.DebugDeclare || op === DebugOp.DebugValue) described.add(variableKey(ir, record));
  }
  for (const record of orphans) {
    const key = variableKey(ir, record);
    if (described.has(key)) ir.rewrite(record, PseudoOp.Statement, []);
    described.add(key);
  }
}

/** A phi's record begins its block, but what replaced the phi may come later. The record then moves behind that. */
function awaitValues(ir: Ir, block: Block): void {
  const passed = new Set<Inst>();
  const latest = new Map<string, Inst>();
  const awaited = new Map<Inst, Inst[]>();
  for (const anchor of [block, ...ir.children(block)]) {
    passed.add(anchor);
    for (const record of awaited.get(anchor) ?? []) {
      if (latest.get(partKey(ir, record)) !== record) continue;
      ir.debug.records.addFirst(anchor, ir.copy(record));
      ir.erase(record);
    }
    for (const record of valuesAfter(ir, anchor)) {
      const value = ir.operand(record, SUBJECT);
      latest.set(partKey(ir, record), record);
      if (ir.blockOf(value) !== block || passed.has(value)) continue;
      if (!awaited.has(value)) awaited.set(value, []);
      awaited.get(value)?.push(record);
    }
  }
}

/** Whether a record can stay. One whose variable or value has gone says so, lest a debugger show a stale value. */
function settle(ir: Ir, record: Inst, isAvailable: (def: Inst) => boolean): boolean {
  const op = debugOpOf(ir, record);
  const describesVariable = op === DebugOp.DebugValue || op === DebugOp.DebugDeclare;
  // Inlining can put an access chain in a parameter's place, and DebugDeclare may not name one.
  const declared = op === DebugOp.DebugDeclare ? ir.op(ir.operand(record, SUBJECT)) : Op.Variable;
  const isUndeclarable = declared !== Op.Variable && declared !== Op.FunctionParameter;
  if (describesVariable && (isUndeclarable || !isAvailable(ir.operand(record, SUBJECT)))) {
    ir.setLiteral(record, OpExtInst.Instruction, DebugOp.DebugValue);
    ir.setOperand(record, SUBJECT, ir.constants.undef(ir.types.anyInt32()));
  }
  const isLost = (def: Inst, index: number): boolean =>
    ir.operandRole(record, index) === Role.DebugUse && !isAvailable(def);
  return isExpressible(ir, record) && !ir.operands(record).some(isLost);
}
