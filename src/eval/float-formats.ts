import type { Lane } from "./value.js";

/** An IEEE 754 binary format. Rounding is to nearest even, denormals are kept, and every NaN encodes alike. */
export interface FloatFormat {
  readonly width: number;
  readonly smallestNormal: number;
  decode(bits: Lane): number;
  encode(value: number): Lane;
  round(value: number): number;
}

const scratch = new ArrayBuffer(8);
const float32 = new Float32Array(scratch);
const bits32 = new Uint32Array(scratch);
const float64 = new Float64Array(scratch);
const bits64 = new BigUint64Array(scratch);

export function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export function hasSignBit(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/** The `e` for which a finite, non-zero value is 2^e times something in [1, 2). */
export function exponentOf(value: number): number {
  if (Math.abs(value) < 2 ** -1022) return exponentOf(value * 2 ** 64) - 64;
  float64[0] = value;
  return Number((bits64[0] >> 52n) & 0x7ffn) - 1023;
}

function decodeHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25));
}

function encodeHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = hasSignBit(value) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= 65520) return sign | 0x7c00;
  const exponent = magnitude < 2 ** -14 ? -14 : exponentOf(magnitude);
  // A significand that rounds up to 2048 carries into the exponent by itself.
  return sign | (((exponent + 14) << 10) + roundToEven(magnitude * 2 ** (10 - exponent)));
}

export const HALF: FloatFormat = {
  width: 16,
  smallestNormal: 2 ** -14,
  decode: (bits) => decodeHalf(bits as number),
  encode: encodeHalf,
  round: (value) => decodeHalf(encodeHalf(value)),
};

export const SINGLE: FloatFormat = {
  width: 32,
  smallestNormal: 2 ** -126,
  decode(bits) {
    bits32[0] = bits as number;
    return float32[0];
  },
  encode(value) {
    float32[0] = value;
    return Number.isNaN(value) ? 0x7fc00000 : bits32[0];
  },
  round: Math.fround,
};

export const DOUBLE: FloatFormat = {
  width: 64,
  smallestNormal: 2 ** -1022,
  decode(bits) {
    bits64[0] = bits as bigint;
    return float64[0];
  },
  encode(value) {
    float64[0] = value;
    return Number.isNaN(value) ? 0x7ff8000000000000n : bits64[0];
  },
  round: (value) => value,
};

/** The format of a width of 16, 32 or 64. */
export function floatFormat(width: number): FloatFormat {
  return width === 32 ? SINGLE : width === 16 ? HALF : DOUBLE;
}

export function isDenormal(format: FloatFormat, value: number): boolean {
  return value !== 0 && Math.abs(value) < format.smallestNormal;
}

/** `a + b`, rounded to odd, so that rounding it again to a narrower format is the same as rounding once. */
export function sumToOdd(a: number, b: number): number {
  const sum = a + b;
  const fromB = sum - a;
  const error = a - (sum - fromB) + (b - fromB);
  if (error === 0 || !Number.isFinite(sum)) return sum;
  float64[0] = sum;
  if ((bits64[0] & 1n) === 0n) bits64[0] += error > 0 === sum > 0 ? 1n : -1n;
  return float64[0];
}
