import { cfgOf } from "../../analysis/cfg.js";
import { constructsOf } from "../../analysis/constructs.js";
import { Builder } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isOneTripSwitch } from "../../legality/forms.js";
import { Op } from "../../spirv/enums.js";
import { UNIVERSAL_LIMITS } from "../../spirv/limits.js";
import { Merge, OpBranch } from "../../spirv/operand-names.js";
import { hasRole, interposeBlock, predecessorsOf, redirectBranch, syncPhis } from "./blocks.js";
import { canRepairSsa } from "./ssa-repair.js";
import { Temporaries } from "./temporaries.js";

/** Each break nests the code after it one level deeper, and the compilers behind translators take only so many. */
const MAX_ADDED_DEPTH = 64;

/** Applies `nestBreaks` to the one-trip switches that have been made or edited since a time. Returns whether any went. */
export function nestNewBreaks(ir: Ir, fn: Fn, since: number): boolean {
  const isNew = (block: Block): boolean => isOneTripSwitch(ir, block) && ir.history.stamp(ir.terminator(block)) > since;
  if (!cfgOf(ir, fn).order.some(isNew) || !ir.features.isStructured || !canRepairSsa(ir, fn)) return false;
  const constructs = constructsOf(ir, fn);
  const before = ir.history.clock;
  const temporaries = new Temporaries(ir, fn);
  let hasNested = false;
  for (const { header } of constructs.all.toReversed()) {
    if (isNew(header) && nestBreaks(ir, temporaries, header, constructs.maxDepth)) hasNested = true;
  }
  if (ir.history.clock !== before) temporaries.promote();
  return hasNested;
}

/**
 * Removes a switch that has only a default, as translators write it `do … while (false)`: the code after each break
 * goes into an else, or behind a test of a flag. `depth` is that of the function's deepest construct.
 * Returns false, leaving the switch, where that would nest too deeply or the arms of a selection share blocks.
 */
export function nestBreaks(ir: Ir, temporaries: Temporaries, header: Block, depth: number): boolean {
  const exit = ir.flow.mergeBlock(header);
  const [body] = ir.flow.targets(header);
  const planner = new Planner(ir, exit);
  const run = ir.flow.isLoopHeader(exit) ? undefined : planner.plan(body, exit, header);
  const room = Math.min(MAX_ADDED_DEPTH, UNIVERSAL_LIMITS.controlFlowNestingDepth - depth - 1);
  if (!run || run.depth > room || planner.breaks !== predecessorsOf(ir, exit).length) return false;
  temporaries.clearAtEnd(header, temporaries.demotePhis(exit));
  new Nesting(ir, temporaries, exit).apply(header, run);
  return true;
}

/** A block of a run, with the two runs under it if it heads an if-else. Loops and switches are stepped over. */
interface Step {
  readonly block: Block;
  arms: readonly Run[] | undefined;
}

/** The blocks that follow one another directly in an arm, or in the switch. */
interface Run {
  readonly steps: Step[];
  /** Whether some path through it breaks out of the switch. */
  breaks: boolean;
  /** Whether some path comes to the merge block of its own selection. */
  falls: boolean;
  /** How many levels of nesting its breaks will add. */
  depth: number;
}

class Planner {
  breaks = 0;
  private readonly seen = new Set<Block>();

  constructor(
    private readonly ir: Ir,
    private readonly exit: Block,
  ) {}

  /** The run that begins with the edge from `header` to `start`. */
  plan(start: Block, end: Block, header: Block): Run | undefined {
    const { ir, seen } = this;
    const run: Run = { steps: [], breaks: false, falls: false, depth: 0 };
    let ahead = this.follow(run, [start], end);
    if (run.breaks && ir.op(ir.terminator(header)) === Op.Switch) return undefined;
    while (ahead.length > 0) {
      const [block] = ahead;
      const targets = ir.flow.targets(block);
      if (ahead.length > 1 || seen.has(block) || (targets.length === 2 && targets[0] === targets[1])) return undefined;
      seen.add(block);
      const merge = ir.flow.mergeBlock(block);
      const step: Step = { block, arms: undefined };
      run.steps.push(step);
      ahead = merge ? [merge] : this.follow(run, targets, end);
      if (!merge && targets.length === 2 && targets.includes(this.exit)) run.depth++;
      if (!merge || ir.flow.isLoopHeader(block) || ir.op(ir.terminator(block)) === Op.Switch) continue;
      const [first, second] = targets.map((target) => this.plan(target, merge, block));
      if (!first || !second) return undefined;
      step.arms = [first, second];
      run.breaks ||= first.breaks || second.breaks;
      if (first.breaks || second.breaks) run.depth += 1 + Math.max(first.depth, second.depth);
      if (!first.falls && !second.falls) break;
    }
    return run;
  }

