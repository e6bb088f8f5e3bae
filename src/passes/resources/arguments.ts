import { badArgument } from "../pass.js";

/** An unsigned 32-bit number as C writes it: in decimal, in hexadecimal, or in octal after a zero. */
export function parseWord(text: string, expected: string): number {
  const [, digits] = /^\+?(0x[\da-f]+|0[0-7]*|[1-9]\d*)$/i.exec(text) ?? badArgument(expected);
  const word = /^0\d/.test(digits) ? Number.parseInt(digits, 8) : Number(digits);
  return word <= 0xffffffff ? word : badArgument("numbers below 2^32");
}

/** Two such numbers with a colon between them. */
export function parseWordPair(text: string, expected: string): number[] {
  const parts = text.split(":");
  return parts.length === 2 ? parts.map((part) => parseWord(part, expected)) : badArgument(expected);
}
