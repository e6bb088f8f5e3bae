import { constructsOf } from "../../analysis/constructs.js";
import { structuralDominatorsOf } from "../../analysis/dominators.js";
import { Builder } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import { OpLoopMerge } from "../../spirv/operand-names.js";
import {
  addBlockAfter,
  makeBreakable,
  predecessorsOf,
  redirectBranch,
  renamePredecessor,
  splitBlock,
  splitLoopHeader,
} from "../rewrite/blocks.js";
import { breakOut } from "../rewrite/break-out.js";
import { cloneBlocks, cloneRecords } from "../rewrite/clone.js";
import { canRepairSsa } from "../rewrite/ssa-repair.js";
import { Temporaries } from "../rewrite/temporaries.js";
import type { LoopShape } from "./loop-shape.js";

/** How the body of a loop reaches its continue target. */
export enum Continues {
  /** Only by running off its end. */
  Never,
  /** From inside selections: a switch around the body can stand for the continue target. */
  FromSelections,
  /** From inside a switch too, which it must then break out of first. */
  FromSwitches,
  /** In a way that only a loop can say. */
  Irregularly,
}

export function continuesOf({ ir, fn, header }: LoopShape): Continues {
  const target = ir.flow.continueTarget(header);
  if (target === header) return Continues.Never;
  const constructs = constructsOf(ir, fn);
  const loop = constructs.headedBy(header);
  const sources = continuingBlocks(ir, fn, target);
  const inSwitches = sources.filter((from) => constructs.of(from)?.breakable !== loop);
  if (inSwitches.length > 0) {
    const isPlain = (from: Block): boolean => ir.op(ir.terminator(from)) === Op.Branch;
    const canLeave = inSwitches.every(isPlain) && !ir.flow.isLoopHeader(target) && canRepairSsa(ir, fn);
    return canLeave ? Continues.FromSwitches : Continues.Irregularly;
  }
  const endsBody = (from: Block): boolean =>
    constructs.of(from) === loop && ir.flow.targets(from).every((each) => each === target || each === loop?.merge);
  return sources.length === 1 && endsBody(sources[0]) ? Continues.Never : Continues.FromSelections;
}

/** If the continue target heads a loop of its own, that loop's back edge leads to it too, and is left out. */
function continuingBlocks(ir: Ir, fn: Fn, target: Block): Block[] {
  return predecessorsOf(ir, target).filter((from) => !structuralDominatorsOf(ir, fn).dominates(target, from));
}

/** Makes the continues inside switches break out first. Returns whether there were any; the loop's shape is then stale. */
export function continueOutsideSwitches(ir: Ir, fn: Fn, shapes: readonly LoopShape[]): boolean {
  const departures = shapes
    .filter((shape) => continuesOf(shape) === Continues.FromSwitches)
    .map(({ header }) => {
      const exit = ir.flow.continueTarget(header);
      return { exit, sources: continuingBlocks(ir, fn, exit), scope: constructsOf(ir, fn).headedBy(header) };
    });
  if (departures.length === 0) return false;
  const constructs = constructsOf(ir, fn);
  const temporaries = new Temporaries(ir, fn);
  for (const each of departures)
    breakOut(ir, constructs, temporaries, { ...each, carried: temporaries.demotePhis(each.exit) });
  temporaries.promote();
  return true;
}

/**
 * Makes all of a loop's work ordinary code between a header with only phis and a continue target with only the back
 * edge, so that copies of it can follow one another.
 */
export function flattenLoop(shape: LoopShape, continues: Continues): void {
  const { ir, header } = shape;
  const oldTarget = ir.flow.continueTarget(header);
  const backEdge = addBlockAfter(ir, shape.latch);
  redirectBranch(ir, shape.latch, header, backEdge);
  renamePredecessor(ir, shape.latch, backEdge, header);
  Builder.atEnd(ir, backEdge).branch(header);
  if (oldTarget === header) ir.setOperand(ir.mergeInst(header), OpLoopMerge.ContinueTarget, backEdge);
  const body = splitLoopHeader(ir, header);
  ir.setOperand(ir.mergeInst(header), OpLoopMerge.ContinueTarget, backEdge);
  if (continues === Continues.Never) return;
  let start = body;
  for (let next = onlyWayOn(shape, start); next && next !== oldTarget; next = onlyWayOn(shape, start)) start = next;
  makeBreakable(ir, start, splitBlock(ir, ir.flow.blockStart(start)), oldTarget);
}

/** The block that follows one that can only go on or leave the loop. Such tests stay outside the switch. */
function onlyWayOn({ ir, merge }: LoopShape, block: Block): Block {
  const [next, ...others] = ir.flow.targets(block).filter((target) => target !== merge);
  return next && others.length === 0 && !ir.mergeInst(block) && !ir.flow.isLoopHeader(next) ? next : NONE;
}

/** Appends copies of the body of an isolated, flattened loop. The back edge is left to the caller. */
export class IterationCopier {
  /** The block that ends the newest iteration, and still branches to the header. */
  end: Block;
  private readonly map = borrowMap();
  private readonly body: Block[];
  private readonly phis: Inst[];
  private readonly updates: Inst[];
  private readonly exitValues: [phi: Inst, incoming: Inst[]][];
  private last: Block;

  constructor(private readonly shape: LoopShape) {
    const { ir, header, latch } = shape;
    this.body = shape.blocks.slice(1);
    this.phis = ir.flow.phis(header);
    this.updates = this.phis.map((phi) => ir.flow.incoming(phi, latch));
    this.exitValues = ir.flow.phis(shape.merge).map((phi) => [phi, ir.operands(phi)]);
    this.end = this.last = latch;
  }

  /** What stands for an instruction of the loop in the newest iteration. */
  current<T extends Inst>(inst: T): T {
    return (this.map.get(inst) || inst) as T;
  }

  /** Adds an iteration. `known` can give a header phi a value outright. */
  append(known: (phi: Inst) => Inst): void {
    const { ir } = this.shape;
    const { map, phis } = this;
    const values = phis.map((phi, i) => known(phi) || this.current(this.updates[i]));
    map.clear();
    for (const [i, phi] of phis.entries()) map.set(phi, values[i]);
    const copies = cloneBlocks(ir, this.body, map, this.last);
    for (const phi of phis) cloneRecords(ir, phi, copies[0], map);
    for (const [phi, incoming] of this.exitValues)
      for (const each of incoming) ir.appendOperand(phi, this.current(each));
    ir.rewrite(ir.terminator(this.end), Op.Branch, [copies[0]]);
    this.end = this.current(this.shape.latch);
    ir.rewrite(ir.terminator(this.end), Op.Branch, [this.shape.header]);
    this.last = copies[copies.length - 1];
  }

  /** Makes the header phis take their next values from the newest iteration. */
  feedBack(): void {
    const { ir, latch } = this.shape;
    for (const phi of this.phis)
      ir.setOperands(
        phi,
        ir.operands(phi).map((each, i, all) => (all[i | 1] === latch ? this.current(each) : each)),
      );
  }
}
