import { badArgument } from "../pass.js";

/** Two unsigned 32-bit numbers with a colon between them. */
export function parseWordPair(text: string, expected: string): number[] {
  const pair = /^\d+:\d+$/.test(text) ? text.split(":").map(Number) : badArgument(expected);
  return pair.every((word) => word <= 0xffffffff) ? pair : badArgument("numbers below 2^32");
}
