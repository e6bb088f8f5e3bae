import { Glsl, Op } from "../spirv/enums.js";
import { exponentOf, type FloatFormat, floatFormat, hasSignBit, roundToEven, sumToOdd } from "./float-formats.js";
import { Accuracy, componentwise, type Definition, type Definitions, define, lift, pairwise } from "./kernel.js";
import { integerOf, type Lane } from "./value.js";

type Compute = (a: number, b: number, c: number, format: FloatFormat) => number | undefined;

/** Works in doubles and rounds the result. For the basic operations on narrower formats that is correctly rounded. */
function float(accuracy: Accuracy, compute: Compute): Definition {
  return componentwise(accuracy, ({ result }) => {
    const format = floatFormat(result.width);
    return (a, b, c) => {
      const value = compute(format.decode(a), format.decode(b), format.decode(c), format);
      return value === undefined ? undefined : format.encode(value);
    };
  });
}

const exact = (compute: Compute): Definition => float(Accuracy.Exact, compute);
const rounded = (compute: Compute): Definition => float(Accuracy.Rounded, compute);
const inexact = (compute: Compute): Definition => float(Accuracy.Inexact, compute);

function predicate(test: (a: number, b: number, format: FloatFormat) => boolean): Definition {
  return componentwise(Accuracy.Exact, ({ operands }) => {
    const format = floatFormat(operands[0].width);
    return (a, b) => (test(format.decode(a), format.decode(b), format) ? 1 : 0);
  });
}

/** Works on the sign bit alone, so a NaN keeps its payload. */
function signOperation(narrow: (bits: number, sign: number) => number, wide: (bits: bigint, sign: bigint) => Lane) {
  return componentwise(Accuracy.Exact, ({ operands: [{ width }] }) =>
    width > 32 ? (a) => wide(a as bigint, 1n << 63n) : (a) => narrow(a as number, 1 << (width - 1)) >>> 0,
  );
}

const multiply = rounded((a, b) => a * b);

const matrixTimesScalar = define(Accuracy.Rounded, (signature) => {
  const scale = multiply.build(signature);
  return scale && (([matrix, by]) => (typeof matrix === "object" ? matrix.map((c) => scale([c, by])) : undefined));
});

/** The product of two narrow floats is exact in a double; that of two doubles is not, so it is declined. */
const fusedMultiplyAdd = define(Accuracy.Rounded, (signature) =>
  signature.result.width > 32 ? undefined : rounded((a, b, c) => sumToOdd(a * b, c)).build(signature),
);

function modulo(a: number, b: number): number | undefined {
  if (b === 0) return undefined;
  const remainder = a % b;
  return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder === 0 ? 0 : remainder;
}

const isUnordered = (a: number, b: number): boolean => Number.isNaN(a) || Number.isNaN(b);

// biome-ignore format: a table, one operation to a line
export const floatOperations = (): Definitions => ({
  [Op.FNegate]: signOperation((bits, sign) => bits ^ sign, (bits, sign) => bits ^ sign),
  [Op.SignBitSet]: signOperation((bits, sign) => (bits & sign ? 1 : 0), (bits, sign) => (bits & sign ? 1 : 0)),
  [Op.FAdd]: rounded((a, b) => a + b),
  [Op.FSub]: rounded((a, b) => a - b),
  [Op.FMul]: multiply,
  [Op.VectorTimesScalar]: multiply,
  [Op.MatrixTimesScalar]: matrixTimesScalar,
  [Op.FmaKHR]: fusedMultiplyAdd,
  [Op.FDiv]: inexact((a, b) => a / b),
  [Op.FRem]: inexact((a, b) => (b === 0 ? undefined : a % b)),
  [Op.FMod]: inexact(modulo),
  [Op.IsNan]: predicate(Number.isNaN),
  [Op.IsInf]: predicate((a) => Math.abs(a) === Infinity),
  [Op.IsFinite]: predicate(Number.isFinite),
  [Op.IsNormal]: predicate((a, _b, format) => Number.isFinite(a) && Math.abs(a) >= format.smallestNormal),
  [Op.Ordered]: predicate((a, b) => !isUnordered(a, b)),
  [Op.Unordered]: predicate(isUnordered),
  [Op.LessOrGreater]: predicate((a, b) => a < b || a > b),
  [Op.FOrdEqual]: predicate((a, b) => a === b),
  [Op.FOrdNotEqual]: predicate((a, b) => a < b || a > b),
  [Op.FOrdLessThan]: predicate((a, b) => a < b),
  [Op.FOrdGreaterThan]: predicate((a, b) => a > b),
  [Op.FOrdLessThanEqual]: predicate((a, b) => a <= b),
  [Op.FOrdGreaterThanEqual]: predicate((a, b) => a >= b),
  [Op.FUnordEqual]: predicate((a, b) => !(a < b || a > b)),
  [Op.FUnordNotEqual]: predicate((a, b) => a !== b),
  [Op.FUnordLessThan]: predicate((a, b) => !(a >= b)),
  [Op.FUnordGreaterThan]: predicate((a, b) => !(a <= b)),
  [Op.FUnordLessThanEqual]: predicate((a, b) => !(a > b)),
  [Op.FUnordGreaterThanEqual]: predicate((a, b) => !(a < b)),
});

const numberMin = (a: number, b: number): number => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.min(a, b));
const numberMax = (a: number, b: number): number => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.max(a, b));

function clamp(x: number, least: number, most: number): number | undefined {
  return least > most ? undefined : numberMin(numberMax(x, least), most);
}

function smoothStep(from: number, to: number, x: number, { round }: FloatFormat): number | undefined {
  if (from >= to) return undefined;
  const t = Math.min(Math.max(round(round(x - from) / round(to - from)), 0), 1);
  return round(t * t) * round(3 - 2 * t);
}

