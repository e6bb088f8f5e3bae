import { cfgOf } from "../../analysis/cfg.js";
import { type Block, type Fn, type Inst, NONE, PseudoOp } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpLine } from "../../spirv/operand-names.js";
import { LINE_START, Marker } from "./debug-insts.js";

export function isStatement(ir: Ir, record: Inst): boolean {
  return ir.op(record) === PseudoOp.Statement;
}

/** The instructions of a block that a marker may precede: not phis, variables, or the branch after a merge. */
export function markableInsts(ir: Ir, block: Block): Inst[] {
  const insts: Inst[] = [];
  const stop = ir.next(ir.flow.blockEnd(block));
  for (let inst = ir.flow.blockStart(block); inst !== stop; inst = ir.next(inst)) insts.push(inst);
  return insts;
}

/**
 * Settles the statement records of a function, once they are in its blocks. A line that still has code needs none.
 * Any other keeps one in each block that ran it, so that a breakpoint on it still stops there.
 */
export function pruneStatements(ir: Ir, fn: Fn): void {
  const lines = new LineNumbering(ir);
  const blocks = ir.blocks(fn).map((block) => ({ block, insts: markableInsts(ir, block) }));
  const withCode = new Set([NO_LINE]);
  for (const { insts } of blocks) for (const inst of insts) if (!isStatement(ir, inst)) withCode.add(lines.of(inst));
  for (const { block, insts } of blocks) {
    const marked = new Set<number>();
    for (const inst of insts.filter((each) => isStatement(ir, each))) {
      const line = lines.of(inst);
      if (withCode.has(line) || marked.has(line) || !cfgOf(ir, fn).isReachable(block)) ir.erase(inst);
      marked.add(line);
    }
  }
}

const NO_LINE = 0;

/** Gives each line of each file a number of its own. */
class LineNumbering {
  private readonly byMarker = new Map<Inst, number>([[NONE, NO_LINE]]);
  private readonly byPlace = new Map<string, number>();

  constructor(private readonly ir: Ir) {}

  of(inst: Inst): number {
    const { ir, byMarker, byPlace } = this;
    const location = ir.debug.locationOf(inst);
    const marker = location && (ir.operand(location, Marker.DebugLine) || ir.operand(location, Marker.Line));
    const known = byMarker.get(marker);
    if (known !== undefined) return known;
    const place =
      ir.op(marker) === Op.Line
        ? `${ir.operand(marker, OpLine.File)}:${ir.literal(marker, OpLine.Line)}`
        : `${ir.operand(marker, LINE_START - 1)}:${ir.constants.index(ir.operand(marker, LINE_START))}`;
    const number = byPlace.get(place) ?? byPlace.size + 1;
    byPlace.set(place, number);
    byMarker.set(marker, number);
    return number;
  }
}
