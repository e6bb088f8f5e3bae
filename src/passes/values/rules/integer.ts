import { Glsl, Op } from "../../../spirv/enums.js";
import { c, core, d, glsl, type Match, type Rule, rule, ruleIf, x, y, z } from "./terms.js";

// biome-ignore format: a table, one rule to a line
export function arithmeticRules(): Rule[] {
  const [Add, Sub, Mul, Neg, Not] = [Op.IAdd, Op.ISub, Op.IMul, Op.SNegate, Op.Not].map(core);
  const [UDiv, SDiv, UMod, SRem, SMod] = [Op.UDiv, Op.SDiv, Op.UMod, Op.SRem, Op.SMod].map(core);
  const Abs = glsl(Glsl.SAbs);
  return [
    rule("add-zero", Add(x, 0), x),
    rule("add-undoes-sub", Add(Sub(x, y), y), x),
    rule("add-negation", Add(x, Neg(y)), Sub(x, y)),
    rule("add-one-to-complement", Add(Not(x), 1), Neg(x)),
    rule("add-to-sum", Add(Add(x, c), d), Add(x, Add(c, d))),
    rule("add-to-difference", Add(Sub(x, c), d), Add(x, Sub(d, c))),
    rule("add-to-remainder", Add(Sub(c, x), d), Sub(Add(c, d), x)),
    rule("add-offset-values", Add(Add(x, c), Add(y, d)), Add(Add(x, y), Add(c, d))),
    rule("add-to-multiple", Add(Mul(x, c), x), Mul(x, Add(c, 1))),
    rule("factor-sum", Add(Mul(x, y), Mul(x, z)), Mul(x, Add(y, z))),
    rule("sub-zero", Sub(x, 0), x),
    rule("sub-self", Sub(x, x), 0),
    rule("sub-from-zero", Sub(0, x), Neg(x)),
    rule("sub-undoes-add", Sub(Add(x, y), y), x),
    rule("sub-own-difference", Sub(x, Sub(x, y)), y),
    rule("sub-own-sum", Sub(x, Add(x, y)), Neg(y)),
    rule("sub-own-minuend", Sub(Sub(x, y), x), Neg(y)),
    rule("sub-negation", Sub(x, Neg(y)), Add(x, y)),
    rule("sub-from-negation", Sub(Neg(x), c), Sub(Neg(c), x)),
    rule("sub-from-sum", Sub(Add(x, c), d), Add(x, Sub(c, d))),
    rule("sub-from-difference", Sub(Sub(x, c), d), Sub(x, Add(c, d))),
    rule("sub-from-remainder", Sub(Sub(c, x), d), Sub(Sub(c, d), x)),
    rule("sub-same-addend", Sub(Add(x, z), Add(y, z)), Sub(x, y)),
    rule("sub-same-subtrahend", Sub(Sub(x, z), Sub(y, z)), Sub(x, y)),
    rule("sub-offset-values", Sub(Add(x, c), Add(y, d)), Add(Sub(x, y), Sub(c, d))),
    rule("sub-sum", Sub(d, Add(x, c)), Sub(Sub(d, c), x)),
    rule("sub-difference", Sub(d, Sub(x, c)), Sub(Add(d, c), x)),
    rule("sub-remainder", Sub(d, Sub(c, x)), Add(x, Sub(d, c))),
    rule("factor-difference", Sub(Mul(x, y), Mul(x, z)), Mul(x, Sub(y, z))),
    rule("mul-zero", Mul(x, 0), 0),
    rule("mul-one", Mul(x, 1), x),
    rule("mul-minus-one", Mul(x, -1), Neg(x)),
    rule("mul-product", Mul(Mul(x, c), d), Mul(x, Mul(c, d))),
    rule("mul-scaled-values", Mul(Mul(x, c), Mul(y, d)), Mul(Mul(x, y), Mul(c, d))),
    rule("mul-negations", Mul(Neg(x), Neg(y)), Mul(x, y)),
    rule("mul-negation", Mul(Neg(x), c), Mul(x, Neg(c))),
    rule("negate-twice", Neg(Neg(x)), x),
    rule("negate-difference", Neg(Sub(x, y)), Sub(y, x)),
    rule("negate-sum", Neg(Add(x, c)), Sub(Neg(c), x)),
    rule("negate-product", Neg(Mul(x, c)), Mul(x, Neg(c))),
    rule("udiv-one", UDiv(x, 1), x),
    rule("sdiv-one", SDiv(x, 1), x),
    ...[UDiv, SDiv].map((Divide) => rule("divide-self", Divide(x, x), 1)),
    rule("sdiv-minus-one", SDiv(x, -1), Neg(x)),
    ...[UDiv, SDiv, UMod, SRem, SMod].map((Divide) => rule("divide-zero", Divide(0, x), 0)),
    ...[UMod, SRem, SMod].flatMap((Mod) => [
      rule("mod-one", Mod(x, 1), 0),
      rule("mod-self", Mod(x, x), 0),
      rule("mod-twice", Mod(Mod(x, y), y), Mod(x, y)),
    ]),
    rule("abs-twice", Abs(Abs(x)), Abs(x)),
    rule("abs-negation", Abs(Neg(x)), Abs(x)),
    ...[Glsl.UMin, Glsl.UMax, Glsl.SMin, Glsl.SMax].map(glsl).flatMap((Bound) => [
      rule("bound-self", Bound(x, x), x),
      rule("bound-twice", Bound(Bound(x, y), y), Bound(x, y)),
      rule("bound-by-constants", Bound(Bound(x, c), d), Bound(x, Bound(c, d))),
    ]),
    ...[[Glsl.UMin, Glsl.UMax, Glsl.UClamp], [Glsl.SMin, Glsl.SMax, Glsl.SClamp]].flatMap((family) => {
      const [Min, Max, Clamp] = family.map(glsl);
      const isRange = (match: Match): boolean => match.evaluatesTo(Min(c, d), c);
      return [
        ruleIf("integer-min-of-max", Min(Max(x, c), d), Clamp(x, c, d), isRange),
        ruleIf("integer-max-of-min", Max(Min(x, d), c), Clamp(x, c, d), isRange),
      ];
    }),
    rule("umin-zero", glsl(Glsl.UMin)(x, 0), 0),
    rule("umax-zero", glsl(Glsl.UMax)(x, 0), x),
  ];
}

