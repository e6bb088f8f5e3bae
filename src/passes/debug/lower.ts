import { dominatorsOf } from "../../analysis/dominators.js";
import { type Block, type Fn, type Inst, NONE, PseudoOp, Role, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { DebugOp, Op } from "../../spirv/enums.js";
import { createDebugInst, debugOpOf, isDebugInst, Marker, markerKind } from "./debug-insts.js";
import { isExpressible, SUBJECT } from "./variables.js";

/** Undoes `liftDebugInfo`: records and locations become instructions again. */
export function lowerDebugInfo(ir: Ir): void {
  if (!ir.isDebugLifted) return;
  for (const fn of ir.bodies()) {
    if (!ir.debugRecords.isEmpty) placeRecords(ir, fn);
    placeMarkers(ir, fn);
  }
  for (const inst of ir.children(Section.Hidden)) {
    if (ir.op(inst) === PseudoOp.Location || markerKind(ir, inst)) ir.erase(inst);
  }
  for (const inst of ir.children(Section.Globals)) if (isDebugInst(ir, inst)) makeUsesReal(ir, inst);
  const none = ir.debugNone;
  ir.debugNone = NONE;
  if (none && !ir.hasUses(none)) ir.erase(none);
  ir.isDebugLifted = false;
}

function makeUsesReal(ir: Ir, inst: Inst): void {
  for (let i = 0; i < ir.operandCount(inst); i++) {
    if (ir.operandRole(inst, i) === Role.DebugUse) ir.setOperandRole(inst, i, Role.Use);
  }
}

function placeRecords(ir: Ir, fn: Fn): void {
  const dominators = dominatorsOf(ir, fn);
  const defined = new Set<Inst>(ir.parameters(fn));
  for (const block of ir.blocks(fn)) {
    const isAvailable = (def: Inst): boolean =>
      ir.isGlobal(def) ? def !== ir.debugNone : defined.has(def) && dominators.isAvailableIn(def, block);
    const [start, end] = [ir.blockStart(block), ir.blockEnd(block)];
    const waiting = ir.debugRecords.take(block);
    let isOpen = false;
    for (const inst of ir.children(block)) {
      isOpen ||= inst === start;
      if (inst === end) waiting.push(...ir.debugRecords.take(end), ...ir.debugRecords.take(ir.terminator(block)));
      for (const record of isOpen ? waiting.splice(0) : []) {
        if (!ir.isErased(record) && settle(ir, record, isAvailable)) makeUsesReal(ir, ir.insertBefore(inst, record));
        else ir.erase(record);
      }
      defined.add(inst);
      for (const record of ir.debugRecords.take(inst)) waiting.push(record);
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
    ir.setLiteral(record, 1, DebugOp.DebugValue);
    ir.setOperand(record, SUBJECT, ir.constants.undef(ir.types.anyInt32()));
  }
  const isLost = (def: Inst, index: number): boolean =>
    ir.operandRole(record, index) === Role.DebugUse && !isAvailable(def);
  return isExpressible(ir, record) && !ir.operands(record).some(isLost);
}

function placeMarkers(ir: Ir, fn: Fn): void {
  const ownLine = ir.locationOf(fn) ? ir.operand(ir.locationOf(fn), Marker.Line) : NONE;
  if (ownLine) ir.insertBefore(fn, ir.copy(ownLine));
  ir.setLocation(fn, NONE);
  for (const block of ir.blocks(fn)) placeBlockMarkers(ir, block, block === ir.entryBlock(fn) ? ownLine : NONE);
}

/** Markers end with their block. An instruction with no location of its own shares that of the one before it. */
function placeBlockMarkers(ir: Ir, block: Block, line: Inst): void {
  const inForce = [line, NONE, NONE];
  const start = ir.blockStart(block);
  let isPastStart = false;
  for (const inst of ir.children(block)) {
    const location = ir.locationOf(inst);
    ir.setLocation(inst, NONE);
    isPastStart ||= inst === start;
    // Nothing may come between phis, between variables, or between a merge instruction and its branch.
    if (!location || !isPastStart || (inst === ir.terminator(block) && ir.mergeInst(block))) continue;
    for (const slot of [Marker.Scope, Marker.DebugLine, Marker.Line]) {
      const [wanted, current] = [ir.operand(location, slot), inForce[slot]];
      if (wanted === current || (wanted && current && ir.isIdentical(wanted, current))) continue;
      ir.insertBefore(inst, wanted ? ir.copy(wanted) : endOf(ir, current, slot));
      inForce[slot] = wanted;
    }
  }
}

function endOf(ir: Ir, marker: Inst, slot: Marker): Inst {
  if (slot === Marker.Line) return ir.create(Op.NoLine, NONE, []);
  return createDebugInst(ir, marker, slot === Marker.Scope ? DebugOp.DebugNoScope : DebugOp.DebugNoLine);
}
