import { type Block, type Fn, type Inst, NONE, PseudoOp, Role, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { isVariable } from "../../spirv/opcodes.js";
import { createDebugNone, isDebugInst, isDebugSet, Marker, type MarkerKind, markerKind } from "./debug-insts.js";

/**
 * Takes debug instructions out of the function bodies, so that no pass can see them and they cannot change the code.
 * Line and scope markers become a location on each instruction. The others become debug records, which mention values
 * without keeping them alive. `lowerDebugInfo` puts them all back. A module without any is not touched.
 */
export function liftDebugInfo(ir: Ir): void {
  if (ir.debug.isLifted) return;
  const hasDebugSet = ir.children(Section.Imports).some((set) => isDebugSet(ir.syntax.importOf(set)?.set));
  const debugGlobals = hasDebugSet ? ir.children(Section.Globals).filter((inst) => isDebugInst(ir, inst)) : [];
  if (!ir.debug.mayHaveLines && !hasDebugSet) return;
  ir.debug.isLifted = true;
  if (debugGlobals.length > 0) ir.debug.none = createDebugNone(ir, debugGlobals[0]);
  for (const inst of debugGlobals) {
    ir.forEachOperand(inst, (def, index) => {
      if (isVariable(ir.op(def)) || ir.op(def) === Op.Function) ir.setOperandRole(inst, index, Role.DebugUse);
    });
  }
  for (const fn of ir.bodies()) liftFunction(ir, fn);
}

function liftFunction(ir: Ir, fn: Fn): void {
  let markers: Inst[] = [NONE, NONE, NONE];
  let location: Inst = NONE;
  const currentLocation = (): Inst => {
    location ||= ir.append(Section.Hidden, ir.create(PseudoOp.Location, NONE, markers));
    return location;
  };
  const takeMarker = (inst: Inst, { slot, ends }: MarkerKind): void => {
    markers[slot] = ends ? NONE : inst;
    location = NONE;
    if (ends) ir.erase(inst);
    else ir.append(Section.Hidden, inst);
  };

  // An OpLine before a function is the function's own; it lasts until the end of the first block.
  if (ir.op(ir.prev(fn)) === Op.Line) takeMarker(ir.prev(fn), { slot: Marker.Line, ends: false });
  else if (ir.op(ir.last(Section.Globals)) === Op.Line && !ir.prev(fn)) {
    takeMarker(ir.last(Section.Globals), { slot: Marker.Line, ends: false });
  }
  ir.debug.setLocation(fn, currentLocation());
  let previous: Block = NONE;
  for (const child of ir.children(fn)) {
    const between = markerKind(ir, child);
    if (between) takeMarker(child, between);
    else if (isDebugInst(ir, child)) {
      ir.debug.setLocation(child, currentLocation());
      adoptStray(ir, child, previous);
    }
    if (ir.op(child) !== Op.Label) continue;
    previous = child as Block;
    let isLineUnused = false;
    for (const inst of ir.children(child)) {
      const marker = markerKind(ir, inst);
      if (marker && isLineUnused) ir.debug.addStatement(ir.prev(inst) || child, currentLocation());
      isLineUnused = marker !== undefined && marker.slot !== Marker.Scope && !marker.ends;
      if (marker) takeMarker(inst, marker);
      else ir.debug.setLocation(inst, currentLocation());
      if (!marker && isDebugInst(ir, inst) && !ir.hasUses(inst)) makeRecord(ir, inst, ir.prev(inst) || child);
    }
    markers = [NONE, NONE, NONE];
    location = NONE;
  }
}

/** A debug instruction among the parameters joins the first block, and one between blocks the block before it. */
function adoptStray(ir: Ir, inst: Inst, previous: Block): void {
  const entry = ir.entryBlock(ir.functionOf(inst));
  if (ir.hasUses(inst)) ir.insertBefore(previous ? ir.flow.blockEnd(previous) : ir.flow.blockStart(entry), inst);
  else makeRecord(ir, inst, previous ? ir.terminator(previous) : entry);
}

function makeRecord(ir: Ir, inst: Inst, anchor: Inst): void {
  ir.forEachOperand(inst, (def, index) => {
    const isCode = !ir.isGlobal(def) || isVariable(ir.op(def)) || ir.op(def) === Op.Function;
    if (isCode) ir.setOperandRole(inst, index, Role.DebugUse);
  });
  ir.detach(inst);
  ir.debug.records.add(anchor, inst);
}
