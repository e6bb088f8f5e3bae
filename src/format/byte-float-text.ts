import { DOUBLE, hexFloatText, parseFloatBits } from "./float-text.js";

/** An 8-bit microscaling format that has no sign, exponent and fraction fields: the value of each bit pattern. */
export type ByteFormat = (bits: number) => number;

/** The pattern 255 is the NaN. It is spelled 0x1p+128, as for other floats. */
export const E8M0: ByteFormat = (bits) => 2 ** (bits - 127);
export const MX_INT8: ByteFormat = (bits) => ((bits << 24) >> 24) / 64;

const scratch = new DataView(new ArrayBuffer(8));

/** Undefined unless the format holds the number exactly, as in spirv-as. */
export function parseByte(text: string, format: ByteFormat): bigint | undefined {
  const double = parseFloatBits(text, DOUBLE);
  if (double === undefined) return undefined;
  scratch.setBigUint64(0, double);
  for (let bits = 0; bits < 256; bits++) if (format(bits) === scratch.getFloat64(0)) return BigInt(bits);
  return undefined;
}

export function byteText(bits: bigint, format: ByteFormat): string {
  const value = format(Number(bits));
  scratch.setFloat64(0, Math.abs(value));
  return (value < 0 ? "-" : "") + hexFloatText(scratch.getBigUint64(0), DOUBLE);
}
