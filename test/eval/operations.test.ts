import fc from "fast-check";
import { expect, test } from "vitest";
import { DOUBLE, HALF, SINGLE } from "../../src/eval/float-formats.js";
import { Accuracy } from "../../src/eval/kernel.js";
import { coreOperation, glslOperation } from "../../src/eval/operation.js";
import { constantOf, constantValue, integerOf, type Value, wrap } from "../../src/eval/value.js";
import { type Inst, NONE } from "../../src/ir/handles.js";
import { Ir } from "../../src/ir/ir.js";
import { Glsl, Op } from "../../src/spirv/enums.js";

const ir = new Ir();
const { types } = ir;
const bool = types.bool();
const [u8, u32, u64] = [8, 32, 64].map((width) => types.int(width, false));
const [f16, f32, f64] = [16, 32, 64].map((width) => types.float(width));
const [v2f, v3f, v4f] = [2, 3, 4].map((count) => types.vector(f32, count));
const m2 = ir.intern(Op.TypeMatrix, NONE, [v2f, 2]);
const f = SINGLE.encode;
const vec = (...lanes: number[]): Value => lanes.map(f);

type Case = [op: number, result: Inst, operandTypes: Inst[], operands: Value[], expected: Value];

// biome-ignore format: a table
const CORE: Case[] = [
  [Op.IAdd, u8, [u8, u8], [200, 100], 44],
  [Op.IMul, u32, [u32, u32], [0xffffffff, 0xffffffff], 1],
  [Op.SDiv, u8, [u8, u8], [0xf9, 2], 0xfd],
  [Op.SRem, u32, [u32, u32], [-7 >>> 0, 3], 0xffffffff],
  [Op.SMod, u32, [u32, u32], [-7 >>> 0, 3], 2],
  [Op.UDiv, u32, [u32, u32], [1, 0], undefined],
  [Op.SDiv, u32, [u32, u32], [0x80000000, 0xffffffff], undefined],
  [Op.SMod, u64, [u64, u64], [1n << 63n, (1n << 64n) - 1n], undefined],
  [Op.ShiftRightArithmetic, u8, [u8, u64], [0x80, 7n], 0xff],
  [Op.ShiftLeftLogical, u32, [u32, u32], [1, 32], undefined],
  [Op.BitFieldSExtract, u32, [u32, u32, u32], [0xf0, 4, 4], 0xffffffff],
  [Op.BitFieldInsert, u32, [u32, u32, u32, u32], [0xffff, 2, 4, 4], 0xff2f],
  [Op.BitFieldUExtract, u32, [u32, u32, u32], [1, 30, 3], undefined],
  [Op.BitReverse, u64, [u64], [1n], 1n << 63n],
  [Op.BitCount, u32, [u64], [(1n << 40n) | 3n], 3],
  [Op.ISubBorrow, types.struct([u32, u32]), [u32, u32], [1, 2], [0xffffffff, 1]],
  [Op.SMulExtended, types.struct([u32, u32]), [u32, u32], [0xffffffff, 2], [0xfffffffe, 0xffffffff]],
  [Op.SDot, u32, [u32, u32], [0xff02, 0x0304], 5],
  [Op.SConvert, u64, [u8], [0xff], (1n << 64n) - 1n],
  [Op.LogicalAnd, bool, [bool, bool], [undefined, 0], 0],
  [Op.LogicalAnd, bool, [bool, bool], [undefined, 1], undefined],
  [Op.FAdd, f16, [f16, f16], [0x6800, 0x3c00], 0x6800],
  [Op.FMul, f16, [f16, f16], [0x7bff, 0x4000], 0x7c00],
  [Op.FNegate, f32, [f32], [0x7fc00001], 0xffc00001],
  [Op.FMod, f32, [f32, f32], [f(-1.25), f(1)], f(0.75)],
  [Op.FRem, f32, [f32, f32], [f(-1.25), f(1)], f(-0.25)],
  [Op.FmaKHR, f32, [f32, f32, f32], [f(1 + 2 ** -12), f(1 + 2 ** -12), f(2 ** -80)], f(1 + 2 ** -11 + 2 ** -23)],
  [Op.FUnordLessThan, bool, [f64, f64], [DOUBLE.encode(NaN), 0n], 1],
  [Op.FOrdNotEqual, bool, [f32, f32], [f(NaN), 0], 0],
  [Op.ConvertFToS, u32, [f32], [f(-1.9)], 0xffffffff],
  [Op.ConvertFToS, u32, [f32], [f(2 ** 31)], undefined],
  [Op.ConvertFToU, u32, [f32], [f(-1)], undefined],
  // Rounding to a double first would land on a tie, and go down.
  [Op.ConvertUToF, f32, [u64], [(1n << 60n) + (1n << 36n) + 1n], f(2 ** 60 + 2 ** 37)],
  [Op.QuantizeToF16, f32, [f32], [f(-1e-6)], f(-0)],
  [Op.Bitcast, types.vector(u32, 2), [u64], [0x100000002n], [2, 1]],
  [Op.Bitcast, u32, [types.vector(u8, 4)], [[1, 2, 3, 4]], 0x04030201],
  [Op.FAdd, v2f, [v2f, v2f], [[f(1), undefined], vec(1, 1)], [f(2), undefined]],
  [Op.MatrixTimesVector, v2f, [m2, v2f], [[vec(1, 2), vec(3, 4)], vec(1, 10)], vec(31, 42)],
  [Op.VectorTimesMatrix, v2f, [v2f, m2], [vec(1, 10), [vec(1, 2), vec(3, 4)]], vec(21, 43)],
  [Op.OuterProduct, m2, [v2f, v2f], [vec(1, 2), vec(3, 4)], [vec(3, 6), vec(4, 8)]],
  [Op.Transpose, m2, [m2], [[vec(1, 2), vec(3, 4)]], [vec(1, 3), vec(2, 4)]],
  [Op.CompositeConstruct, v3f, [v2f, f32], [vec(1, 2), f(3)], vec(1, 2, 3)],
  [Op.VectorExtractDynamic, f32, [v2f, u32], [vec(1, 2), 2], undefined],
];

