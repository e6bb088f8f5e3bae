import { constantOf } from "../../eval/value.js";
import { Builder } from "../../ir/builder.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { LoopControl, Op } from "../../spirv/enums.js";
import { isBranch } from "../../spirv/opcodes.js";
import { OpLoopMerge } from "../../spirv/operand-names.js";
import { removeDeadBranches } from "../control-flow/dead-branches.js";
import { countArgument, functionPass, positiveArgument } from "../pass.js";
import { addBlockAfter, syncPhis } from "../rewrite/blocks.js";
import { replaceValue } from "../rewrite/values.js";
import { Folder } from "../values/folder.js";
import { simplifyFunction } from "../values/simplify.js";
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
  (ir, fn, { options, argument: maxIrregularGrowth }) => {
    const changed = transformLoops<{ trips: TripCount; continues: Continues }>(ir, fn, options, MAX_GROWTH, {
      considers: (header) => isMarked(ir, header),
      plan(shape, room) {
        const size = sizeOf(shape);
        const continues = continuesOf(shape);
        const trips = continues !== Continues.FromSwitches && tripCountOf(shape, new Folder(ir, options), room / size);
        if (!trips) return undefined;
        const growth = trips.repeats * size;
        return growth <= maxIrregularGrowth || isRegular(shape, trips, continues)
          ? { trips, continues, growth }
          : undefined;
      },
      prepare: (shape, { continues }) => flattenLoop(shape, continues),
      apply: (shape, { trips }) => unrollFully(shape, trips),
    });
    if (!changed) return;
    // The counter is a constant in each copy, and folding what follows from that is the point of unrolling.
    simplifyFunction(ir, fn, options);
    removeDeadBranches(ir, fn);
  },
);

export const loopUnrollPartial = functionPass<number>(
  {
    name: "loop-unroll-partial",
    summary:
      "Puts N copies of the body into each loop marked Unroll; a loop of no more than N trips is unrolled fully.",
    argument: positiveArgument(2),
  },
  (ir, fn, { options, argument: factor }) => {
    if (factor === 1) return;
    transformLoops<{ trips: TripCount | undefined; continues: Continues }>(ir, fn, options, MAX_GROWTH, {
      considers: (header) => isMarked(ir, header),
      plan(shape) {
        const continues = continuesOf(shape);
        if (continues === Continues.FromSwitches) return undefined;
        const trips = tripCountOf(shape, new Folder(ir, options), MAX_COUNTED_TRIPS);
        return { trips, continues, growth: Math.min(factor, trips?.repeats ?? factor) * sizeOf(shape) };
      },
      prepare: (shape, { continues }) => flattenLoop(shape, continues),
      apply: (shape, { trips }) =>
        trips && trips.repeats <= factor ? unrollFully(shape, trips) : unrollBy(shape, factor, trips),
    });
  },
);

/** A longer loop is unrolled partially as if its trip count were unknown. */
const MAX_COUNTED_TRIPS = 65_536;

function isMarked(ir: Ir, header: Block): boolean {
  return (
    ir.flow.isLoopHeader(header) &&
    (ir.literal(ir.mergeInst(header), OpLoopMerge.LoopControl) & LoopControl.Unroll) !== 0
  );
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
