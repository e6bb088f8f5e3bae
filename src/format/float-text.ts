/** The bit layout of a binary floating-point type. */
export interface FloatLayout {
  readonly exponentBits: number;
  readonly fractionBits: number;
  /** The largest number, for a type without infinities, whose top exponent holds numbers too. */
  readonly largest?: number;
}

export const SINGLE: FloatLayout = { exponentBits: 8, fractionBits: 23 };
export const DOUBLE: FloatLayout = { exponentBits: 11, fractionBits: 52 };
const DECIMAL = /^[+-]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const HEXADECIMAL = /^[+-]?0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+))?$/i;
const scratch = new DataView(new ArrayBuffer(8));

/**
 * The bits of a decimal or hexadecimal float; undefined if the text is neither, or too large.
 * The exponent above the largest finite one spells infinities and NaNs. As in spirv-as, decimals round to nearest at
 * 32 and 64 bits, and all else rounds toward zero.
 */
export function parseFloatBits(text: string, layout: FloatLayout): bigint | undefined {
  const magnitude = hexMagnitude(text, layout) ?? decimalMagnitude(text, layout);
  if (magnitude === undefined || text[0] !== "-") return magnitude;
  return magnitude | (1n << BigInt(layout.exponentBits + layout.fractionBits));
}

function biasOf({ exponentBits }: FloatLayout): number {
  return (1 << (exponentBits - 1)) - 1;
}

function infinityOf({ exponentBits, fractionBits }: FloatLayout): bigint {
  return BigInt((1 << exponentBits) - 1) << BigInt(fractionBits);
}

/** The bits of `significand` times 2 to the `scale`, rounded toward zero. */
function truncated(significand: bigint, scale: number, layout: FloatLayout): bigint {
  const bias = biasOf(layout);
  const exponent = significand.toString(2).length - 1 + scale;
  if (significand === 0n || exponent < -bias - layout.fractionBits) return 0n;
  if (exponent > bias + 1) return infinityOf(layout);
  const stored = Math.max(exponent, 1 - bias);
  const fraction = significand << BigInt(scale - stored + layout.fractionBits);
  // The leading one of a normal number carries into the exponent field.
  return (BigInt(stored + bias - 1) << BigInt(layout.fractionBits)) + fraction;
}

function hexMagnitude(text: string, layout: FloatLayout): bigint | undefined {
  const match = HEXADECIMAL.exec(text);
  if (!match) return undefined;
  const [, whole, fraction = "", exponent = "0"] = match;
  return truncated(BigInt(`0x0${whole}${fraction}`), Number(exponent) - 4 * fraction.length, layout);
}

function decimalMagnitude(text: string, layout: FloatLayout): bigint | undefined {
  const match = DECIMAL.exec(text);
  if (!match) return undefined;
  const value = Math.abs(Number(text));
  if (layout.fractionBits === DOUBLE.fractionBits) {
    scratch.setFloat64(0, value);
    return Number.isFinite(value) ? scratch.getBigUint64(0) : undefined;
  }
  const single = nearestSingle(value, match);
  if (!Number.isFinite(single)) return undefined;
  scratch.setFloat32(0, single);
  if (layout.fractionBits === SINGLE.fractionBits) return BigInt(scratch.getUint32(0));
  const bits = truncated(BigInt(single * 2 ** 149), -149, layout);
  return (layout.largest ? single <= layout.largest : bits < infinityOf(layout)) ? bits : undefined;
}

/** Rounds once: where the nearest double lies exactly between two singles, the digits themselves decide. */
function nearestSingle(value: number, [, whole, fraction = "", exponent = "0"]: RegExpExecArray): number {
  const single = Math.fround(value);
  const other = 2 * value - single;
  if (single === value || !Number.isFinite(single) || Math.fround(other) !== other || value < 2 ** -150) return single;
  const power = Number(exponent) - fraction.length;
  const written = (BigInt(whole + fraction) << 150n) * 10n ** BigInt(Math.max(power, 0));
  const middle = BigInt(value * 2 ** 150) * 10n ** BigInt(Math.max(-power, 0));
  if (written === middle) return single;
  return written > middle ? Math.max(single, other) : Math.min(single, other);
}

/** Text that `parseFloatBits` reads back exactly: decimal for zeros and normal numbers of 32 and 64 bits, else hex. */
export function floatText(bits: bigint, layout: FloatLayout): string {
  const signBit = 1n << BigInt(layout.exponentBits + layout.fractionBits);
  const sign = bits & signBit ? "-" : "";
  const magnitude = bits & (signBit - 1n);
  const isNormal = magnitude >> BigInt(layout.fractionBits) !== 0n && magnitude < infinityOf(layout);
  if (layout.fractionBits < SINGLE.fractionBits || !(isNormal || magnitude === 0n)) {
    return sign + hexFloatText(magnitude, layout);
  }
  scratch.setBigUint64(0, magnitude);
  const isSingle = layout.fractionBits === SINGLE.fractionBits;
  return sign + (isSingle ? decimalText(scratch.getFloat32(4), 9) : decimalText(scratch.getFloat64(0), 17));
}

export function hexFloatText(magnitude: bigint, layout: FloatLayout): string {
  if (magnitude === 0n) return "0x0p+0";
  const field = Number(magnitude >> BigInt(layout.fractionBits));
  const hidden = field > 0 ? 1n << BigInt(layout.fractionBits) : 0n;
  const binary = (hidden | BigInt.asUintN(layout.fractionBits, magnitude)).toString(2);
  const exponent = Math.max(field, 1) - biasOf(layout) + binary.length - 1 - layout.fractionBits;
  const padded = BigInt(`0b${binary.padEnd(53, "0")}`);
  const fraction = padded.toString(16).slice(1).replace(/0+$/, "");
  return `0x1${fraction && `.${fraction}`}p${exponent < 0 ? "" : "+"}${exponent}`;
}

/** What C's `%g` gives at this precision. */
function decimalText(value: number, precision: number): string {
  // JavaScript rounds a tie up, and C to the even digit.
  const [exact, exactExponent] = value.toExponential(precision + 20).split("e");
  const isEvenTie = /^[02468]50*$/.test(exact.slice(precision));
  const [mantissa, exponentText] = isEvenTie ? [exact, exactExponent] : value.toExponential(precision - 1).split("e");
  const digits = mantissa.replace(".", "").slice(0, precision);
  const exponent = Number(exponentText);
  const trim = (text: string): string => text.replace(/\.?0*$/, "");
  if (exponent < -4 || exponent >= precision) {
    return `${trim(`${digits[0]}.${digits.slice(1)}`)}e${exponentText[0]}${exponentText.slice(1).padStart(2, "0")}`;
  }
  if (exponent < 0) return trim(`0.${"0".repeat(-exponent - 1)}${digits}`);
  return trim(`${digits.slice(0, exponent + 1)}.${digits.slice(exponent + 1)}`);
}
