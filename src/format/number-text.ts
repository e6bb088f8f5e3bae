import { FPEncoding, Op } from "../spirv/enums.js";
import { type ByteFormat, byteText, E8M0, MX_INT8, parseByte } from "./byte-float-text.js";
import { type FloatLayout, floatText, parseFloatBits, SINGLE } from "./float-text.js";

/** A scalar type, as far as the spelling of its literals depends on it. */
export interface NumberType {
  readonly width: number;
  readonly signed: boolean;
  readonly float?: FloatLayout | ByteFormat;
}

export const UINT32: NumberType = { width: 32, signed: false };
export const INT32: NumberType = { width: 32, signed: true };
export const FLOAT32: NumberType = { width: 32, signed: false, float: SINGLE };

function floatType(width: number, exponentBits: number, largest?: number): NumberType {
  return { width, signed: false, float: { exponentBits, fractionBits: width - 1 - exponentBits, largest } };
}

const IEEE_TYPES: Readonly<Record<number, NumberType | undefined>> = {
  16: floatType(16, 5),
  32: FLOAT32,
  64: floatType(64, 11),
};

export const ENCODED_TYPES: Readonly<Record<number, NumberType | undefined>> = {
  [FPEncoding.BFloat16KHR]: floatType(16, 8),
  [FPEncoding.Float8E4M3EXT]: floatType(8, 4, 448),
  [FPEncoding.Float8E5M2EXT]: floatType(8, 5),
  [FPEncoding.Float6E2M3EXT]: floatType(6, 2, 7.5),
  [FPEncoding.Float6E3M2EXT]: floatType(6, 3, 28),
  [FPEncoding.Float4E2M1EXT]: floatType(4, 2, 6),
  [FPEncoding.Float8UnsignedE8M0EXT]: { width: 8, signed: false, float: E8M0 },
  [FPEncoding.MXInt8EXT]: { width: 8, signed: false, float: MX_INT8 },
};

const MAX_LITERAL_LENGTH = 2000;

/** The type that an instruction with these first two operands declares, if it is one that has literals. */
export function numberTypeOf(op: Op, width: number, second: number | undefined): NumberType | undefined {
  if (op === Op.TypeInt) return width >= 1 && width <= 64 ? { width, signed: second !== 0 } : undefined;
  if (op !== Op.TypeFloat) return undefined;
  const type = second === undefined ? IEEE_TYPES[width] : ENCODED_TYPES[second];
  return type?.width === width ? type : undefined;
}

export function describeNumberType({ width, signed, float }: NumberType): string {
  return `${width}-bit ${float ? "float" : signed ? "signed integer" : "unsigned integer"}`;
}

/** The words of a literal, lowest first (§2.2.1); undefined if the text is not a number that the type holds. */
export function parseNumber(text: string, type: NumberType): number[] | undefined {
  if (text.length > MAX_LITERAL_LENGTH) return undefined;
  const value = parseBits(text, type);
  if (value === undefined) return undefined;
  const low = Number(BigInt.asIntN(32, value));
  return type.width > 32 ? [low, Number(BigInt.asIntN(32, value >> 32n))] : [low];
}

function parseBits(text: string, type: NumberType): bigint | undefined {
  const { float } = type;
  if (!float) return parseInteger(text, type);
  return typeof float === "function" ? parseByte(text, float) : parseFloatBits(text, float);
}

/** Integers are spelled as in C. A hexadecimal one gives the bits, so it may set the sign. */
function parseInteger(text: string, { width, signed }: NumberType): bigint | undefined {
  const match = /^([+-]?)(0x[\da-f]+|0[0-7]*|[1-9]\d*)$/i.exec(text);
  if (!match) return undefined;
  const [, sign, digits] = match;
  const magnitude = BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits);
  const value = sign === "-" ? -magnitude : magnitude;
  const fitsUnsigned = BigInt.asUintN(width, value) === value;
  if (!signed) return fitsUnsigned ? value : undefined;
  const wrapped = BigInt.asIntN(width, value);
  return wrapped === value || (fitsUnsigned && /^0x/i.test(digits)) ? wrapped : undefined;
}

/** The literal in `count` words from `start`; undefined if no text gives exactly those words. */
export function numberText(words: Int32Array, start: number, count: number, type: NumberType): string | undefined {
  if (count !== (type.width > 32 ? 2 : 1)) return undefined;
  if (type.width === 32 && !type.float) return String(type.signed ? words[start] : words[start] >>> 0);
  const bits = BigInt(words[start] >>> 0) | (count > 1 ? BigInt(words[start + 1] >>> 0) << 32n : 0n);
  const value = type.signed ? BigInt.asIntN(type.width, bits) : BigInt.asUintN(type.width, bits);
  if (BigInt.asUintN(32 * count, value) !== bits) return undefined;
  if (!type.float) return String(value);
  return typeof type.float === "function" ? byteText(bits, type.float) : floatText(bits, type.float);
}
