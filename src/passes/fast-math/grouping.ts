import { type Formula, type Formulas, Kind, withoutSign } from "./formula.js";
import { type Term, without } from "./polynomial.js";

/** Puts terms and factors together so that constants combine first, then uniform values, then scalars. */
export class Grouping {
  constructor(private readonly formulas: Formulas) {}

  product({ coefficient, factors }: Term): Formula {
    const { formulas } = this;
    const isNegative = coefficient.values.every((value) => value < 0);
    const all = [isNegative ? formulas.negate(coefficient) : coefficient, ...factors];
    const product = inOrder(all).reduce((a, b) => formulas.multiply(a, b));
    return isNegative ? formulas.negate(product) : product;
  }

  /** Products come last, where each fuses with its addition. */
  sum(terms: readonly Term[]): Formula {
    const { formulas } = this;
    const parts = this.collected(terms).map((term) => this.product(term));
    const isProduct = (part: Formula): number => Number(withoutSign(part).kind === Kind.Multiply);
    const ordered = inOrder(parts).sort((a, b) => a.lanes - b.lanes || isProduct(a) - isProduct(b));
    return ordered.reduce((a, b) => formulas.add(a, b), formulas.constant(0));
  }

  /** The sum with its most common factor outside, if two terms have one in common. */
  factored(terms: readonly Term[]): Formula | undefined {
    const { formulas } = this;
    const spelled = terms.map(({ coefficient, factors }): Term => {
      if (coefficient.lanes > 1 || Math.abs(coefficient.values[0]) === 1 || factors.length === 0)
        return { coefficient, factors };
      const [value] = coefficient.values;
      return {
        coefficient: formulas.constant(Math.sign(value)),
        factors: [...factors, formulas.constant(Math.abs(value))],
      };
    });
    let [common, most]: [Formula | undefined, number] = [undefined, 1];
    for (const factor of new Set(spelled.flatMap((term) => term.factors))) {
      const count = spelled.filter((term) => term.factors.includes(factor)).length;
      if (count > most) [common, most] = [factor, count];
    }
    if (!common) return undefined;
    const inside = spelled
      .filter((term) => term.factors.includes(common))
      .map(({ coefficient, factors }) => ({ coefficient, factors: without(factors, common) }));
    const outside = terms.filter((_, index) => !spelled[index].factors.includes(common));
    return this.sum([...outside, { coefficient: formulas.constant(1), factors: [this.sum(inside), common] }]);
  }

  /** Joins terms that differ only in their coefficients, or only in what scales the same vectors. */
  private collected(terms: readonly Term[]): Term[] {
    const { formulas } = this;
    const groups: { key: readonly Formula[]; scales: Term[] }[] = [];
    for (const { coefficient, factors } of terms) {
      const vectors = factors.filter((factor) => factor.lanes > 1);
      const key = vectors.length > 0 ? vectors : factors;
      const scale = { coefficient, factors: vectors.length > 0 ? factors.filter((factor) => factor.lanes === 1) : [] };
      const group = groups.find((each) => areSame(each.key, key));
      if (group) group.scales.push(scale);
      else groups.push({ key, scales: [scale] });
    }
    return groups.map(({ key, scales }) => {
      if (scales.length === 1) return { coefficient: scales[0].coefficient, factors: [...scales[0].factors, ...key] };
      if (scales.some((scale) => scale.factors.length > 0))
        return { coefficient: formulas.constant(1), factors: [this.sum(scales), ...key] };
      return {
        coefficient: scales.map((scale) => scale.coefficient).reduce((a, b) => formulas.add(a, b)),
        factors: key,
      };
    });
  }
}

/** Ties keep the order of the source, which is the same in every module that has the expression. */
function inOrder(formulas: readonly Formula[]): Formula[] {
  return [...formulas].sort((a, b) => a.lanes - b.lanes || a.rank - b.rank);
}

function areSame(a: readonly Formula[], b: readonly Formula[]): boolean {
  const ids = (list: readonly Formula[]): number[] => list.map(({ id }) => id).sort((x, y) => x - y);
  if (a.length !== b.length || (a.length > 0 && !b.includes(a[0]))) return false;
  const others = ids(b);
  return ids(a).every((id, index) => id === others[index]);
}
