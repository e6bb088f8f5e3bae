import { type Cfg, structuralCfgOf } from "../../analysis/cfg.js";
import { type Construct, type Constructs, constructsOf } from "../../analysis/constructs.js";
import type { Block, Fn } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { opName } from "../../spirv/grammar.js";
import type { Validation } from "../context.js";
import { SwitchCases } from "./switch-cases.js";

/** Checks how branches enter and leave constructs (§2.11.3). Their headers and back edges are known to be right. */
export function checkConstructEdges(v: Validation, fn: Fn): void {
  new EdgeChecker(v, fn).run();
}

class EdgeChecker {
  private readonly ir: ReadonlyIr;
  private readonly cfg: Cfg;
  private readonly structural: Cfg;
  private readonly constructs: Constructs;
  private readonly cases: SwitchCases;

  constructor(
    private readonly v: Validation,
    fn: Fn,
  ) {
    this.ir = v.ir;
    this.cfg = v.flow.cfg;
    this.structural = structuralCfgOf(v.ir, fn);
    this.constructs = constructsOf(v.ir, fn);
    this.cases = new SwitchCases(v, fn);
  }

  run(): void {
    const { v, constructs } = this;
    for (const block of this.structural.order) {
      const successors = this.cfg.successors(block);
      if (successors.length === 0) this.checkTerminator(block);
      const own = constructs.headedBy(block);
      if (own?.isSwitch && !this.cases.checkTargets(own)) continue;
      for (const successor of successors) this.checkEdge(block, successor);
    }
    for (const construct of constructs.all) {
      if (!this.structural.isReachable(construct.header)) continue;
      if (construct.isSwitch) this.cases.checkOrder(construct);
      if (construct.depth === v.limits.controlFlowNestingDepth + 1) {
        const message = `control flow is nested more than ${v.limits.controlFlowNestingDepth} deep`;
        v.fault(construct.header, "limit/nesting-depth", message, { blocks: [construct.header] });
      }
    }
  }

  private checkTerminator(block: Block): void {
    const loop = this.constructs.continueConstructOf(block);
    if (loop) this.reportLeavingContinue(block, loop, `ends with ${opName(this.ir.op(this.ir.terminator(block)))}`);
  }

  private checkEdge(from: Block, to: Block): void {
    const { v, constructs } = this;
    const construct = constructs.of(from);
    const loop = construct?.loop;
    const isContinuing = loop !== undefined && constructs.continueConstructOf(from) === loop;
    if (this.structural.position(to) <= this.structural.position(from)) {
      if (construct?.header !== to) this.reportExit(from, to, construct);
    } else if (to === loop?.merge) {
      if (isContinuing && !this.isBackEdgeBlock(from, loop)) {
        this.reportLeavingContinue(from, loop, `branches to the merge block ${v.name(to)}`);
      }
    } else if (isContinuing && this.isBackEdgeBlock(from, loop)) {
      const rule = `the back-edge block ${v.name(from)} can branch only to its loop's header or merge block`;
      v.fault(this.ir.terminator(from), "cfg/back-edge-exit", `${rule}, not to ${v.name(to)}`, { blocks: [from, to] });
    } else if (to !== loop?.continueTarget && to !== construct?.merge && to !== construct?.breakable?.merge) {
      if (constructs.around(to) !== construct) this.reportExit(from, to, construct);
      else if (construct?.isSwitch && from !== construct.header) this.cases.checkEdge(from, to, construct);
      else if (constructs.continueConstructOf(from) !== this.continueConstructAround(to)) {
        this.reportExit(from, to, construct);
      }
    }
  }

  /** A loop that is its own continue target is in its continue construct, but the edge into it comes from outside. */
  private continueConstructAround(block: Block): Construct | undefined {
    const loop = this.constructs.continueConstructOf(block);
    return loop?.header === block ? loop.withinContinueOf : loop;
  }

  private isBackEdgeBlock(block: Block, loop: Construct): boolean {
    const successors = this.cfg.successors(block);
    return successors[0] === loop.header || successors[1] === loop.header;
  }

  private reportLeavingContinue(block: Block, loop: Construct, how: string): void {
    const { v } = this;
    const rule = `the back-edge block of loop ${v.name(loop.header)} must structurally post-dominate the continue target`;
    const message = `${rule} ${v.name(loop.continueTarget)}, but block ${v.name(block)} ${how}`;
    const blocks = [loop.header, loop.continueTarget, block];
    v.fault(this.ir.terminator(block), "cfg/continue-post-dominance", message, { blocks });
  }

  private reportExit(from: Block, to: Block, left: Construct | undefined): void {
    const { v, constructs } = this;
    const entered = constructs.around(to);
    const branch = this.ir.terminator(from);
    const edge = `the branch from ${v.name(from)} to ${v.name(to)}`;
    if (left && (!entered || entered.depth <= left.depth)) {
      const message = `${edge} leaves ${this.describe(left, from)} other than by its merge block, a break or a continue`;
      v.fault(branch, "cfg/construct-exit", message, { blocks: [from, to, left.header] });
    } else {
      const message = `${edge} enters ${entered ? this.describe(entered, to) : "a construct"} other than at its header`;
      v.fault(branch, "cfg/construct-entry", message, { blocks: [from, to] });
    }
  }

  private describe(construct: Construct, member: Block): string {
    const header = this.v.name(construct.header);
    if (this.constructs.continueConstructOf(member) === construct) return `the continue construct of loop ${header}`;
    return `the ${construct.continueTarget ? "loop" : construct.isSwitch ? "switch" : "selection"} headed by ${header}`;
  }
}
