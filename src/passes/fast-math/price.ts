import { type Formula, is, isConstant, Kind, Rank, withoutSign } from "./formula.js";

/** Machine instructions for each lane. Negation and saturation are modifiers, and special functions are slower. */
const PRICES: Readonly<Record<Kind, number>> = {
  [Kind.Leaf]: 0,
  [Kind.Constant]: 0,
  [Kind.Lane]: 0,
  [Kind.Negate]: 0,
  [Kind.Saturate]: 0,
  [Kind.Add]: 1,
  [Kind.Multiply]: 1,
  [Kind.Dot]: 1,
  [Kind.Reciprocal]: 1.25,
  [Kind.Sqrt]: 1.25,
  [Kind.InverseSqrt]: 1.25,
  [Kind.Exp2]: 1.25,
  [Kind.Log2]: 1.25,
};

/** Many GPUs compute a uniform value once for a draw or a subgroup. Others do not, so this only breaks ties. */
const UNIFORM_SHARE = 15 / 16;
/** The constants that an instruction can hold without a word of their own. */
const SHORT_CONSTANTS = [0, 0.5, 1, 2, 4];

const OUTPUT_SCALE_SHARE = 1 / 4;
export const ALL_LANES = -1;

let clock = 0;

/**
 * An estimate of the machine instructions that compute some formulas on a scalar GPU with a fused multiply-add. It
 * leaves the number of each formula's users in `uses`.
 */
export function priceOf(results: readonly Formula[], lanesRead: number = ALL_LANES): number {
  const met: Formula[] = [];
  const now = ++clock;
  const use = (formula: Formula): void => {
    if (formula.mark !== now) {
      formula.mark = now;
      formula.uses = formula.fusions = 0;
      met.push(formula);
    }
    formula.uses++;
  };
  results.forEach(use);
  for (const formula of met) formula.operands.forEach(use);

  let price = 0;
  for (const formula of met) if (formula.kind === Kind.Add) price += fuse(formula);
  for (const formula of met) {
    if (formula.values.some(Number.isNaN)) return Number.POSITIVE_INFINITY;
    if (formula.fusions === formula.uses) continue;
    price += PRICES[formula.kind] * workingLanes(formula, lanesRead) * shareOf(formula);
  }
  return price;
}

/** A driver drops the lanes that nobody reads, and those that add 0 or multiply by 0 or 1. */
function workingLanes({ kind, lanes, index, operands }: Formula, lanesRead: number): number {
  if (lanes === 1) return kind === Kind.Dot ? index : 1;
  const values = operands.find(isConstant)?.values ?? [];
  let count = 0;
  for (let lane = 0; lane < lanes; lane++) {
    const isIdle = values[lane] === 0 || (kind === Kind.Multiply && Math.abs(values[lane]) === 1);
    if (lanesRead & (1 << lane) && !isIdle) count++;
  }
  return count;
}

/** Drivers move constants themselves, and on AMD a uniform value that is scaled early holds a register of its own. */
function shareOf(formula: Formula): number {
  if (isOutputScale(formula)) return OUTPUT_SCALE_SHARE;
  return formula.rank === Rank.Varying || formula.operands.some(isConstant) ? 1 : UNIFORM_SHARE;
}

/** An instruction can halve, double or quadruple its own result. */
function isOutputScale({ kind, operands: [scaled, factor] }: Formula): boolean {
  if (kind !== Kind.Multiply || scaled.uses > 1 || (scaled.kind !== Kind.Add && scaled.kind !== Kind.Multiply))
    return false;
  return is(factor, 0.5) || is(factor, 2) || is(factor, 4);
}

/** Lets a sum take in one product. Gives the price of loading a second long constant, if that needs one. */
function fuse(sum: Formula): number {
  const [a, b] = sum.operands;
  const usesOf = (term: Formula): number => {
    const product = withoutSign(term);
    return product.kind === Kind.Multiply && product.lanes === sum.lanes ? product.uses : Number.POSITIVE_INFINITY;
  };
  if (Math.min(usesOf(a), usesOf(b)) === Number.POSITIVE_INFINITY) return 0;
  const [term, addend] = usesOf(b) <= usesOf(a) ? [b, a] : [a, b];
  const product = withoutSign(term);
  if (term === product || term.uses === 1) product.fusions++;
  const factor = product.operands[1];
  return isLong(addend) && isLong(factor) ? Math.min(addend.lanes, factor.lanes) : 0;
}

function isLong(formula: Formula): boolean {
  return isConstant(formula) && !formula.values.every((value) => SHORT_CONSTANTS.includes(Math.abs(value)));
}
