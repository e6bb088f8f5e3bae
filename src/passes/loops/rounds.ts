import { type Loop, loopsOf } from "../../analysis/loops.js";
import type { Block, Fn } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { withTables } from "../../ir/tables.js";
import type { PassOptions } from "../pass.js";
import { removeUnreachableBlocks } from "../rewrite/unreachable.js";
import { isolateLoop } from "./isolate.js";
import { continueOutsideSwitches } from "./iterations.js";
import { type LoopShape, reshape, shapeOfLoop } from "./loop-shape.js";

/** A change to single loops that copies their code. */
export interface LoopTransform<Plan> {
  /** A quick test of a loop's header that spares most functions any analysis. */
  considers?(header: Block): boolean;
  /** Decides without editing. `room` is how many instructions may still be added. */
  plan(shape: LoopShape, room: number): (Plan & { readonly growth: number }) | undefined;
  /** Further edits to an isolated loop, before its shape is read again. By then no continue is inside a switch. */
  prepare?(shape: LoopShape, plan: Plan): void;
  apply(shape: LoopShape, plan: Plan): void;
}

/**
 * Applies a transform until no loop is left for it, or the function has grown by `limit` instructions. Each round
 * takes loops that do not contain one another, inner ones first, so one set of analyses serves them all.
 */
export function transformLoops<Plan>(
  ir: Ir,
  fn: Fn,
  options: PassOptions,
  limit: number,
  transform: LoopTransform<Plan>,
): boolean {
  if (!ir.blocks(fn).some((block) => ir.flow.isLoopHeader(block) && transform.considers?.(block) !== false))
    return false;
  const start = ir.history.clock;
  let room = Math.min(limit, options.maxIdBound - ir.handleBound);
  const round = (): boolean => {
    const plans = planRound(ir, fn, transform, room);
    if (plans.length === 0) return false;
    // Dead code may branch into a loop or use its values, so it goes first.
    const before = ir.history.clock;
    removeUnreachableBlocks(ir, fn);
    if (ir.history.clock !== before) return true;
    if (
      transform.prepare &&
      continueOutsideSwitches(
        ir,
        fn,
        plans.map(([shape]) => shape),
      )
    )
      return true;
    for (const [shape] of plans) isolateLoop(shape);
    for (const [shape, plan] of plans) transform.prepare?.(shape, plan);
    const shapes = plans.map(([{ header }]) => reshape(ir, fn, header));
    for (const [i, [, plan]] of plans.entries()) {
      withTables(() => transform.apply(shapes[i], plan));
      room -= plan.growth;
    }
    removeUnreachableBlocks(ir, fn);
    return true;
  };
  while (withTables(round));
  return ir.history.clock !== start;
}

function planRound<Plan>(ir: Ir, fn: Fn, transform: LoopTransform<Plan>, room: number) {
  const plans: [LoopShape, Plan & { readonly growth: number }][] = [];
  const waiting = new Set<Loop | undefined>();
  let left = room;
  for (const loop of loopsOf(ir, fn).all.toReversed()) {
    const shape =
      waiting.has(loop) || transform.considers?.(loop.header) === false ? undefined : shapeOfLoop(ir, fn, loop);
    const plan = shape && transform.plan(shape, left);
    if (shape && plan && plan.growth <= left && shape.canBeClosed()) {
      plans.push([shape, plan]);
      left -= plan.growth;
      waiting.add(loop);
    }
    if (waiting.has(loop)) waiting.add(loop.parent);
  }
  return plans;
}
