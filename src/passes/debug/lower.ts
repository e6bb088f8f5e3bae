import { type Block, type Fn, type Inst, NONE, PseudoOp, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { withTables } from "../../ir/tables.js";
import { DebugOp, Op } from "../../spirv/enums.js";
import { createDebugInst, debugOpOf, isDebugInst, Marker, markerKind } from "./debug-insts.js";
import { makeUsesReal, placeRecords, returnDefinitionToEntry } from "./place-records.js";
import { isStatement, markableInsts, pruneStatements } from "./statements.js";

const MARKER_ORDER = [Marker.Scope, Marker.DebugLine, Marker.Line];

/** Undoes `liftDebugInfo`: records and locations become instructions again. */
export function lowerDebugInfo(ir: Ir): void {
  if (!ir.debug.isLifted) return;
  for (const fn of ir.bodies()) returnDefinitionToEntry(ir, fn);
  for (const fn of ir.bodies()) {
    if (!ir.debug.records.isEmpty) {
      withTables(() => placeRecords(ir, fn));
      pruneStatements(ir, fn);
    }
    placeMarkers(ir, fn);
  }
  for (const inst of ir.children(Section.Hidden)) {
    if (ir.op(inst) === PseudoOp.Location || markerKind(ir, inst)) ir.erase(inst);
  }
  for (const inst of ir.children(Section.Globals)) if (isDebugInst(ir, inst)) makeUsesReal(ir, inst);
  eraseUnusedCallSites(ir);
  const none = ir.debug.none;
  ir.debug.none = NONE;
  if (none && !ir.hasUses(none)) ir.erase(none);
  ir.debug.isLifted = false;
}

/** Inlining a function that has had calls inlined makes its inlined-at chains anew, and leaves the old ones behind. */
function eraseUnusedCallSites(ir: Ir): void {
  for (const inst of ir.debug.none ? ir.children(Section.Globals).reverse() : []) {
    if (debugOpOf(ir, inst) === DebugOp.DebugInlinedAt && !ir.hasUses(inst)) ir.erase(inst);
  }
}

function placeMarkers(ir: Ir, fn: Fn): void {
  const ownLine = ir.debug.locationOf(fn) ? ir.operand(ir.debug.locationOf(fn), Marker.Line) : NONE;
  if (ownLine) ir.insertBefore(fn, ir.copy(ownLine));
  ir.debug.setLocation(fn, NONE);
  for (const block of ir.blocks(fn)) placeBlockMarkers(ir, block, block === ir.entryBlock(fn) ? ownLine : NONE);
}

/** Markers end with their block. An instruction with no location of its own shares that of the one before it. */
function placeBlockMarkers(ir: Ir, block: Block, line: Inst): void {
  const inForce = [line, NONE, NONE];
  let shown: Inst = NONE;
  for (const inst of markableInsts(ir, block)) {
    const location = ir.debug.locationOf(inst);
    if (location && location !== shown) showLocation(ir, inst, inForce);
    if (location) shown = isDebugInst(ir, inst) ? NONE : location;
    if (isStatement(ir, inst)) ir.erase(inst);
  }
  for (let inst = ir.first(block); inst; inst = ir.next(inst)) ir.debug.setLocation(inst, NONE);
}

function showLocation(ir: Ir, inst: Inst, inForce: Inst[]): void {
  const location = ir.debug.locationOf(inst);
  for (const slot of MARKER_ORDER) {
    const [wanted, current] = [ir.operand(location, slot), inForce[slot]];
    if (!wanted && slot !== Marker.Scope && isDebugInst(ir, inst)) continue;
    if (wanted === current || (wanted && current && ir.isIdentical(wanted, current))) continue;
    ir.insertBefore(inst, wanted ? ir.copy(wanted) : endOf(ir, current, slot));
    inForce[slot] = wanted;
  }
}

function endOf(ir: Ir, marker: Inst, slot: Marker): Inst {
  if (slot === Marker.Line) return ir.create(Op.NoLine, NONE, []);
  return createDebugInst(ir, marker, slot === Marker.Scope ? DebugOp.DebugNoScope : DebugOp.DebugNoLine);
}
