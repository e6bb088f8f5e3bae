import { constantOf } from "../../eval/value.js";
import { Builder } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { LoopControl, Op } from "../../spirv/enums.js";
import { isBranch } from "../../spirv/opcodes.js";
import { OpLoopMerge } from "../../spirv/operand-names.js";
import { removeDeadBranches } from "../control-flow/dead-branches.js";
import { countArgument, functionPass, type PassOptions, positiveArgument } from "../pass.js";
import { addBlockAfter, syncPhis } from "../rewrite/blocks.js";
import { nestNewBreaks } from "../rewrite/nest-breaks.js";
import { replaceValue } from "../rewrite/values.js";
import { Folder } from "../values/folder.js";
import { simplifyEdits } from "../values/simplify.js";
import { Continues, continuesOf, flattenLoop, IterationCopier } from "./iterations.js";
import type { LoopShape } from "./loop-shape.js";
import { transformLoops } from "./rounds.js";
import { decideBranch, isOnlyExit, type TripCount, tripCountOf } from "./simulation.js";

/** How many instructions unrolling may add to one function. */
const MAX_GROWTH = 500_000;

export const loopUnroll = functionPass<number>(
  {
    name: "loop-unroll",
    summary:
      "Fully unrolls the loops marked Unroll whose trip count is known, adding at most 500,000 instructions to a " +
      "function. A loop that breaks, continues, returns or holds another may add only N.",
    argument: countArgument("N", 256, MAX_GROWTH),
  },
  (ir, fn, { options, argument: maxIrregularGrowth }) =>
    unrollLoops(ir, fn, options, {
      considers: (header) => isMarked(ir, header),
      maxRepeats: Number.POSITIVE_INFINITY,
      pays: (shape, trips, continues) =>
        trips.repeats * sizeOf(shape) <= maxIrregularGrowth || isRegular(shape, trips, continues),
    }),
);

/** How often the body of a loop without a hint may be copied. */
const MAX_SHORT_TRIPS = 4;
/** About how many instructions and labels of a loop only count and branch, and so go with it. */
const LOOP_OVERHEAD = 13;

export const unrollShortLoops = functionPass<number>(
  {
    name: "unroll-short-loops",
    summary:
      "Fully unrolls the loops that are known to run at most four times, hint or no hint, where that adds at most N " +
      "instructions. DontUnroll is obeyed.",
    argument: countArgument("N", 32, 32),
  },
  (ir, fn, { options, argument: maxGrowth }) =>
    unrollLoops(ir, fn, options, {
      considers: (header) => !(controlOf(ir, header) & LoopControl.DontUnroll) && mayBeShort(ir, header),
      maxRepeats: MAX_SHORT_TRIPS,
      pays(shape, trips, continues) {
        // A test at the top runs once more than the body.
        const copies = ir.blockOf(trips.test) === shape.latch ? trips.repeats + 1 : trips.repeats;
        const growth = (copies - 1) * (sizeOf(shape) - LOOP_OVERHEAD) - LOOP_OVERHEAD;
        return copies <= 1 || (copies <= MAX_SHORT_TRIPS && growth <= maxGrowth && isRegular(shape, trips, continues));
      },
    }),
);

/** A cheap first test: some counter starts at a constant, and it or its next value is compared with one. */
function mayBeShort(ir: Ir, header: Block): boolean {
  const hasConstant = (inst: Inst): boolean =>
    ir.operands(inst).some((operand, i) => ir.isIdOperand(inst, i) && ir.constants.isKnown(operand));
  const isBound = (user: Inst): boolean => ir.types.isBool(ir.typeOf(user)) && hasConstant(user);
  const isBounded = (value: Inst): boolean => ir.blockOf(value) !== NONE && ir.uses.users(value).some(isBound);
  return ir.flow.phis(header).some((phi) => hasConstant(phi) && [phi, ...ir.operands(phi)].some(isBounded));
}

/** Which loops to unroll fully. */
interface Selection {
  considers(header: Block): boolean;
  readonly maxRepeats: number;
  pays(shape: LoopShape, trips: TripCount, continues: Continues): boolean;
}

function unrollLoops(ir: Ir, fn: Fn, options: PassOptions, { considers, maxRepeats, pays }: Selection): void {
  const start = ir.history.clock;
  const changed = transformLoops<{ trips: TripCount; continues: Continues }>(ir, fn, options, MAX_GROWTH, {
    considers,
    plan(shape, room) {
      const size = sizeOf(shape);
      const trips = tripCountOf(shape, new Folder(ir, options), Math.min(maxRepeats, room / size));
      const continues = trips ? continuesOf(shape) : Continues.Irregularly;
      if (!trips || continues === Continues.Irregularly || !pays(shape, trips, continues)) return undefined;
      return { trips, continues, growth: trips.repeats * size };
    },
    prepare: (shape, { continues }) => flattenLoop(shape, continues),
    apply: (shape, { trips }) => unrollFully(shape, trips),
  });
  if (!changed) return;
  // The counter is a constant in each copy, and folding what follows from that is the point of unrolling.
  simplifyEdits(ir, fn, options, start);
  removeDeadBranches(ir, fn, start);
}

