import { type Liveness, livenessOf } from "../../analysis/liveness.js";
import { loopsOf } from "../../analysis/loops.js";
import type { Block, Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { memoryOf, Overlap } from "../../legality/memory.js";
import { Op } from "../../spirv/enums.js";
import { MemoryOp, OpBranchConditional, OpLoopMerge } from "../../spirv/operand-names.js";
import { forgetValues } from "../debug/lost-values.js";
import { functionPass, positiveArgument } from "../pass.js";
import { declaringMerge, predecessorsOf, redirectBranch, renamePredecessor } from "../rewrite/blocks.js";
import { nestNewBreaks } from "../rewrite/nest-breaks.js";
import { removeUnreachableBlocks } from "../rewrite/unreachable.js";
import { forgetLoopFacts } from "./copy-loop.js";
import { type Access, accessesIn, affineOf, conflictsBackward } from "./dependence.js";
import { addPreheader } from "./isolate.js";
import { Continues, continuesOf, flattenLoop } from "./iterations.js";
import { type LoopShape, shapeOfLoop } from "./loop-shape.js";
import { decideBranch } from "./simulation.js";

/** A loop that is left only by a test at its top. */
interface Candidate {
  readonly shape: LoopShape;
  readonly test: Inst;
  readonly continues: Continues;
}

interface Pair {
  readonly first: Candidate;
  readonly second: Candidate;
  /** The straight-line blocks between the two. */
  readonly gap: readonly Block[];
}

export const loopFusion = functionPass<number>(
  {
    name: "loop-fusion",
    summary:
      "Joins adjacent loops that count alike, where memory allows it and no more than N values are live at once.",
    argument: positiveArgument(32),
  },
  (ir, fn, { argument: registers }) => {
    const start = ir.history.clock;
    for (let pairs = findPairs(ir, fn, registers); pairs.length > 0; pairs = findPairs(ir, fn, registers)) {
      // Dead code may branch into a loop, so it goes first.
      const before = ir.history.clock;
      removeUnreachableBlocks(ir, fn);
      if (ir.history.clock === before) for (const pair of pairs) fuse(ir, pair);
    }
    if (ir.history.clock !== start) nestNewBreaks(ir, fn, start);
  },
);

/** Pairs that have no loop in common, and do not contain one another. */
function findPairs(ir: Ir, fn: Fn, registers: number): Pair[] {
  const loops = loopsOf(ir, fn);
  const pairs: Pair[] = [];
  const taken = new Set<Block>();
  for (const loop of loops.all) {
    const first = loop.merge && !taken.has(loop.header) ? candidateOf(shapeOfLoop(ir, fn, loop)) : undefined;
    if (!first) continue;
    const gap: Block[] = [];
    let next = loop.merge;
    for (; isPlainLink(ir, next); next = ir.flow.targets(next)[0]) gap.push(next);
    const other = loops.of(next);
    if (other?.header !== next || other.parent !== loop.parent || taken.has(next)) continue;
    const second = candidateOf(shapeOfLoop(ir, fn, other));
    const pair = second && { first, second, gap };
    if (!pair || !isAdjacent(pair) || !countAlike(pair) || !isIndependent(pair)) continue;
    if (fusedPressure(livenessOf(ir, fn), first.shape, second.shape) > registers) continue;
    pairs.push(pair);
    for (const block of [...first.shape.blocks, ...second.shape.blocks]) taken.add(block);
  }
  return pairs;
}

function isPlainLink(ir: Ir, block: Block): boolean {
  return ir.op(ir.terminator(block)) === Op.Branch && !ir.mergeInst(block) && predecessorsOf(ir, block).length === 1;
}

function candidateOf(shape: LoopShape | undefined): Candidate | undefined {
  if (!shape) return undefined;
  const { ir, header } = shape;
  const [exit, ...others] = shape.exits();
  const test = ir.terminator(exit);
  if (others.length > 0 || exit === shape.latch || ir.op(test) !== Op.BranchConditional) return undefined;
  const top = [header];
  for (const block of top) {
    const leadsOn = ir.op(ir.terminator(block)) === Op.Branch && block !== shape.latch;
    if (block === ir.flow.continueTarget(header) || (block !== header && ir.mergeInst(block))) return undefined;
    if (ir.children(block).some((inst) => effectsOf(ir, inst) & Effect.Writes)) return undefined;
    if (leadsOn) top.push(ir.flow.targets(block)[0]);
  }
  if (top[top.length - 1] !== exit) return undefined;
  const continues = continuesOf(shape);
  return continues >= Continues.FromSwitches ? undefined : { shape, test, continues };
}

/** No other edge leads to the second loop, and no other construct ends on the way there. */
function isAdjacent({ first, second, gap }: Pair): boolean {
  const { ir } = first.shape;
  const isUnclaimed = (block: Block): boolean =>
    !declaringMerge(ir, block, 1) && (block === first.shape.merge || !declaringMerge(ir, block, 0));
  return second.shape.entries().length === 1 && [...gap, second.shape.header].every(isUnclaimed);
}

function countAlike({ first, second }: Pair): boolean {
  const { ir } = first.shape;
  const [a, b] = [
    ir.operand(first.test, OpBranchConditional.Condition),
    ir.operand(second.test, OpBranchConditional.Condition),
  ];
  const exitsOnTrue = ({ shape, test }: Candidate): boolean =>
    ir.operand(test, OpBranchConditional.TrueLabel) === shape.merge;
  const isComparison = ir.op(a) >= Op.IEqual && ir.op(a) <= Op.SLessThanEqual;
  if (!isComparison || ir.op(a) !== ir.op(b) || exitsOnTrue(first) !== exitsOnTrue(second)) return false;
  return [0, 1].every((side) => {
    const [x, y] = [affineOf(first.shape, ir.operand(a, side)), affineOf(second.shape, ir.operand(b, side))];
    return x && y && x.base === y.base && x.stride === y.stride && x.offset === y.offset;
  });
}

function isIndependent({ first, second, gap }: Pair): boolean {
  const { ir } = first.shape;
  const between = gap.flatMap((block) => ir.children(block).slice(0, -1));
  const inSecond = second.shape.instructions();
  const usesFirst = (inst: Inst): boolean =>
    ir.operands(inst).some((operand, i) => ir.isIdOperand(inst, i) && first.shape.holds(operand));
  if ([...between, ...inSecond].some(usesFirst)) return false;
  // The second loop's last test will not run, so only its phis have final values.
  const isHeaderPhi = (inst: Inst): boolean => ir.op(inst) === Op.Phi && ir.blockOf(inst) === second.shape.header;
  if (inSecond.some((inst) => !isHeaderPhi(inst) && second.shape.isUsedOutside(inst))) return false;
  const [early, late] = [accessesIn(first.shape), accessesIn(second.shape)];
  if (!early || !late || !between.every((inst) => canPrecede(ir, inst, early))) return false;
  return !early.some((a) => late.some((b) => conflictsBackward(memoryOf(ir), a, b, 1)));
}

/** Whether an instruction between the loops can move to before the first, which makes the given accesses. */
function canPrecede(ir: Ir, inst: Inst, accesses: readonly Access[]): boolean {
  const effects = effectsOf(ir, inst) & ~Effect.MayTrap;
  if (effects === Effect.None) return true;
  const isPlainAccess =
    (ir.op(inst) === Op.Load || ir.op(inst) === Op.Store) && !(effects & ~(Effect.Reads | Effect.Writes));
  const isApart = ({ pointer }: Access): boolean =>
    memoryOf(ir).compare(pointer, ir.operand(inst, MemoryOp.Pointer)) === Overlap.Disjoint;
  return isPlainAccess && accesses.every(isApart);
}

/** While one body runs, all that the other carries from iteration to iteration stays live. */
function fusedPressure(liveness: Liveness, first: LoopShape, second: LoopShape): number {
  const during = (running: LoopShape, waiting: LoopShape): number => {
    const shared = liveness.liveIn(running.header);
    return (
      liveness.pressure(running.blocks) +
      [...liveness.liveIn(waiting.header)].filter((value) => !shared.has(value)).length
    );
  };
  return Math.max(during(first, second), during(second, first));
}

function fuse(ir: Ir, { first, second, gap }: Pair): void {
  const [header, innerHeader] = [first.shape.header, second.shape.header];
  const [oldMerge, merge] = [first.shape.merge, second.shape.merge];
  const preheader = addPreheader(ir, header, first.shape.entries());
  for (const inst of gap.flatMap((block) => ir.children(block).slice(0, -1)))
    ir.insertBefore(ir.terminator(preheader), inst);
  const phis = ir.flow
    .phis(innerHeader)
    .map((phi) => [phi, second.shape.initialValue(phi), ir.flow.incoming(phi, second.shape.latch)]);
  flattenLoop(first.shape, first.continues);
  flattenLoop(second.shape, second.continues);
  const [middle, backEdge] = [ir.flow.continueTarget(header), ir.flow.continueTarget(innerHeader)];

  renamePredecessor(ir, middle, backEdge, header);
  for (const [phi, initial, update] of phis) {
    ir.setOperands(phi, [initial, preheader, update, backEdge]);
    ir.prepend(header, phi);
  }
  redirectBranch(ir, ir.blockOf(first.test), oldMerge, merge);
  renamePredecessor(ir, ir.blockOf(second.test), ir.blockOf(first.test), merge);
  decideBranch(ir, second.test, ir.operand(second.test, OpBranchConditional.TrueLabel) !== merge);
  redirectBranch(ir, middle, header, innerHeader);
  redirectBranch(ir, backEdge, innerHeader, header);
  ir.erase(ir.mergeInst(innerHeader));
  ir.setOperand(ir.mergeInst(header), OpLoopMerge.MergeBlock, merge);
  ir.setOperand(ir.mergeInst(header), OpLoopMerge.ContinueTarget, backEdge);
  forgetLoopFacts(ir, header);
  forgetValues(ir, gap, header);
  for (const block of gap) ir.erase(block);
}