// biome-ignore format: a table
const GLSL: Case[] = [
  [Glsl.RoundEven, v4f, [v4f], [vec(0.5, 1.5, -2.5, -0.5)], vec(0, 2, -2, -0)],
  [Glsl.Fract, f32, [f32], [f(-0.25)], f(0.75)],
  [Glsl.Pow, f32, [f32, f32], [f(-2), f(2)], undefined],
  [Glsl.FMin, f32, [f32, f32], [f(NaN), f(2)], undefined],
  [Glsl.NMin, f32, [f32, f32], [f(NaN), f(2)], f(2)],
  [Glsl.SClamp, u32, [u32, u32, u32], [0, 2, 1], undefined],
  [Glsl.SmoothStep, f32, [f32, f32, f32], [f(0), f(4), f(1)], f(0.15625)],
  [Glsl.Ldexp, f32, [f32, u32], [f(3), -1 >>> 0], f(1.5)],
  [Glsl.FrexpStruct, types.struct([f32, u32]), [f32], [f(0.25)], [f(0.5), 0xffffffff]],
  [Glsl.ModfStruct, types.struct([f32, f32]), [f32], [f(-2.5)], [f(-0.5), f(-2)]],
  [Glsl.FindSMsb, u32, [u32], [0xffffffff], 0xffffffff],
  [Glsl.FindILsb, u32, [u32], [0x80000000], 31],
  [Glsl.PackUnorm4x8, u32, [v4f], [vec(0, 1, 2, 0.2)], 0x33ffff00],
  [Glsl.UnpackSnorm2x16, v2f, [u32], [0x7fff8000], vec(-1, 1)],
  [Glsl.PackHalf2x16, u32, [v2f], [vec(1, -2)], 0xc0003c00],
  [Glsl.Cross, v3f, [v3f, v3f], [vec(1, 2, 3), vec(4, 5, 6)], vec(-3, 6, -3)],
  [Glsl.Distance, f32, [v2f, v2f], [vec(4, 5), vec(1, 1)], f(5)],
  [Glsl.Reflect, v2f, [v2f, v2f], [vec(1, -1), vec(0, 1)], vec(1, 1)],
  [Glsl.Determinant, f32, [m2], [[vec(1, 2), vec(3, 4)]], f(-2)],
  [Glsl.MatrixInverse, m2, [m2], [[vec(1, 2), vec(3, 4)]], [vec(-2, 1), vec(1.5, -0.5)]],
];

