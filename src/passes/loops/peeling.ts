import { addPhi, Builder } from "../../ir/builder.js";
import type { Inst } from "../../ir/handles.js";
import { Op } from "../../spirv/enums.js";
import { OpBranchConditional } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { Folder } from "../values/folder.js";
import { copyLoopBefore, forgetLoopFacts } from "./copy-loop.js";
import { preheaderOf } from "./isolate.js";
import type { LoopShape } from "./loop-shape.js";
import { transformLoops } from "./rounds.js";
import { decideBranch, isOnlyExit, Simulation, type TripCount, tripCountOf } from "./simulation.js";

const MAX_TRIPS = 65_536;

/** A branch that goes one way in the first `count` iterations, and the other way in all the rest. */
interface Split {
  readonly branch: Inst;
  readonly count: number;
  readonly atFirst: boolean;
  readonly trips: TripCount;
  readonly growth: number;
}

export const loopPeeling = functionPass(
  {
    name: "loop-peeling",
    summary:
      "Runs the first or last iterations of a counted loop in a loop of their own, where that decides a branch in both.",
  },
  (ir, fn, { options }) => {
    transformLoops<Split>(ir, fn, options, options.loopPeelingThreshold, {
      plan: (shape, room) =>
        shape.instructions().length <= room ? findSplit(shape, new Folder(ir, options)) : undefined,
      apply: peel,
    });
  },
);

function findSplit(shape: LoopShape, folder: Folder): Split | undefined {
  const { ir } = shape;
  const branches = shape.blocks
    .filter((block) => ir.op(ir.mergeInst(block)) === Op.SelectionMerge)
    .map((block) => ir.terminator(block))
    .filter(
      (branch) =>
        ir.op(branch) === Op.BranchConditional && shape.holds(ir.operand(branch, OpBranchConditional.Condition)),
    );
  const trips = branches.length > 0 ? tripCountOf(shape, folder, MAX_TRIPS) : undefined;
  if (!trips || !isOnlyExit(shape, trips)) return undefined;
  for (const branch of branches) {
    // In the last iteration, only what comes before the test runs.
    const runsLast = shape.blocks.indexOf(ir.blockOf(branch)) < shape.blocks.indexOf(ir.blockOf(trips.test));
    const simulation = Simulation.of(shape, folder, ir.operand(branch, OpBranchConditional.Condition));
    const atFirst = simulation?.value();
    const count = simulation && onlyChange(simulation, trips.repeats + (runsLast ? 1 : 0));
    if (count) return { branch, count, atFirst: atFirst === 1, trips, growth: shape.instructions().length };
  }
  return undefined;
}

/** The iteration at which a condition changes, if it does so exactly once; else 0. */
function onlyChange(simulation: Simulation, iterations: number): number {
  let previous = simulation.value();
  let change = 0;
  for (let i = 1; i < iterations && previous !== undefined; i++) {
    simulation.advance();
    if (simulation.value() === previous) continue;
    if (change) return 0;
    change = i;
    previous = simulation.value();
  }
  return previous === undefined ? 0 : change;
}

/** The copy counts its own iterations, and hands over to the original at its back edge. */
function peel(shape: LoopShape, { branch, count, atFirst, trips }: Split): void {
  const { ir, header, latch, merge } = shape;
  const { constants } = ir;
  const preheader = preheaderOf(shape);
  const copyOf = copyLoopBefore(shape);
  const handOver = copyOf(merge);
  for (const phi of ir.flow.phis(handOver)) ir.erase(phi);
  for (const phi of ir.flow.phis(header)) {
    ir.setOperands(phi, [copyOf(ir.flow.incoming(phi, latch)), handOver, ir.flow.incoming(phi, latch), latch]);
  }
  decideBranch(ir, copyOf(trips.test), !trips.exitsOn);
  decideBranch(ir, copyOf(branch), atFirst);
  decideBranch(ir, branch, !atFirst);

  const type = ir.types.anyInt32();
  const counter = addPhi(ir, copyOf(header), type, [constants.int(type, 0), preheader]);
  const builder = Builder.before(ir, ir.flow.blockEnd(copyOf(latch)));
  const next = builder.emit(Op.IAdd, type, [counter, constants.int(type, 1)]);
  const more = builder.emit(ir.types.isSigned(type) ? Op.SLessThan : Op.ULessThan, ir.types.bool(), [
    next,
    constants.int(type, count),
  ]);
  ir.addIncoming(counter, next, copyOf(latch));
  ir.rewrite(ir.terminator(copyOf(latch)), Op.BranchConditional, [more, copyOf(header), handOver]);
  forgetLoopFacts(ir, header);
  forgetLoopFacts(ir, copyOf(header));
}