  /** Notes the edges that leave a run, and returns the targets within it. */
  private follow(run: Run, targets: readonly Block[], end: Block): Block[] {
    return targets.filter((target) => {
      if (target === this.exit) {
        run.breaks = true;
        this.breaks++;
      } else if (target === end) run.falls = true;
      return !hasRole(this.ir, target);
    });
  }
}

class Nesting {
  private flag: Inst = NONE;
  private readonly breaks: Block[] = [];
  /** Blocks whose predecessors have changed. */
  private readonly joins = new Set<Block>();

  constructor(
    private readonly ir: Ir,
    private readonly temporaries: Temporaries,
    private readonly exit: Block,
  ) {}

  apply(header: Block, run: Run): void {
    const { ir, temporaries } = this;
    const [body] = ir.flow.targets(header);
    this.lower(run, this.exit);
    ir.erase(ir.mergeInst(header));
    ir.rewrite(ir.terminator(header), Op.Branch, [body]);
    for (const join of this.joins) syncPhis(ir, join);
    if (!this.flag) return;
    temporaries.storeAtEnd(header, this.flag, ir.constants.bool(false));
    for (const block of this.breaks) temporaries.storeAtEnd(block, this.flag, ir.constants.bool(true));
  }

  /** Makes every break of a run go to `end`, past all the code after it. Returns the blocks that then branch there. */
  private lower({ steps }: Run, end: Block): Block[] {
    const { ir, exit } = this;
    let ends: Block[] = [];
    this.joins.add(end);
    for (const step of steps.toReversed()) {
      const { block } = step;
      const targets = ir.mergeInst(block) ? [] : ir.flow.targets(block);
      if (targets.includes(exit) && targets.length === 2) this.giveBreakASelection(step, end, ends);
      else if (targets.includes(exit)) ends.push(this.redirectBreak(block, end));
      else if (targets.includes(end)) ends.push(block);
      if (step.arms?.some((arm) => arm.breaks)) ends = this.lowerSelection(block, step.arms, end, ends);
    }
    return ends;
  }

  private redirectBreak(block: Block, target: Block): Block {
    redirectBranch(this.ir, block, this.exit, target);
    this.breaks.push(block);
    return block;
  }

  /** A conditional break needs no merge block of its own, but the branch that it becomes does. */
  private giveBreakASelection(step: Step, end: Block, ends: Block[]): void {
    const { ir, exit } = this;
    const targets = ir.flow.targets(step.block);
    const onward = targets[0] === exit ? targets[1] : targets[0];
    const merge = interposeBlock(ir, onward, [step.block]);
    Builder.before(ir, ir.terminator(step.block)).selectionMerge(merge);
    if (onward === end) ends.push(merge);
    step.arms = targets.map((target) => ({ steps: [], breaks: target === exit, falls: target !== exit, depth: 0 }));
  }

  /** `ends` are the blocks by which the code after the selection leaves for `end`. Returns those of both together. */
  private lowerSelection(header: Block, arms: readonly Run[], end: Block, ends: Block[]): Block[] {
    const { ir } = this;
    const merge = ir.flow.mergeBlock(header);
    const armEnds = arms.map((arm) => {
      if (arm.steps.length > 0) return this.lower(arm, merge);
      if (arm.breaks) return [this.redirectBreak(interposeBlock(ir, this.exit, [header]), merge)];
      return arm.falls ? [header] : [];
    });
    this.joins.add(merge);
    if (!arms.some((arm) => arm.falls)) {
      ir.rewrite(ir.terminator(merge), Op.Branch, [end]);
      return [merge];
    }
    const first = ir.flow.blockStart(merge);
    if (ir.op(first) === Op.Branch && ir.operand(first, OpBranch.TargetLabel) === end) return ends;

    const join = interposeBlock(ir, end, ends);
    this.joins.add(join);
    const staying = arms.findIndex((arm) => !arm.breaks);
    const isPlainEdge = (block: Block): boolean => block === header || ir.op(ir.terminator(block)) === Op.Branch;
    if (
      staying >= 0 &&
      !arms[1 - staying].falls &&
      armEnds[staying].length === 1 &&
      armEnds[staying].every(isPlainEdge)
    ) {
      for (const block of armEnds[1 - staying]) redirectBranch(ir, block, merge, join);
      ir.setOperand(ir.mergeInst(header), Merge.MergeBlock, join);
      return [join];
    }
    const guard = interposeBlock(ir, merge, armEnds.flat());
    this.joins.add(guard);
    ir.setOperand(ir.mergeInst(header), Merge.MergeBlock, guard);
    this.flag ||= this.temporaries.add(ir.types.bool());
    const builder = Builder.before(ir, ir.terminator(guard));
    const hasBroken = builder.load(this.flag);
    builder.selectionMerge(join);
    ir.rewrite(ir.terminator(guard), Op.BranchConditional, [hasBroken, join, merge]);
    return [join];
  }
}
