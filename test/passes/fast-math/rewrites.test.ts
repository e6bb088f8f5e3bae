import { expect, test } from "vitest";
import { DOUBLE } from "../../../src/eval/float-formats.js";
import { type Formula, Formulas, Kind, Rank } from "../../../src/passes/fast-math/formula.js";
import { priceOf } from "../../../src/passes/fast-math/price.js";
import { REWRITES, type Rewrite } from "../../../src/passes/fast-math/rewrites.js";
import { Random } from "../../../src/spirv/random.js";

const LANES = 3;

type Lanes = number[];
const lanewise =
  (compute: (x: number, y: number) => number) =>
  (_: Formula, a: Lanes, b = a) =>
    a.map((x, lane) => compute(x, b[lane]));
const everywhere = (value: number): Lanes => new Array(LANES).fill(value);
const MEANINGS = {
  [Kind.Leaf]: ({ inst, lanes }: Formula) =>
    everywhere(0).map((_, lane) => 0.5 + Math.abs(Math.sin(7 * inst + (lane % lanes)))),
  [Kind.Constant]: ({ values }: Formula) => (values.length > 1 ? values : everywhere(values[0])),
  [Kind.Lane]: ({ index }: Formula, a: Lanes) => everywhere(a[index]),
  [Kind.Dot]: (_: Formula, a: Lanes, b: Lanes) => everywhere(a[0] * b[0] + a[1] * b[1] + a[2] * b[2]),
  [Kind.Add]: lanewise((x, y) => x + y),
  [Kind.Multiply]: lanewise((x, y) => x * y),
  [Kind.Negate]: lanewise((x) => -x),
  [Kind.Reciprocal]: lanewise((x) => 1 / x),
  [Kind.Sqrt]: lanewise(Math.sqrt),
  [Kind.InverseSqrt]: lanewise((x) => 1 / Math.sqrt(x)),
};

const known = new WeakMap<Formula, Lanes>();
function lanesOf(formula: Formula): Lanes {
  if (!known.has(formula)) known.set(formula, MEANINGS[formula.kind](formula, ...formula.operands.map(lanesOf)));
  return known.get(formula);
}

/** Formulas that share their parts, over scalars, vectors and constants. */
function randomFormulas(f: Formulas, random: Random): Formula[] {
  const leaves = [1, 1, 1, LANES, LANES, LANES].map((lanes, at) =>
    f.leaf(at + 1, lanes, at % 3 ? Rank.Varying : Rank.Uniform),
  );
  const atoms = [...leaves, f.constant(3), f.constant(-0.7), f.constant(2, -1, 0.3)];
  const made: Formula[] = [];
  const operand = () => random.pick(made.length > 0 && random.chance(0.6) ? made.slice(-3) : atoms);
  for (let step = 0; step < 9; step++) {
    const [a, b] = [operand(), operand()];
    const choices = [
      () => f.add(a, b),
      () => f.subtract(a, b),
      () => f.multiply(a, b),
      () => f.multiply(b, a),
      () => f.multiply(a, f.reciprocal(b)),
      () => f.make(Kind.Dot, [a, b], LANES),
      () => f.make(Kind.Sqrt, [random.pick(leaves)]),
    ];
    made.push(random.pick(choices)());
  }
  return made;
}

function tryRewrite({ kinds, propose }: Rewrite) {
  const outcome = { cheaper: 0, wrong: 0 };
  for (let seed = 0; seed < 200; seed++) {
    const f = new Formulas(DOUBLE);
    for (const formula of randomFormulas(f, new Random(seed)).filter(({ kind }) => kinds.includes(kind))) {
      const expected = lanesOf(formula);
      const price = priceOf([formula]);
      if (!Number.isFinite(price) || !expected.every((value) => Math.abs(value) < 1e6)) continue;
      for (const proposal of propose(formula, f).filter((each) => Number.isFinite(priceOf([each])))) {
        if (priceOf([proposal]) < price) outcome.cheaper++;
        if (!expected.every((value, lane) => Math.abs(lanesOf(proposal)[lane] - value) < 1e-8 * (1 + Math.abs(value))))
          outcome.wrong++;
      }
    }
  }
  return outcome;
}

test.each(REWRITES)("every proposal of $name has the value of its formula", (rewrite) => {
  const { cheaper, wrong } = tryRewrite(rewrite);
  expect(wrong).toBe(0);
  expect(cheaper).toBeGreaterThan(10);
});

test("the trials catch a wrong rewrite", () => {
  const propose = ({ operands: [a, b] }: Formula, f: Formulas) => [f.subtract(a, b)];
  expect(tryRewrite({ name: "wrong", kinds: [Kind.Add], propose }).wrong).toBeGreaterThan(0);
});
