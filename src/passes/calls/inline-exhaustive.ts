import { callGraphOf, isExternallyVisible } from "../../analysis/call-graph.js";
import type { Fn } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { FunctionControl, Op } from "../../spirv/enums.js";
import { OpFunction, OpFunctionCall } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { Inliner } from "../rewrite/inline-call.js";

/** Inlining may add this many instructions, or this multiple of the module's own if that is more. */
const MIN_GROWTH_LIMIT = 2_000_000;
const GROWTH_FACTOR = 8;

export const inlineExhaustive = modulePass(
  {
    name: "inline-entry-points-exhaustive",
    summary:
      "Inlines every call that an entry point or exported function can reach, but for functions marked DontInline.",
  },
  (ir, { options, warn }) => {
    const graph = callGraphOf(ir);
    const { sizes, total } = inlinedSizes(ir, graph.bottomUp);
    const inliner = new Inliner(ir);
    let room = Math.min(options.maxIdBound - total, Math.max(MIN_GROWTH_LIMIT, GROWTH_FACTOR * total));
    let isLimited = false;
    // Working from the top down copies each instruction once, however deep the calls go.
    const roots = new Set(ir.bodies().filter((fn) => isExternallyVisible(ir, fn)));
    for (const root of roots) {
      if (!ir.isEditable(root)) continue;
      const kept = inliner.inlineCalls(root, (_call, callee) => {
        const size = sizes.get(callee);
        if (!size || isMarkedDontInline(ir, callee)) return false;
        isLimited ||= size.inlined > room;
        if (size.inlined > room) return false;
        room -= size.own;
        return true;
      });
      for (const callee of kept) roots.add(callee);
    }
    if (isLimited) warn("limit/inlining", "some calls stay, because inlining them would make the module too large");
  },
);

function isMarkedDontInline(ir: Ir, fn: Fn): boolean {
  return (ir.literal(fn, OpFunction.FunctionControl) & FunctionControl.DontInline) !== 0;
}

interface Size {
  readonly own: number;
  /** With all of its calls inlined. */
  readonly inlined: number;
}

function inlinedSizes(ir: Ir, bottomUp: readonly Fn[]): { sizes: Map<Fn, Size>; total: number } {
  const sizes = new Map<Fn, Size>();
  let total = 0;
  for (const fn of bottomUp) {
    let [own, called] = [0, 0];
    for (let block = ir.entryBlock(fn); block; block = ir.nextBlock(block), own++) {
      for (let inst = ir.first(block); inst; inst = ir.next(inst), own++) {
        if (ir.op(inst) === Op.FunctionCall)
          called += sizes.get(ir.operand(inst, OpFunctionCall.Function) as Fn)?.inlined ?? 0;
      }
    }
    total += own;
    sizes.set(fn, { own, inlined: own + called });
  }
  return { sizes, total };
}
