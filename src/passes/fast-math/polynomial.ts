import { type Formula, type Formulas, is, isConstant, Kind } from "./formula.js";

/** A constant times some factors, none of them constant. */
export interface Term {
  readonly coefficient: Formula;
  readonly factors: readonly Formula[];
}

/** How far to take a formula apart, besides the sums and products that nothing else uses. */
export enum Reach {
  Own = 0,
  /** Also those that have other users. */
  Shared = 1,
  /** Constants are multiplied into sums. A variable never is: it may be infinite, and a term 0. */
  Constants = 2,
  /** A dot product is a sum of products. */
  Dots = 4,
}

const MAX_TERMS = 24;

/** Writes formulas as sums of terms. It needs their `uses` to be current. */
export class Expansion {
  /** The kinds of reach that would have made a difference. */
  missed: Reach = Reach.Own;
  private steps = 0;

  constructor(
    private readonly formulas: Formulas,
    private readonly reach: Reach,
  ) {}

  terms(formula: Formula): Term[] {
    const terms: Term[] = [];
    this.addTerms(formula, this.formulas.constant(1), terms, true);
    return terms;
  }

  /** A formula as one term, with any sum among its factors left whole. */
  product(formula: Formula, isRoot = false): Term {
    const { formulas } = this;
    const factors: Formula[] = [];
    let coefficient = formulas.constant(1);
    const take = (factor: Formula, mustOpen = false): void => {
      const { kind, operands } = factor;
      if (kind === Kind.Constant) coefficient = formulas.multiply(coefficient, factor);
      else if ((kind === Kind.Negate || kind === Kind.Multiply) && (mustOpen || this.opens(factor))) {
        if (kind === Kind.Negate) coefficient = formulas.negate(coefficient);
        for (const operand of operands) take(operand);
      } else factors.push(factor);
    };
    take(formula, isRoot);
    return { coefficient, factors: cancelled(factors) };
  }

  private addTerms(formula: Formula, scale: Formula, terms: Term[], isRoot = false): void {
    const { formulas } = this;
    const { coefficient: own, factors } = this.product(formula, isRoot);
    const coefficient = formulas.multiply(scale, own);
    const [sum] = factors;
    if (
      factors.length !== 1 ||
      terms.length >= MAX_TERMS ||
      !this.spreadsOver(sum, coefficient, isRoot && sum === formula)
    ) {
      terms.push({ coefficient, factors });
    } else if (sum.kind === Kind.Add) for (const operand of sum.operands) this.addTerms(operand, coefficient, terms);
    else {
      for (let lane = 0; lane < sum.index; lane++) {
        const [a, b] = sum.operands.map((vector) => this.product(formulas.lane(vector, lane)));
        const product = formulas.multiply(coefficient, formulas.multiply(a.coefficient, b.coefficient));
        terms.push({ coefficient: product, factors: [...a.factors, ...b.factors] });
      }
    }
  }

  private spreadsOver(sum: Formula, coefficient: Formula, isRoot: boolean): boolean {
    const isPlain = is(coefficient, 1) || is(coefficient, -1);
    if (sum.kind === Kind.Add) return (isRoot || this.opens(sum)) && (isPlain || this.reaches(Reach.Constants));
    if (sum.kind !== Kind.Dot || sum.uses > 1) return false;
    return (isPlain || (coefficient.lanes === 1 && sum.operands.some(isConstant))) && this.reaches(Reach.Dots);
  }

  /** Shared formulas can unfold to exponentially many terms, hence the count. */
  private opens(formula: Formula): boolean {
    return formula.uses <= 1 || (this.reaches(Reach.Shared) && this.steps++ < MAX_TERMS);
  }

  private reaches(reach: Reach): boolean {
    this.missed |= reach & ~this.reach;
    return (this.reach & reach) !== 0;
  }
}

/** Without the pairs of a value and its reciprocal. */
function cancelled(factors: readonly Formula[]): readonly Formula[] {
  const inverse = factors.find(({ kind, operands }) => kind === Kind.Reciprocal && factors.includes(operands[0]));
  return inverse ? cancelled(without(without(factors, inverse), inverse.operands[0])) : factors;
}

/** A list less one occurrence of an item. */
export function without<Item>(items: readonly Item[], item: Item): Item[] {
  const at = items.indexOf(item);
  return items.filter((_, index) => index !== at);
}