export const loopUnrollPartial = functionPass<number>(
  {
    name: "loop-unroll-partial",
    summary:
      "Puts N copies of the body into each loop marked Unroll; a loop of no more than N trips is unrolled fully.",
    argument: positiveArgument(2),
  },
  (ir, fn, { options, argument: factor }) => {
    if (factor === 1) return;
    const start = ir.history.clock;
    const changed = transformLoops<{ trips: TripCount | undefined; continues: Continues }>(
      ir,
      fn,
      options,
      MAX_GROWTH,
      {
        considers: (header) => isMarked(ir, header),
        plan(shape) {
          const continues = continuesOf(shape);
          if (continues === Continues.Irregularly) return undefined;
          const trips = tripCountOf(shape, new Folder(ir, options), MAX_COUNTED_TRIPS);
          return { trips, continues, growth: Math.min(factor, trips?.repeats ?? factor) * sizeOf(shape) };
        },
        prepare: (shape, { continues }) => flattenLoop(shape, continues),
        apply: (shape, { trips }) =>
          trips && trips.repeats <= factor ? unrollFully(shape, trips) : unrollBy(shape, factor, trips),
      },
    );
    if (changed) nestNewBreaks(ir, fn, start);
  },
);

/** A longer loop is unrolled partially as if its trip count were unknown. */
const MAX_COUNTED_TRIPS = 65_536;

function isMarked(ir: Ir, header: Block): boolean {
  return (controlOf(ir, header) & LoopControl.Unroll) !== 0;
}

function controlOf(ir: Ir, header: Block): LoopControl {
  return ir.flow.isLoopHeader(header) ? ir.literal(ir.mergeInst(header), OpLoopMerge.LoopControl) : LoopControl.None;
}

/** Whether the copies would be straight code. Otherwise they keep the branches, and little of them folds away. */
function isRegular(shape: LoopShape, trips: TripCount, continues: Continues): boolean {
  const { ir, loop, blocks } = shape;
  if (continues !== Continues.Never || loop.children.length > 0 || !isOnlyExit(shape, trips)) return false;
  return blocks.every(
    (block) => isBranch(ir.op(ir.terminator(block))) || ir.op(ir.terminator(block)) === Op.Unreachable,
  );
}

function sizeOf(shape: LoopShape): number {
  return shape.instructions().length + shape.blocks.length;
}

/** The loop stays as a frame that runs once, if anything but its counted test leaves it. */
function unrollFully(shape: LoopShape, trips: TripCount): void {
  const { ir, header, merge } = shape;
  const needsFrame = !isOnlyExit(shape, trips);
  const initialValues = ir.flow.phis(header).map((phi) => [phi, shape.initialValue(phi)]);
  const copier = new IterationCopier(shape);
  const tests = [trips.test];
  for (const state of trips.states.slice(1)) {
    copier.append((phi) => constantOf(ir, ir.typeOf(phi), state[trips.phis.indexOf(phi)]));
    tests.push(copier.current(trips.test));
  }
  for (const [i, test] of tests.entries()) decideBranch(ir, test, (i === trips.repeats) === trips.exitsOn);
  ir.rewrite(ir.terminator(copier.end), Op.Branch, [merge]);
  syncPhis(ir, merge);
  for (const [phi, value] of initialValues) replaceValue(ir, phi, value);
  if (!needsFrame) {
    ir.erase(ir.mergeInst(header));
    return;
  }
  const neverReached = addBlockAfter(ir, copier.end);
  Builder.atEnd(ir, neverReached).branch(header);
  ir.setOperands(ir.mergeInst(header), [merge, neverReached, LoopControl.None]);
}

/** Each copy keeps its exit test, unless the trip count shows that the loop cannot end there. */
function unrollBy(shape: LoopShape, factor: number, trips: TripCount | undefined): void {
  const { ir } = shape;
  const copier = new IterationCopier(shape);
  const tests: Inst[] = trips ? [trips.test] : [];
  for (let copy = 1; copy < factor; copy++) {
    copier.append(() => NONE);
    if (trips) tests.push(copier.current(trips.test));
  }
  copier.feedBack();
  for (const [i, test] of tests.entries())
    if (trips && i !== trips.repeats % factor) decideBranch(ir, test, !trips.exitsOn);
  syncPhis(ir, shape.merge);
  ir.setOperands(ir.mergeInst(shape.header), [shape.merge, copier.end, LoopControl.DontUnroll]);
}
