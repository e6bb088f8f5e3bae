import { type Formula, type Formulas, isConstant, Kind } from "./formula.js";
import { Grouping } from "./grouping.js";
import { Expansion, Reach } from "./polynomial.js";

/** Other ways to write a formula, all equal to it in real numbers. The price decides among them. */
export interface Rewrite {
  readonly name: string;
  readonly kinds: readonly Kind[];
  propose(formula: Formula, formulas: Formulas): Formula[];
}

export const REWRITES: readonly Rewrite[] = [
  { name: "regroup", kinds: [Kind.Add, Kind.Multiply], propose: regroupings },
  { name: "scale-after-dot", kinds: [Kind.Dot], propose: scaleAfterDot },
];

/** A further kind of reach is tried only if it would see more. Some open the way for another. */
function regroupings(formula: Formula, formulas: Formulas): Formula[] {
  const proposals: Formula[] = [];
  const propose = (reach: Reach): Reach => {
    const expansion = new Expansion(formulas, reach);
    const terms = expansion.terms(formula);
    const grouping = new Grouping(formulas);
    const factored = terms.length > 1 ? grouping.factored(terms) : undefined;
    proposals.push(grouping.sum(terms), ...(factored ? [factored] : []));
    return expansion.missed;
  };
  const missed = propose(Reach.Own);
  for (let reach = 1; reach <= missed; reach <<= 1) if (missed & reach) propose(reach);
  if (missed & Reach.Constants) propose(Reach.Constants | Reach.Dots);
  if (missed & Reach.Shared) propose(Reach.Shared | Reach.Constants);
  return proposals;
}

/** `dot(a * s, b)` is `dot(a, b) * s`, and a constant goes into a constant on the other side. */
function scaleAfterDot(dot: Formula, formulas: Formulas): Formula[] {
  const grouping = new Grouping(formulas);
  const [a, b] = dot.operands.map((operand) =>
    new Expansion(formulas, Reach.Own).product(operand, dot.operands[0] === dot.operands[1]),
  );
  const scalars = [...a.factors, ...b.factors].filter((factor) => factor.lanes === 1);
  const [one, coefficient] = [formulas.constant(1), formulas.multiply(a.coefficient, b.coefficient)];
  const isInside = coefficient.lanes > 1 || dot.operands.some(isConstant);
  const [first, second] = isConstant(dot.operands[0]) ? [b, a] : [a, b];
  const vectors = [first, second].map(({ factors }, side) =>
    grouping.product({
      coefficient: isInside && side === 1 ? coefficient : one,
      factors: factors.filter((factor) => factor.lanes > 1),
    }),
  );
  const plain = formulas.make(Kind.Dot, vectors, dot.index);
  return [grouping.product({ coefficient: isInside ? one : coefficient, factors: [...scalars, plain] })];
}
