import { Op } from "../../../spirv/enums.js";
import { Liberty } from "../liberties.js";
import { c, core, d, type Match, p, type Rule, rule, ruleIf, x, y, z } from "./terms.js";

/** Pairs of comparisons of which exactly one holds. The first of each holds for equal operands. */
const INTEGER_OPPOSITES = [
  [Op.IEqual, Op.INotEqual],
  [Op.ULessThanEqual, Op.UGreaterThan],
  [Op.SLessThanEqual, Op.SGreaterThan],
  [Op.UGreaterThanEqual, Op.ULessThan],
  [Op.SGreaterThanEqual, Op.SLessThan],
  [Op.LogicalEqual, Op.LogicalNotEqual],
];
const FLOAT_OPPOSITES = [
  [Op.FOrdEqual, Op.FUnordNotEqual],
  [Op.FUnordEqual, Op.FOrdNotEqual],
  [Op.FOrdLessThanEqual, Op.FUnordGreaterThan],
  [Op.FUnordLessThanEqual, Op.FOrdGreaterThan],
  [Op.FOrdGreaterThanEqual, Op.FUnordLessThan],
  [Op.FUnordGreaterThanEqual, Op.FOrdLessThan],
];

// biome-ignore format: a table, one rule to a line
export function comparisonRules(): Rule[] {
  const [Not, Add, Sub, Xor] = [Op.LogicalNot, Op.IAdd, Op.ISub, Op.BitwiseXor].map(core);
  const opposites = (pair: Op[], reflexiveNeeds: Liberty): Rule[] => {
    const [Holds, Fails] = pair.map(core);
    return [
      rule("compare-self", Holds(x, x), 1, reflexiveNeeds),
      rule("compare-self", Fails(x, x), 0, reflexiveNeeds),
      rule("negate-comparison", Not(Holds(x, y)), Fails(x, y)),
      rule("negate-comparison", Not(Fails(x, y)), Holds(x, y)),
    ];
  };
  const [Equal, Unequal] = [Op.IEqual, Op.INotEqual].map(core);
  return [
    ...INTEGER_OPPOSITES.flatMap((pair) => opposites(pair, Liberty.None)),
    ...FLOAT_OPPOSITES.flatMap((pair) => opposites(pair, Liberty.NotNaN | Liberty.StatedNotNaN)),
    rule("below-zero", core(Op.ULessThan)(x, 0), 0),
    rule("zero-above", core(Op.UGreaterThan)(0, x), 0),
    rule("at-least-zero", core(Op.UGreaterThanEqual)(x, 0), 1),
    rule("zero-at-most", core(Op.ULessThanEqual)(0, x), 1),
    ...[Equal, Unequal].flatMap((Compare) => [
      rule("compare-difference", Compare(Sub(x, y), 0), Compare(x, y)),
      rule("compare-xor", Compare(Xor(x, y), 0), Compare(x, y)),
      rule("compare-sum", Compare(Add(x, c), d), Compare(x, Sub(d, c))),
    ]),
  ];
}

// biome-ignore format: a table, one rule to a line
export function logicRules(): Rule[] {
  const [And, Or, Not, Select] = [Op.LogicalAnd, Op.LogicalOr, Op.LogicalNot, Op.Select].map(core);
  const [Same, Differ] = [Op.LogicalEqual, Op.LogicalNotEqual].map(core);
  const [Equal, Unequal] = [Op.IEqual, Op.INotEqual].map(core);
  const choosesBooleans = (match: Match): boolean => match.hasResultType(p);
  return [
    rule("not-twice", Not(Not(x)), x),
    rule("both-true", And(x, 1), x),
    rule("both-false", And(x, 0), 0),
    rule("both-self", And(x, x), x),
    rule("both-opposite", And(x, Not(x)), 0),
    rule("both-absorbs-either", And(x, Or(x, y)), x),
    rule("both-negated", And(Not(x), Not(y)), Not(Or(x, y))),
    rule("either-true", Or(x, 1), 1),
    rule("either-false", Or(x, 0), x),
    rule("either-self", Or(x, x), x),
    rule("either-opposite", Or(x, Not(x)), 1),
    rule("either-absorbs-both", Or(x, And(x, y)), x),
    rule("either-negated", Or(Not(x), Not(y)), Not(And(x, y))),
    rule("same-as-true", Same(x, 1), x),
    rule("same-as-false", Same(x, 0), Not(x)),
    rule("differs-from-true", Differ(x, 1), Not(x)),
    rule("differs-from-false", Differ(x, 0), x),
    rule("select-true", Select(1, x, y), x),
    rule("select-false", Select(0, x, y), y),
    rule("select-same", Select(p, x, x), x),
    rule("select-equal", Select(Equal(x, y), x, y), y),
    rule("select-unequal", Select(Unequal(x, y), x, y), x),
    rule("select-negated", Select(Not(p), x, y), Select(p, y, x)),
    rule("select-again-if-true", Select(p, Select(p, x, y), z), Select(p, x, z)),
    rule("select-again-if-false", Select(p, x, Select(p, y, z)), Select(p, x, z)),
    ruleIf("select-condition", Select(p, 1, 0), p, choosesBooleans),
    ruleIf("select-negation", Select(p, 0, 1), Not(p), choosesBooleans),
    ruleIf("select-or-false", Select(p, x, 0), And(p, x), choosesBooleans),
    ruleIf("select-or-condition", Select(p, x, p), And(p, x), choosesBooleans),
    ruleIf("select-true-or", Select(p, 1, x), Or(p, x), choosesBooleans),
    ruleIf("select-condition-or", Select(p, p, x), Or(p, x), choosesBooleans),
  ];
}
