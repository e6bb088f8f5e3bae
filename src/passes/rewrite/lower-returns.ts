import { cfgOf } from "../../analysis/cfg.js";
import { type Construct, type Constructs, constructsOf } from "../../analysis/constructs.js";
import { addPhi, Builder } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { isReturn } from "../../spirv/opcodes.js";
import { Merge, OpReturnValue } from "../../spirv/operand-names.js";
import { interposeBlock, makeBreakable, predecessorsOf, splitBlock, syncPhis } from "./blocks.js";
import { repairSsa } from "./ssa-repair.js";
import { removeUnreachableBlocks } from "./unreachable.js";

/** A block that is leaving the function, and the value that it returns, if any. */
interface Departure {
  readonly from: Block;
  readonly value: Inst;
}

/**
 * Leaves a function with at most one return, outside every construct, and no dead blocks but stubs.
 * The body goes into a default-only switch. A return breaks out of one loop or switch at a time, and a flag sends it
 * onward from each new merge block. With `alsoUnreachable`, a reachable OpUnreachable counts as a return.
 */
export function lowerReturns(ir: Ir, fn: Fn, alsoUnreachable = false): void {
  removeUnreachableBlocks(ir, fn);
  const exits = cfgOf(ir, fn).order.filter((block) => {
    const op = ir.op(ir.terminator(block));
    return isReturn(op) || (alsoUnreachable && op === Op.Unreachable);
  });
  if (exits.length === 0) return;
  const isOnlyExit = exits.length === 1 && isReturn(ir.op(ir.terminator(exits[0])));
  if (isOnlyExit && (exits[0] === ir.entryBlock(fn) || !constructsOf(ir, fn).of(exits[0]))) return;
  new ReturnLowering(ir, fn, constructsOf(ir, fn)).run(exits);
}

class ReturnLowering {
  private readonly resultType: Inst;
  /** Who breaks out of each construct; `undefined` stands for the function. */
  private readonly leaving = new Map<Construct | undefined, Departure[]>();

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    private readonly constructs: Constructs,
  ) {
    this.resultType = ir.types.isVoid(ir.typeOf(fn)) ? NONE : ir.typeOf(fn);
  }

  run(exits: readonly Block[]): void {
    const { ir, fn, constructs, resultType } = this;
    const { isStructured } = ir.features;
    const exit = ir.append(fn, ir.createBlock());
    for (const from of exits) {
      const terminator = ir.terminator(from);
      const returned = ir.op(terminator) === Op.ReturnValue ? ir.operand(terminator, OpReturnValue.Value) : NONE;
      ir.rewrite(terminator, Op.Branch, [exit]);
      this.depart(isStructured ? constructs.of(from) : undefined, {
        from,
        value: returned || (resultType && ir.constants.undef(resultType)),
      });
    }
    for (let i = constructs.all.length - 1; i >= 0; i--) {
      const departures = this.leaving.get(constructs.all[i]);
      if (departures) this.breakOutOf(constructs.all[i], departures, exit);
    }
    Builder.atEnd(ir, exit).return(this.joinValues(exit, this.leaving.get(undefined) ?? []));
    if (isStructured) {
      const entry = ir.entryBlock(fn);
      makeBreakable(ir, entry, splitBlock(ir, ir.flow.blockStart(entry)), exit);
    }
    if (this.leaving.size === 1) return;
    removeUnreachableBlocks(ir, fn);
    repairSsa(ir, fn);
  }

  /** A break may leave switches on its way out of a loop, but nothing else (§2.11.3). */
  private depart(within: Construct | undefined, departure: Departure): void {
    const construct = within?.loop ?? within?.breakable;
    const departures = this.leaving.get(construct);
    if (departures) departures.push(departure);
    else this.leaving.set(construct, [departure]);
  }

  private breakOutOf(construct: Construct, departures: readonly Departure[], exit: Block): void {
    const { ir } = this;
    const { header, merge } = construct;
    const ownBackEdge = (block: Block): boolean => ir.flow.isLoopHeader(merge) && !this.isInside(construct, block);
    const staying = predecessorsOf(ir, merge).filter((block) => !ownBackEdge(block));
    const join = interposeBlock(ir, merge, staying);
    ir.setOperand(ir.mergeInst(header), Merge.MergeBlock, join);
    // Every departure branches to the function's exit until it is given a nearer target.
    for (const { from } of departures) {
      const branch = ir.terminator(from);
      ir.setOperand(branch, ir.op(branch) === Op.Branch ? 0 : 1, join);
    }
    const value = this.joinValues(join, departures);
    if (staying.length === 0) ir.rewrite(ir.terminator(join), Op.Branch, [exit]);
    else {
      const entries = [
        ...departures.flatMap(({ from }) => [ir.constants.bool(true), from]),
        ...staying.flatMap((from) => [ir.constants.bool(false), from]),
      ];
      ir.rewrite(ir.terminator(join), Op.BranchConditional, [addPhi(ir, join, ir.types.bool(), entries), exit, merge]);
    }
    syncPhis(ir, join);
    this.depart(construct.parent, { from: join, value });
  }

  /** New blocks are unknown to the analysis, but a loop's back edge never comes from one. */
  private isInside(construct: Construct, block: Block): boolean {
    return !this.constructs.of(block) || this.constructs.contains(construct, block);
  }

  private joinValues(block: Block, departures: readonly Departure[]): Inst {
    if (!this.resultType) return NONE;
    const entries = departures.flatMap(({ from, value }) => [value, from]);
    return addPhi(this.ir, block, this.resultType, entries);
  }
}
