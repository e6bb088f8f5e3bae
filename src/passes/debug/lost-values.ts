// A debugger shows the value of the last DebugValue that ran. Where that would no longer be true, these say so.
import { cfgOf } from "../../analysis/cfg.js";
import type { Constructs } from "../../analysis/constructs.js";
import { type Block, type Fn, type Inst, NONE, Role } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { DebugOp } from "../../spirv/enums.js";
import { OpExtInst } from "../../spirv/operand-names.js";
import { debugOpOf, dropLine } from "./debug-insts.js";
import { partKey, recordsIn, SUBJECT, valuesAfter } from "./variables.js";

function valuesIn(ir: Ir, blocks: readonly Block[]): Inst[] {
  return recordsIn(ir, blocks).filter((record) => debugOpOf(ir, record) === DebugOp.DebugValue);
}

function withdraw(ir: Ir, record: Inst): Inst {
  ir.setOperandRole(record, SUBJECT, Role.DebugUse);
  ir.setOperand(record, SUBJECT, ir.debug.none);
  return record;
}

/** A copy for another place, which says that the variable has no value. */
function withoutValue(ir: Ir, record: Inst): Inst {
  return dropLine(ir, withdraw(ir, ir.copy(record)));
}

/** For blocks that are about to go: the variables that they assign have no value at `join`, unless it gives them one. */
export function forgetValues(ir: Ir, blocks: readonly Block[], join: Block): void {
  const assignments = ir.debug.none ? valuesIn(ir, blocks) : [];
  if (assignments.length === 0) return;
  const settled = new Set(valuesAfter(ir, join).map((record) => partKey(ir, record)));
  for (const record of assignments) {
    const key = partKey(ir, record);
    if (!settled.has(key)) ir.debug.records.addFirst(join, withoutValue(ir, record));
    settled.add(key);
  }
}

/** For blocks that are about to run unconditionally, although their assignments may not have happened. */
export function forgetSpeculatedValues(ir: Ir, blocks: readonly Block[]): void {
  if (ir.debug.none) for (const record of valuesIn(ir, blocks)) withdraw(ir, record);
}

/** For types that are about to change their shape, which the debug types of variables still give as it was. */
export function forgetValuesOfTypes(ir: Ir, isChanged: (type: Inst) => boolean): void {
  for (const record of ir.debug.none ? ir.uses.users(ir.operand(ir.debug.none, OpExtInst.Set)) : []) {
    const op = debugOpOf(ir, record);
    if (op !== DebugOp.DebugValue && op !== DebugOp.DebugDeclare) continue;
    const type = ir.typeOf(ir.operand(record, SUBJECT));
    if (ir.types.contains(ir.types.pointee(type) || type, isChanged)) withdraw(ir, record);
  }
}

/** `forgetValues` for the constructs whose headers now branch straight to their merge blocks. */
export function forgetValuesInSkipped(ir: Ir, fn: Fn, constructs: Constructs): void {
  if (!ir.debug.none) return;
  const cfg = cfgOf(ir, fn);
  const skipped = new Map<Block, Block[]>();
  for (const block of cfg.blocks.filter((each) => !cfg.isReachable(each))) {
    let construct = constructs.of(block);
    while (construct && !cfg.isReachable(construct.header)) construct = construct.parent;
    if (!construct) continue;
    if (!skipped.has(construct.merge)) skipped.set(construct.merge, []);
    skipped.get(construct.merge)?.push(block);
  }
  for (const [merge, blocks] of skipped) forgetValues(ir, blocks, merge);
}

/** For a value that is about to change, if only in parts that no code reads: debug information stops naming it. */
export function forgetValue(ir: Ir, value: Inst, standIn: Inst = NONE): void {
  if (!ir.debug.none) return;
  for (let use = ir.uses.firstWeak(value), next = use; use; use = next) {
    next = ir.uses.next(use);
    if (ir.uses.role(use) === Role.DebugUse) ir.setUse(use, standIn || ir.debug.none);
  }
}

/** For a block that can never run and is about to go: its variables remain, without a value, in the entry block. */
export function keepDeclarations(ir: Ir, block: Block): void {
  if (!ir.debug.none) return;
  for (const record of recordsIn(ir, [block])) {
    if (debugOpOf(ir, record) !== DebugOp.DebugDeclare) continue;
    ir.debug.records.addFirst(ir.entryBlock(ir.functionOf(block)), withoutValue(ir, record));
  }
}
