import { livenessOf } from "../../analysis/liveness.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { type Memory, memoryOf } from "../../legality/memory.js";
import { Op } from "../../spirv/enums.js";
import { isVariable } from "../../spirv/opcodes.js";
import { functionPass, positiveArgument } from "../pass.js";
import { copyLoopBefore, forgetLoopFacts } from "./copy-loop.js";
import { type Access, accessesIn, conflictsBackward } from "./dependence.js";
import type { LoopShape } from "./loop-shape.js";
import { transformLoops } from "./rounds.js";

const MAX_GROWTH = 20_000;
/** How many places to split are tried, from the middle outward. */
const MAX_ATTEMPTS = 16;

/** What each of the two loops keeps. Both have the control flow, and whatever else both need. */
interface Halves {
  readonly first: ReadonlySet<Inst>;
  readonly second: ReadonlySet<Inst>;
  readonly growth: number;
}

export const loopFission = functionPass<number>(
  {
    name: "loop-fission",
    summary:
      "Splits each innermost loop in which more than N values are live at once, where memory allows it. " +
      "Each variable that the function uses counts as one.",
    argument: positiveArgument(8),
  },
  (ir, fn, { options, argument: registers }) => {
    let variables: number | undefined;
    transformLoops<Halves>(ir, fn, options, MAX_GROWTH, {
      plan(shape) {
        const isInnermost = !shape.blocks.some((block) => block !== shape.header && ir.flow.isLoopHeader(block));
        if (!isInnermost) return undefined;
        variables ??= countVariables(ir, fn);
        return livenessOf(ir, fn).pressure(shape.blocks) + variables > registers ? findHalves(shape) : undefined;
      },
      apply: split,
    });
  },
);

/** spirv-opt gives their addresses registers too, and a threshold should mean about the same in both tools. */
function countVariables(ir: Ir, fn: Fn): number {
  const variables = new Set<Inst>();
  ir.forEachInst(fn, (inst) => ir.forEachOperand(inst, (def) => isVariable(ir.op(def)) && variables.add(def)));
  return variables.size;
}

function findHalves(shape: LoopShape): Halves | undefined {
  const { ir } = shape;
  const accesses = accessesIn(shape);
  // With two exits, a phi after the loop could join results that different halves compute.
  if (!accesses || shape.exits().length > 1) return undefined;
  const instructions = shape.instructions();
  const control = sliceOf(
    shape,
    instructions.filter((inst) => isControl(shape, inst)),
  );
  // What the loop is for: its stores, and the values that it leaves behind.
  const results = instructions.filter(
    (inst) => ir.op(inst) === Op.Store || (shape.isUsedOutside(inst) && !control.has(inst)),
  );
  const middle = results.length / 2;
  const cuts = results
    .map((_, i) => i)
    .slice(1)
    .sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  for (const cut of cuts.slice(0, MAX_ATTEMPTS)) {
    const first = sliceOf(shape, [...control, ...results.slice(0, cut)]);
    const second = sliceOf(shape, [...control, ...results.slice(cut)]);
    const isNested =
      results.slice(0, cut).every((inst) => second.has(inst)) || results.slice(cut).every((inst) => first.has(inst));
    if (!isNested && keepsOrder(memoryOf(ir), accesses, first, second)) return { first, second, growth: first.size };
  }
  return undefined;
}

function isControl({ ir }: LoopShape, inst: Inst): boolean {
  return effectsOf(ir, inst) === Effect.Structural && ir.op(inst) !== Op.Phi;
}

/** Some instructions, and all in the loop that they depend on. */
function sliceOf(shape: LoopShape, roots: readonly Inst[]): Set<Inst> {
  const slice = new Set(roots);
  for (const inst of slice) shape.ir.forEachOperand(inst, (operand) => shape.holds(operand) && slice.add(operand));
  return slice;
}

function keepsOrder(
  memory: Memory,
  accesses: readonly Access[],
  first: ReadonlySet<Inst>,
  second: ReadonlySet<Inst>,
): boolean {
  return accesses.every(
    (a, i) =>
      !first.has(a.inst) ||
      accesses.every((b, j) => !second.has(b.inst) || !conflictsBackward(memory, a, b, j < i ? 0 : 1)),
  );
}

function split(shape: LoopShape, { first, second }: Halves): void {
  const { ir, header, merge } = shape;
  const instructions = shape.instructions();
  const copyOf = copyLoopBefore(shape);
  for (const phi of ir.flow.phis(merge)) {
    const isFromSecond = ir.operands(phi).every((value) => !shape.holds(value) || second.has(value));
    if (isFromSecond) ir.erase(copyOf(phi));
    else ir.replace(phi, copyOf(phi));
  }
  for (const inst of instructions) {
    if (!first.has(inst)) ir.erase(copyOf(inst));
    if (!second.has(inst)) ir.erase(inst);
  }
  forgetLoopFacts(ir, header);
  forgetLoopFacts(ir, copyOf(header));
}
