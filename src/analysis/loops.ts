import { type Block, type Fn, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { functionAnalysis } from "./cache.js";
import { type Cfg, structuralCfgOf } from "./cfg.js";
import { constructsOf } from "./constructs.js";
import { structuralDominatorsOf } from "./dominators.js";

/** A loop construct with its continue construct or, where there is no OpLoopMerge, a natural loop. */
export interface Loop {
  readonly header: Block;
  /** NONE for a natural loop. */
  readonly merge: Block;
  /** NONE for a natural loop. */
  readonly continueTarget: Block;
  /** The blocks that branch back to the header. A structured loop has exactly one. */
  readonly latches: readonly Block[];
  parent: Loop | undefined;
  readonly children: Loop[];
}

/** The loop nest of a function, unreachable loops included. */
export class Loops {
  /** Every loop, outer before inner. */
  readonly all: Loop[] = [];
  private readonly cfg: Cfg;
  private readonly innermost: (Loop | undefined)[];

  constructor(
    private readonly ir: ReadonlyIr,
    private readonly fn: Fn,
  ) {
    this.cfg = structuralCfgOf(ir, fn);
    this.innermost = new Array<Loop | undefined>(this.cfg.bound);
    const dominators = structuralDominatorsOf(ir, fn);
    for (const header of dominators.preorder) {
      if (this.cfg.isReachable(header) && !this.cfg.hasBackEdgeInto(header) && !ir.flow.isLoopHeader(header)) continue;
      const latches = this.cfg
        .predecessors(header)
        .filter((block) => dominators.dominates(header, block) && ir.flow.targets(block).includes(header));
      const continueTarget = ir.flow.continueTarget(header);
      if (latches.length === 0 && !continueTarget) continue;
      const merge = continueTarget ? ir.flow.mergeBlock(header) : NONE;
      const loop: Loop = { header, merge, continueTarget, latches, parent: undefined, children: [] };
      this.all.push(loop);
      this.innermost[ir.flow.blockNumber(header)] = loop;
    }
    if (this.all.every((loop) => loop.merge)) this.nestConstructs();
    else for (let i = this.all.length - 1; i >= 0; i--) this.claimNaturalLoop(this.all[i]);
    for (const loop of this.all) loop.parent?.children.push(loop);
  }

  /** The innermost loop that contains a block. */
  of(block: Block): Loop | undefined {
    const number = this.ir.flow.blockNumber(block);
    return number < this.innermost.length ? this.innermost[number] : undefined;
  }

  contains(loop: Loop, block: Block): boolean {
    let around = this.of(block);
    while (around && around !== loop) around = around.parent;
    return around === loop;
  }

  /** The blocks of a loop, inner loops included, header first; in structured order if it is reachable. */
  blocksOf(loop: Loop): Block[] {
    const { cfg } = this;
    if (loop.merge && cfg.isReachable(loop.header)) {
      return cfg.order.slice(cfg.position(loop.header), cfg.position(loop.merge));
    }
    return cfg.blocks.filter((block) => this.contains(loop, block));
  }

  private nestConstructs(): void {
    const constructs = constructsOf(this.ir, this.fn);
    for (const block of this.cfg.blocks) {
      const around = constructs.around(block)?.loop;
      const outer = around && this.of(around.header);
      const own = this.of(block);
      if (own) own.parent = outer;
      else this.innermost[this.ir.flow.blockNumber(block)] = outer;
    }
  }

  /** Walks back from the latches. Inner loops have claimed their blocks already, and are stepped over. */
  private claimNaturalLoop(loop: Loop): void {
    const dominators = structuralDominatorsOf(this.ir, this.fn);
    const pending = [...loop.latches];
    for (const block of pending) {
      if (!dominators.dominates(loop.header, block)) continue;
      let inner = this.of(block);
      while (inner?.parent) inner = inner.parent;
      if (inner === loop) continue;
      if (inner) inner.parent = loop;
      else this.innermost[this.ir.flow.blockNumber(block)] = loop;
      for (const predecessor of this.cfg.predecessors(inner?.header ?? block)) pending.push(predecessor);
    }
  }
}

export const loopsOf = functionAnalysis("loops", "edges", (ir, fn) => new Loops(ir, fn));
