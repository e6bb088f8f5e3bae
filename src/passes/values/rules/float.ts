import { Glsl, Op } from "../../../spirv/enums.js";
import { Liberty } from "../liberties.js";
import { c, core, d, glsl, type Match, type Rule, rule, x, y, z } from "./terms.js";

// biome-ignore format: a table, one rule to a line
export function floatRules(): Rule[] {
  const { NoFlush, NSZ, AllowReassoc, AllowRecip, AllowTransform } = Liberty;
  const finite = Liberty.NotNaN | Liberty.NotInf;
  const regroup = AllowReassoc | NSZ | NoFlush;
  const cancel = regroup | finite;
  const distribute = regroup | AllowTransform;
  const invert = regroup | AllowRecip;
  const [Add, Sub, Mul, Div, Neg] = [Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FNegate].map(core);
  const [Scale, Dot] = [Op.VectorTimesScalar, Op.Dot].map(core);
  const [Abs, Mix, Fma, Pow, Clamp] = [Glsl.FAbs, Glsl.FMix, Glsl.Fma, Glsl.Pow, Glsl.FClamp].map(glsl);
  const [Min, Max] = [Glsl.FMin, Glsl.FMax].map(glsl);
  const isRange = (match: Match): boolean => match.evaluatesTo(Min(c, d), c);
  const roundings = [Glsl.Floor, Glsl.Ceil, Glsl.Trunc, Glsl.RoundEven].map(glsl);
  return [
    rule("fadd-negative-zero", Add(x, -0), x, NoFlush),
    rule("fadd-zero", Add(x, 0), x, NoFlush | NSZ),
    rule("fadd-negation", Add(x, Neg(y)), Sub(x, y), NoFlush),
    rule("fadd-undoes-fsub", Add(Sub(x, y), y), x, cancel),
    rule("fadd-to-sum", Add(Add(x, c), d), Add(x, Add(c, d)), regroup),
    rule("fadd-to-difference", Add(Sub(x, c), d), Add(x, Sub(d, c)), regroup),
    rule("fadd-to-remainder", Add(Sub(c, x), d), Sub(Add(c, d), x), regroup),
    rule("fadd-offset-values", Add(Add(x, c), Add(y, d)), Add(Add(x, y), Add(c, d)), regroup),
    rule("ffactor-sum", Add(Mul(x, y), Mul(x, z)), Mul(x, Add(y, z)), distribute),
    rule("fsub-zero", Sub(x, 0), x, NoFlush),
    rule("fsub-from-zero", Sub(0, x), Neg(x), NoFlush | NSZ),
    rule("fsub-self", Sub(x, x), 0, finite),
    rule("fsub-negation", Sub(x, Neg(y)), Add(x, y), NoFlush),
    rule("fsub-from-negation", Sub(Neg(x), c), Sub(Neg(c), x), NoFlush),
    rule("fsub-undoes-fadd", Sub(Add(x, y), y), x, cancel),
    rule("fsub-from-sum", Sub(Add(x, c), d), Add(x, Sub(c, d)), regroup),
    rule("fsub-from-difference", Sub(Sub(x, c), d), Sub(x, Add(c, d)), regroup),
    rule("fsub-from-remainder", Sub(Sub(c, x), d), Sub(Sub(c, d), x), regroup),
    rule("fsub-same-addend", Sub(Add(x, z), Add(y, z)), Sub(x, y), cancel),
    rule("fsub-same-subtrahend", Sub(Sub(x, z), Sub(y, z)), Sub(x, y), cancel),
    rule("fsub-offset-values", Sub(Add(x, c), Add(y, d)), Add(Sub(x, y), Sub(c, d)), regroup),
    rule("fsub-sum", Sub(d, Add(x, c)), Sub(Sub(d, c), x), regroup),
    rule("fsub-difference", Sub(d, Sub(x, c)), Sub(Add(d, c), x), regroup),
    rule("fsub-remainder", Sub(d, Sub(c, x)), Add(x, Sub(d, c)), regroup),
    rule("ffactor-difference", Sub(Mul(x, y), Mul(x, z)), Mul(x, Sub(y, z)), distribute),
    rule("fmul-one", Mul(x, 1), x, NoFlush),
    rule("fmul-minus-one", Mul(x, -1), Neg(x), NoFlush),
    rule("fmul-zero", Mul(x, 0), 0, finite | NSZ),
    rule("fmul-negations", Mul(Neg(x), Neg(y)), Mul(x, y), NoFlush),
    rule("fmul-negation", Mul(Neg(x), c), Mul(x, Neg(c)), NoFlush),
    rule("fmul-product", Mul(Mul(x, c), d), Mul(x, Mul(c, d)), regroup),
    rule("fmul-scaled-values", Mul(Mul(x, c), Mul(y, d)), Mul(Mul(x, y), Mul(c, d)), regroup),
    rule("fmul-quotient", Mul(Div(x, c), d), Mul(x, Div(d, c)), invert),
    rule("fmul-inverse", Mul(Div(c, x), d), Div(Mul(c, d), x), invert),
    rule("fmul-undoes-fdiv", Mul(Div(x, y), y), x, invert | finite),
    rule("fdiv-one", Div(x, 1), x, NoFlush),
    rule("fdiv-minus-one", Div(x, -1), Neg(x), NoFlush),
    rule("fdiv-zero", Div(0, x), 0, finite | NSZ),
    rule("fdiv-negations", Div(Neg(x), Neg(y)), Div(x, y), NoFlush),
    rule("fdiv-negation", Div(Neg(x), c), Div(x, Neg(c)), NoFlush),
    rule("fdiv-by-negation", Div(c, Neg(x)), Div(Neg(c), x), NoFlush),
    rule("fdiv-undoes-fmul", Div(Mul(x, y), y), x, invert | finite),
    rule("fdiv-product", Div(Mul(x, c), d), Mul(x, Div(c, d)), invert),
    rule("fdiv-quotient", Div(Div(x, c), d), Div(x, Mul(c, d)), invert),
    rule("fdiv-inverse", Div(Div(c, x), d), Div(Div(c, d), x), invert),
    rule("fdiv-by-product", Div(d, Mul(x, c)), Div(Div(d, c), x), invert),
    rule("fdiv-by-quotient", Div(d, Div(x, c)), Div(Mul(d, c), x), invert),
    rule("fdiv-by-inverse", Div(d, Div(c, x)), Mul(x, Div(d, c)), invert),
    rule("fdiv-by-constant", Div(x, c), Mul(x, Div(1, c)), AllowRecip | NoFlush),
    rule("fnegate-twice", Neg(Neg(x)), x, NoFlush),
    rule("fnegate-difference", Neg(Sub(x, y)), Sub(y, x), NoFlush | NSZ),
    rule("fnegate-sum", Neg(Add(x, c)), Sub(Neg(c), x), NoFlush | NSZ),
    rule("fnegate-product", Neg(Mul(x, c)), Mul(x, Neg(c)), NoFlush),
    rule("fnegate-quotient", Neg(Div(x, c)), Div(x, Neg(c)), NoFlush),
    rule("fnegate-inverse", Neg(Div(c, x)), Div(Neg(c), x), NoFlush),
    rule("scale-by-one", Scale(x, 1), x, NoFlush),
    rule("scale-by-minus-one", Scale(x, -1), Neg(x), NoFlush),
    rule("scale-by-zero", Scale(x, 0), 0, finite | NSZ),
    rule("scale-zero", Scale(0, x), 0, finite | NSZ),
    rule("scale-negation", Scale(Neg(x), c), Scale(x, Neg(c)), NoFlush),
    rule("scale-twice", Scale(Scale(x, c), d), Scale(x, Mul(c, d)), regroup),
    rule("dot-zero", Dot(x, 0), 0, finite | NSZ),
    rule("fabs-twice", Abs(Abs(x)), Abs(x), NoFlush),
    rule("fabs-negation", Abs(Neg(x)), Abs(x), NoFlush),
    rule("mix-none", Mix(x, y, 0), x, finite | NSZ | NoFlush),
    rule("mix-all", Mix(x, y, 1), y, finite | NSZ | NoFlush),
    rule("mix-same", Mix(x, x, y), x, distribute | finite),
    rule("fma-zero-factor", Fma(x, 0, y), y, finite | NSZ | NoFlush),
    rule("fma-unit-factor", Fma(x, 1, y), Add(x, y), NoFlush),
    rule("fma-zero-addend", Fma(x, y, 0), Mul(x, y), NoFlush | NSZ),
    rule("pow-one", Pow(x, 1), x, Liberty.Approximate | NSZ),
    rule("pow-two", Pow(x, 2), Mul(x, x), Liberty.Approximate),
    rule("min-of-max", Min(Max(x, c), d), Clamp(x, c, d), NoFlush | NSZ, isRange),
    rule("max-of-min", Max(Min(x, d), c), Clamp(x, c, d), NoFlush | NSZ | Liberty.NotNaN, isRange),
    rule("clamp-twice", Clamp(Clamp(x, y, z), y, z), Clamp(x, y, z), NoFlush),
    ...[Glsl.FMin, Glsl.FMax, Glsl.NMin, Glsl.NMax].map(glsl).flatMap((Bound) => [
      rule("fbound-self", Bound(x, x), x, NoFlush),
      rule("fbound-twice", Bound(Bound(x, y), y), Bound(x, y), NoFlush | NSZ),
    ]),
    ...roundings.map((Round) => rule("round-twice", Round(Round(x)), Round(x), NoFlush)),
  ];
}