/** In two steps, since a power of two beyond a double's range can still give a product within it. */
function scaleByPowerOfTwo(value: number, exponent: number): number {
  const half = Math.trunc(exponent / 2);
  return value === 0 ? value : value * 2 ** half * 2 ** (exponent - half);
}

const ldexp = define(Accuracy.Rounded, ({ operands, result }) => {
  const format = floatFormat(result.width);
  const largest = 2 - exponentOf(format.smallestNormal);
  const kernel = (x: Lane, bits: Lane): Lane | undefined => {
    const exponent = Number(integerOf(bits, operands[1].width, true));
    const value = format.round(scaleByPowerOfTwo(format.decode(x), exponent));
    return exponent > largest || !Number.isFinite(value) ? undefined : format.encode(value);
  };
  return lift(kernel, 2, result.lanes);
});

const modf = pairwise(({ operands }) => {
  const { decode, encode } = floatFormat(operands[0].width);
  const fraction = (x: number): number => (Math.abs(x) === Infinity ? (hasSignBit(x) ? -0 : 0) : x % 1);
  return [(x) => encode(fraction(decode(x))), (x) => encode(Math.trunc(decode(x)))];
});

const frexp = pairwise(({ operands }) => {
  const { decode, encode } = floatFormat(operands[0].width);
  const split = (bits: Lane, part: number): Lane | undefined => {
    const x = decode(bits);
    if (!Number.isFinite(x)) return undefined;
    const exponent = x === 0 ? 0 : exponentOf(x) + 1;
    return part === 0 ? encode(scaleByPowerOfTwo(x, -exponent)) : exponent >>> 0;
  };
  return [(x) => split(x, 0), (x) => split(x, 1)];
});

// biome-ignore format: a table, one operation to a line
export const glslFloatOperations = (): Definitions => ({
  // Which way Round takes a half is the implementation's choice.
  [Glsl.Round]: inexact(roundToEven),
  [Glsl.RoundEven]: exact(roundToEven),
  [Glsl.Trunc]: exact(Math.trunc),
  [Glsl.Floor]: exact(Math.floor),
  [Glsl.Ceil]: exact(Math.ceil),
  [Glsl.Fract]: rounded((x) => x - Math.floor(x)),
  [Glsl.FAbs]: signOperation((bits, sign) => bits & ~sign, (bits, sign) => bits & ~sign),
  [Glsl.FSign]: exact((x) => (Number.isNaN(x) ? undefined : Math.sign(x))),
  [Glsl.Radians]: inexact((x, _b, _c, { round }) => x * round(Math.PI / 180)),
  [Glsl.Degrees]: inexact((x, _b, _c, { round }) => x * round(180 / Math.PI)),
  [Glsl.Sin]: inexact(Math.sin),
  [Glsl.Cos]: inexact(Math.cos),
  [Glsl.Tan]: inexact(Math.tan),
  [Glsl.Asin]: inexact((x) => (Math.abs(x) > 1 ? undefined : Math.asin(x))),
  [Glsl.Acos]: inexact((x) => (Math.abs(x) > 1 ? undefined : Math.acos(x))),
  [Glsl.Atan]: inexact(Math.atan),
  [Glsl.Sinh]: inexact(Math.sinh),
  [Glsl.Cosh]: inexact(Math.cosh),
  [Glsl.Tanh]: inexact(Math.tanh),
  [Glsl.Asinh]: inexact(Math.asinh),
  [Glsl.Acosh]: inexact((x) => (x < 1 ? undefined : Math.acosh(x))),
  [Glsl.Atanh]: inexact((x) => (Math.abs(x) >= 1 ? undefined : Math.atanh(x))),
  [Glsl.Atan2]: inexact((y, x) => (x === 0 && y === 0 ? undefined : Math.atan2(y, x))),
  [Glsl.Pow]: inexact((x, y) => (x < 0 || (x === 0 && y <= 0) ? undefined : x ** y)),
  [Glsl.Exp]: inexact(Math.exp),
  [Glsl.Log]: inexact((x) => (x <= 0 ? undefined : Math.log(x))),
  [Glsl.Exp2]: inexact((x) => 2 ** x),
  [Glsl.Log2]: inexact((x) => (x <= 0 ? undefined : Math.log2(x))),
  [Glsl.Sqrt]: inexact((x) => (x < 0 ? undefined : Math.sqrt(x))),
  [Glsl.InverseSqrt]: inexact((x) => (x <= 0 ? undefined : 1 / Math.sqrt(x))),
  [Glsl.FMin]: exact((a, b) => (isUnordered(a, b) ? undefined : Math.min(a, b))),
  [Glsl.FMax]: exact((a, b) => (isUnordered(a, b) ? undefined : Math.max(a, b))),
  [Glsl.FClamp]: exact((x, a, b) => (Number.isNaN(x) || isUnordered(a, b) ? undefined : clamp(x, a, b))),
  [Glsl.NMin]: exact(numberMin),
  [Glsl.NMax]: exact(numberMax),
  [Glsl.NClamp]: exact(clamp),
  [Glsl.FMix]: inexact((x, y, a, { round }) => round(x * round(1 - a)) + round(y * a)),
  [Glsl.Step]: exact((edge, x) => (x < edge ? 0 : 1)),
  [Glsl.SmoothStep]: inexact(smoothStep),
  [Glsl.Fma]: inexact((a, b, c, { round }) => round(a * b) + c),
  [Glsl.Ldexp]: ldexp,
  [Glsl.ModfStruct]: modf,
  [Glsl.FrexpStruct]: frexp,
});
