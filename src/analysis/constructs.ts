import type { Block, Fn } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import { functionAnalysis } from "./cache.js";
import { type Cfg, structuralCfgOf } from "./cfg.js";
import { structuralDominatorsOf } from "./dominators.js";

/** A selection, switch or loop (§2.11.2). A loop here includes its continue construct. */
export interface Construct {
  readonly header: Block;
  readonly merge: Block;
  /** NONE unless it is a loop. */
  readonly continueTarget: Block;
  readonly isSwitch: boolean;
  readonly parent: Construct | undefined;
  /** The innermost other loop in whose continue construct it lies. */
  readonly withinContinueOf: Construct | undefined;
  /** 1 for a construct that no other contains. */
  readonly depth: number;
  /** The innermost loop that contains it, itself included. */
  loop: Construct | undefined;
  /** The innermost loop or switch that contains it, itself included: the one that a break leaves. */
  breakable: Construct | undefined;
}

/** How the blocks of a function nest in its constructs. Structurally unreachable blocks nest among themselves. */
export class Constructs {
  /** Every construct, outer before inner. */
  readonly all: Construct[] = [];
  private readonly cfg: Cfg;
  private readonly innermost: (Construct | undefined)[];
  private readonly merged: (Construct | undefined)[];
  private readonly continuing: (Construct | undefined)[];

  constructor(
    private readonly ir: ReadonlyIr,
    fn: Fn,
  ) {
    this.cfg = structuralCfgOf(ir, fn);
    this.innermost = new Array<Construct | undefined>(this.cfg.bound);
    this.merged = this.innermost.slice();
    this.continuing = this.innermost.slice();
    const dominators = structuralDominatorsOf(ir, fn);
    for (const block of dominators.preorder) this.enter(block, dominators.parent(block));
  }

  /** The depth of the deepest construct. */
  get maxDepth(): number {
    return this.all.reduce((most, construct) => Math.max(most, construct.depth), 0);
  }

  /** The innermost construct that contains a block. A header is in its own construct; a merge block is outside. */
  of(block: Block): Construct | undefined {
    return this.lookUp(this.innermost, block);
  }

  /** The innermost construct that contains a block, other than one that it heads. */
  around(block: Block): Construct | undefined {
    const construct = this.of(block);
    return construct?.header === block ? construct.parent : construct;
  }

  headedBy(block: Block): Construct | undefined {
    const construct = this.of(block);
    return construct?.header === block ? construct : undefined;
  }

  /** The construct whose merge block this is. */
  mergedAt(block: Block): Construct | undefined {
    return this.lookUp(this.merged, block);
  }

  /** The loop whose continue target this is. */
  continuedAt(block: Block): Construct | undefined {
    const loop = this.continueConstructOf(block);
    return loop?.continueTarget === block ? loop : undefined;
  }

  /** The innermost loop in whose continue construct a block lies, at any depth. */
  continueConstructOf(block: Block): Construct | undefined {
    return this.lookUp(this.continuing, block);
  }

  /** Whether a block lies in a construct with a structurally reachable header. Takes constant time. */
  contains(construct: Construct, block: Block): boolean {
    const position = this.cfg.position(block);
    return position >= this.cfg.position(construct.header) && position < this.cfg.position(construct.merge);
  }

  /** The blocks of a construct with a structurally reachable header, in structured order, header first. */
  blocksOf(construct: Construct): Block[] {
    return this.cfg.order.slice(this.cfg.position(construct.header), this.cfg.position(construct.merge));
  }

  private lookUp(table: readonly (Construct | undefined)[], block: Block): Construct | undefined {
    const number = this.ir.flow.blockNumber(block);
    return number < table.length ? table[number] : undefined;
  }

  /** A header is the immediate structural dominator of its merge block and continue target, having edges to both. */
  private enter(block: Block, dominator: Block): void {
    const { ir } = this;
    const number = ir.flow.blockNumber(block);
    let outer = dominator ? this.of(dominator) : undefined;
    let continuing = dominator ? this.continueConstructOf(dominator) : undefined;
    if (outer?.header === dominator && outer.merge === block) {
      this.merged[number] = outer;
      continuing = outer.withinContinueOf;
      outer = outer.parent;
    } else if (outer?.header === dominator && outer.continueTarget === block) continuing = outer;

    const merge = ir.flow.mergeBlock(block);
    const own = merge ? this.open(block, merge, outer, continuing) : undefined;
    this.innermost[number] = own ?? outer;
    this.continuing[number] = own?.continueTarget === block ? own : continuing;
  }

  private open(header: Block, merge: Block, parent?: Construct, withinContinueOf?: Construct): Construct {
    const construct: Construct = {
      header,
      merge,
      continueTarget: this.ir.flow.continueTarget(header),
      isSwitch: this.ir.op(this.ir.terminator(header)) === Op.Switch,
      parent,
      withinContinueOf,
      depth: (parent?.depth ?? 0) + 1,
      loop: parent?.loop,
      breakable: parent?.breakable,
    };
    if (construct.continueTarget) construct.loop = construct;
    if (construct.continueTarget || construct.isSwitch) construct.breakable = construct;
    this.all.push(construct);
    return construct;
  }
}

export const constructsOf = functionAnalysis("constructs", "edges", (ir, fn) => new Constructs(ir, fn));
