import { dominatorsOf } from "../../analysis/dominators.js";
import { Liberty } from "../../eval/float-modes.js";
import { constantOf } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { Binary } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { Editor } from "../values/editor.js";
import { numberOf, splat } from "../values/rules/numbers.js";
import { repeatedScalar } from "../values/splats.js";
import { Freedom } from "./freedom.js";

export const shareReciprocals = functionPass(
  {
    name: "share-reciprocals",
    summary: "Turns float divisions by the same value into products with one reciprocal. It changes rounding.",
  },
  (ir, fn, { options }) => {
    const freedom = new Freedom(ir, fn, options, Liberty.AllowRecip | Liberty.NoFlush);
    const dominators = dominatorsOf(ir, fn);
    // In each group the first division dominates the others, so no path gains a reciprocal.
    const groups: Inst[][] = [];
    const latest = new Map<Inst, Inst[]>();
    for (const block of dominators.preorder) {
      for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
        if (ir.op(inst) !== Op.FDiv || ir.constants.isKnown(divisorOf(ir, inst))) continue;
        if (!freedom.mayRegroup(inst) || freedom.decidesCoverage(inst)) continue;
        const group = latest.get(divisorOf(ir, inst));
        if (group && dominators.dominates(ir.blockOf(group[0]), block) && freedom.motion.mayReuse(group[0], block))
          group.push(inst);
        else {
          groups.push([inst]);
          latest.set(divisorOf(ir, inst), groups[groups.length - 1]);
        }
      }
    }
    for (const group of groups) share(ir, group);
  },
);

function divisorOf(ir: Ir, division: Inst): Inst {
  const divisor = ir.operand(division, Binary.Right);
  return repeatedScalar(ir, divisor) || divisor;
}

function share(ir: Ir, divisions: readonly Inst[]): void {
  const editor = new Editor(ir);
  const [first] = divisions;
  const divisor = divisorOf(ir, first);
  const type = ir.typeOf(divisor);
  if (divisions.length === 1 && ir.typeOf(first) === type) return;
  const isReciprocal = (division: Inst): boolean => {
    const dividend = ir.operand(division, Binary.Left);
    return ir.typeOf(division) === type && ir.constants.isKnown(dividend) && numberOf(ir, dividend) === 1;
  };
  const reciprocal = isReciprocal(first)
    ? first
    : editor.emitFor(first, Op.FDiv, type, [constantOf(ir, type, splat(ir, type, 1)), divisor]);
  for (const division of divisions) {
    const op = ir.typeOf(division) === type ? Op.FMul : Op.VectorTimesScalar;
    if (division !== reciprocal) editor.rewrite(division, op, [ir.operand(division, Binary.Left), reciprocal]);
  }
}