function shiftsStayInRange(match: Match): boolean {
  const [first, second] = [match.integer(c), match.integer(d)];
  return first !== undefined && second !== undefined && match.haveSameType(c, d) && first + second < match.width;
}

/** Whether the mask `d` keeps every bit that a logical right shift by `c` leaves. */
function maskKeepsShiftedBits(match: Match): boolean {
  const [by, mask] = [match.integer(c), match.integer(d)];
  if (by === undefined || mask === undefined || by >= match.width) return false;
  return BigInt.asUintN(match.width - Number(by), ~mask) === 0n;
}

function haveNoCommonBits(match: Match): boolean {
  const [first, second] = [match.integer(c), match.integer(d)];
  return first !== undefined && second !== undefined && (first & second) === 0n;
}

// biome-ignore format: a table, one rule to a line
export function bitRules(): Rule[] {
  const [And, Or, Xor, Not] = [Op.BitwiseAnd, Op.BitwiseOr, Op.BitwiseXor, Op.Not].map(core);
  const [Left, Right, SignedRight] = [Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic].map(core);
  const [Add, Reverse, Bitcast] = [Op.IAdd, Op.BitReverse, Op.Bitcast].map(core);
  return [
    rule("and-zero", And(x, 0), 0),
    rule("and-ones", And(x, -1), x),
    rule("and-self", And(x, x), x),
    rule("and-complement", And(x, Not(x)), 0),
    rule("and-absorbs-or", And(x, Or(x, y)), x),
    rule("and-twice", And(And(x, y), y), And(x, y)),
    ruleIf("and-ignores-or", And(Or(x, c), d), And(x, d), haveNoCommonBits),
    ruleIf("and-ignores-xor", And(Xor(x, c), d), And(x, d), haveNoCommonBits),
    ruleIf("and-after-shift", And(Right(x, c), d), Right(x, c), maskKeepsShiftedBits),
    rule("or-zero", Or(x, 0), x),
    rule("or-ones", Or(x, -1), -1),
    rule("or-self", Or(x, x), x),
    rule("or-complement", Or(x, Not(x)), -1),
    rule("or-absorbs-and", Or(x, And(x, y)), x),
    rule("or-twice", Or(Or(x, y), y), Or(x, y)),
    rule("factor-or", Or(And(x, y), And(x, z)), And(x, Or(y, z))),
    rule("xor-zero", Xor(x, 0), x),
    rule("xor-ones", Xor(x, -1), Not(x)),
    rule("xor-self", Xor(x, x), 0),
    rule("xor-twice", Xor(Xor(x, y), y), x),
    ...[And, Or, Xor].map((Combine) => rule("combine-masks", Combine(Combine(x, c), d), Combine(x, Combine(c, d)))),
    rule("complement-twice", Not(Not(x)), x),
    rule("reverse-twice", Reverse(Reverse(x)), x),
    ...[Left, Right, SignedRight].flatMap((Shift) => [
      rule("shift-by-zero", Shift(x, 0), x),
      rule("shift-zero", Shift(0, x), 0),
      ruleIf("shift-twice", Shift(Shift(x, c), d), Shift(x, Add(c, d)), shiftsStayInRange),
    ]),
    ruleIf("bitcast-to-own-type", Bitcast(x), x, (match) => match.hasResultType(x)),
    rule("bitcast-twice", Bitcast(Bitcast(x)), Bitcast(x)),
  ];
}