test("core operations give the values that the specification does", () => {
  for (const [op, result, operandTypes, operands, expected] of CORE) {
    expect(coreOperation(ir, op, result, operandTypes).apply(operands), Op[op]).toEqual(expected);
  }
});

test("GLSL.std.450 operations give the values that the specification does", () => {
  for (const [op, result, operandTypes, operands, expected] of GLSL) {
    expect(glslOperation(ir, op, result, operandTypes).apply(operands), Glsl[op]).toEqual(expected);
  }
});

test("narrow integers, which use numbers, agree with 64-bit ones, which use bigints", () => {
  const unsigned = [Op.IAdd, Op.ISub, Op.IMul, Op.UDiv, Op.UMod, Op.BitwiseXor];
  const pairs = fc.tuple(
    fc.constantFrom(8, 16, 32),
    fc.bigInt(),
    fc.bigInt(),
    fc.constantFrom(...unsigned, Op.SDiv, Op.SRem, Op.SMod),
  );
  const agree = fc.property(pairs, ([width, a, b, op]) => {
    const type = types.int(width, false);
    const operands = [wrap(a, width), wrap(b, width)];
    const narrow = coreOperation(ir, op, type, [type, type]).apply(operands);
    const widened = operands.map((lane) => wrap(integerOf(lane, width, !unsigned.includes(op)), 64));
    const wide = coreOperation(ir, op, u64, [u64, u64]).apply(widened) as bigint;
    fc.pre(narrow !== undefined);
    expect(narrow).toBe(wrap(wide, width));
  });
  fc.assert(agree, { seed: 1, numRuns: 1000 });
});

test("every half-precision number survives decoding, and ties round to even", () => {
  const wrong: number[] = [];
  for (let bits = 0; bits < 0x7c00; bits++) {
    const halfway = (HALF.decode(bits) + (bits === 0x7bff ? 65536 : HALF.decode(bits + 1))) / 2;
    if (HALF.encode(-HALF.decode(bits)) !== (bits | 0x8000) || HALF.encode(halfway) !== bits + (bits & 1))
      wrong.push(bits);
  }
  expect(wrong).toEqual([]);
});

test("operations say how exact they are, and decline other float encodings", () => {
  const accuracies = [Op.FNegate, Op.FAdd, Op.FDiv].map((op) => coreOperation(ir, op, f32, [f32, f32]).accuracy);
  expect(accuracies).toEqual([Accuracy.Exact, Accuracy.Rounded, Accuracy.Inexact]);
  const bfloat = ir.intern(Op.TypeFloat, NONE, [16, 0]);
  expect(coreOperation(ir, Op.FAdd, bfloat, [bfloat, bfloat])).toBeUndefined();
});

test("values become constants and come back; a partly undefined one adds nothing", () => {
  const type = types.struct([types.int(8, true), f64, v2f, bool]);
  const value = [0x80, DOUBLE.encode(-1.5), vec(1, -0), 1];
  const constant = constantOf(ir, type, value);
  expect(constantValue(ir, constant)).toEqual(value);
  expect(ir.literal(ir.operand(constant, 0), 0)).toBe(0xffffff80);
  const before = ir.history.clock;
  expect(constantOf(ir, v2f, [f(123), undefined])).toBe(NONE);
  expect(ir.history.clock).toBe(before);
});
