import { cfgOf } from "../../analysis/cfg.js";
import { ALGEBRA, FINITE, Liberty } from "../../eval/float-modes.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import { functionPass } from "../pass.js";
import { type Formula, type Formulas, Rank } from "./formula.js";
import { Freedom } from "./freedom.js";
import { replaceAndPrune } from "./instructions.js";
import { ALL_LANES, priceOf } from "./price.js";
import { REWRITES } from "./rewrites.js";
import { lanesReadOf } from "./value-facts.js";
import { readingOf, Window } from "./window.js";
import { Writer } from "./writer.js";

const NEEDS = ALGEBRA | FINITE | Liberty.NSZ | Liberty.Approximate;
const MAX_ROUNDS = 3;

export const regroupArithmetic = functionPass(
  {
    name: "regroup-arithmetic",
    summary:
      "Regroups float sums and products where that takes fewer machine instructions: constants combine first, then " +
      "uniform values, then scalars, and products fuse with additions. It changes rounding.",
  },
  (ir, fn, { options }) => {
    const freedom = new Freedom(ir, fn, options, NEEDS);
    const [lanesRead, order] = [lanesReadOf(ir, fn), borrowMap<number>()];
    for (const block of cfgOf(ir, fn).order) {
      const insts = ir.children(block);
      for (const [index, inst] of insts.entries()) order.set(inst, index);
      for (const root of insts) {
        if (ir.isErased(root) || !readingOf(ir, root) || !ir.hasUses(root) || !freedom.mayRegroup(root)) continue;
        const window = new Window(ir, root, freedom);
        const surroundings = freedom.decidesCoverage(root)
          ? ALONE
          : { needed: window.needed(), isAdded: isAdded(ir, root), lanesRead: lanesRead.get(root) || ALL_LANES };
        const better = cheapest(window, surroundings);
        if (better === window.result) continue;
        const dying = [...window.opened.keys()].filter((inst) => !window.isUsedOutside(inst));
        const value = new Writer(ir, root, dying, order).write(better, ir.types.lanes(ir.typeOf(root)));
        replaceAndPrune(ir, root, value);
      }
    }
  },
);

/** What the rest of the function does to the price of a formula. */
interface Surroundings {
  /** These are computed anyway. */
  readonly needed: readonly Formula[];
  /** Its one user is a sum, with which a product would fuse. */
  readonly isAdded: boolean;
  readonly lanesRead: number;
}

const ALONE: Surroundings = { needed: [], isAdded: false, lanesRead: ALL_LANES };

function isAdded(ir: Ir, inst: Inst): boolean {
  const user = ir.uses.soleUser(inst);
  return ir.op(user) === Op.FAdd || ir.op(user) === Op.FSub;
}

/** Takes the best rewrite while there is a gain. Parts that are instructions of their own have had their turn. */
function cheapest({ formulas, result }: Window, { needed, isAdded, lanesRead }: Surroundings): Formula {
  const addend = formulas.leaf(NONE, result.lanes, Rank.Varying);
  const price = (formula: Formula): number =>
    priceOf([isAdded ? formulas.add(addend, formula) : formula, ...needed], lanesRead);
  let best = result;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const start = best;
    let lowest = price(start);
    if (!Number.isFinite(lowest)) break;
    const proposals = newPartsOf(start).flatMap((part) =>
      REWRITES.filter(({ kinds }) => kinds.includes(part.kind))
        .flatMap((rewrite) => rewrite.propose(part, formulas))
        .filter((proposal) => proposal !== part)
        .map((proposal) => substitute(formulas, start, part, proposal)),
    );
    for (const proposal of new Set(proposals)) {
      const cost = price(proposal);
      if (cost < lowest) [best, lowest] = [proposal, cost];
    }
    if (best === start) break;
  }
  return best;
}

function newPartsOf(whole: Formula): Formula[] {
  const parts = new Set([whole]);
  for (const part of parts) for (const operand of part.operands) if (!operand.inst) parts.add(operand);
  return [...parts];
}

function substitute(formulas: Formulas, whole: Formula, part: Formula, replacement: Formula): Formula {
  const done = new Map([[part, replacement]]);
  const visit = (formula: Formula): Formula => {
    const known = done.get(formula);
    if (known || (formula.inst && formula !== whole) || formula.operands.length === 0) return known ?? formula;
    const remade = formulas.remake(formula, formula.operands.map(visit));
    done.set(formula, remade);
    return remade;
  };
  return visit(whole);
}
