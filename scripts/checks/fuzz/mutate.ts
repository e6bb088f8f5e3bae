import { HEADER_WORDS } from "../../../src/ir/traversal.js";
import type { Random } from "../../../src/spirv/random.js";

const EDGE_WORDS = [0, 1, 2, 3, 8, 16, 31, 32, 64, 255, 0xffff, 0x10000, 0x3fffff, 0x7fffffff, -0x80000000, -2, -1];
const LAST_CORE_OPCODE = 420;

const EDGE_TOKENS = [
  ...[
    "",
    "=",
    "%",
    "%0",
    "%4294967295",
    "%99999999999",
    '"',
    '""',
    "\\",
    "!",
    "!0",
    "!0xffffffff",
    "|",
    ";",
    "#",
    "--",
  ],
  ...["-1", "0", "1e999", "0x1p+99999999999", "0x", "-0", "4294967296", "1".repeat(400), "\0", "\ud800", "\u2028"],
  ...["OpUnknown(", "OpUnknown(0,0)", "OpUnknown(65535,1)", "null", "[]", "{}", '"__proto__"', "constructor"],
];

/** A damaged copy of a binary. Most changes keep the instruction boundaries, so that they reach past the decoder. */
export function mutateBinary(bytes: Uint8Array, random: Random): Uint8Array {
  const words = new Int32Array(new Uint8Array(bytes).buffer);
  const list: number[][] = [];
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    list.push([...words.subarray(at, at + (words[at] >>> 16))]);
  }
  do mutateInstructions(list, words[3], random);
  while (random.chance(0.3) && list.length > 1);
  const result = Int32Array.from([...words.subarray(0, HEADER_WORDS), ...list.flat()]);
  if (random.chance(0.04)) result[1 + random.below(HEADER_WORDS - 1)] = random.pick(EDGE_WORDS);
  if (random.chance(0.04)) result[random.below(result.length)] = random.word();
  const output = new Uint8Array(result.buffer);
  return random.chance(0.03) ? output.subarray(0, random.below(output.length)) : output;
}

function mutateInstructions(list: number[][], bound: number, random: Random): void {
  const index = random.below(list.length);
  const inst = list[index];
  const operand = inst.length > 1 ? 1 + random.below(inst.length - 1) : 1;
  const nearby = list[Math.min(list.length - 1, Math.max(0, index + random.below(21) - 10))];
  const sameOpcode = (): number[] => random.pick(list.filter(([head]) => (head & 0xffff) === (inst[0] & 0xffff)));
  random.pick<() => unknown>([
    () => (inst[operand] = random.pick(EDGE_WORDS)),
    () => (inst[operand] = 1 + random.below(bound)),
    () => (inst[operand] = random.pick(nearby)),
    () => (inst[operand] = sameOpcode()[operand] ?? 0),
    () => (inst[operand] = sameOpcode()[operand] ?? 0),
    () => (inst[operand] = inst[1 + random.below(2)] ?? 0),
    () => (inst[operand] ^= 1 << random.below(32)),
    () => (inst[operand] += random.below(5) - 2),
    () => (inst[0] = random.chance(0.5) ? random.below(LAST_CORE_OPCODE) : random.pick(list)[0]),
    () => (inst[0] += random.below(7) - 3),
    () => inst.splice(operand, 1),
    () => inst.push(inst[operand] ?? 0),
    () => list.splice(index, 1),
    () => list.splice(random.below(list.length), 0, [...inst]),
    () => list.splice(random.below(list.length), 0, ...list.splice(index, 1)),
    () => list.splice(list.indexOf(nearby), 0, ...list.splice(index, 1)),
  ])();
  inst[0] = (inst.length << 16) | (inst[0] & 0xffff);
}

/** A damaged copy of any text: its words, numbers and lines are replaced, dropped, repeated and cut. */
export function mutateText(text: string, random: Random): string {
  const pieces = text.split(/(\s+|[=,:])/);
  do {
    const index = 2 * random.below(Math.ceil(pieces.length / 2));
    const piece = pieces[index] ?? "";
    const cut = random.below(piece.length + 1);
    random.pick<() => unknown>([
      () => (pieces[index] = random.pick(EDGE_TOKENS)),
      () => (pieces[index] = pieces[2 * random.below(pieces.length >> 1)]),
      () => (pieces[index] = piece.replace(/\d+/, String(random.pick(EDGE_WORDS)))),
      () => (pieces[index] = piece.slice(0, cut) + String.fromCharCode(random.below(256)) + piece.slice(cut + 1)),
      () => (pieces[index] = piece.repeat(1 + random.below(50))),
      () => pieces.splice(index, 2 + 2 * random.below(4)),
      () => pieces.splice(index, 0, ...pieces.slice(index, index + 2 * random.below(20))),
      () => pieces.splice(random.chance(0.2) ? index : pieces.length),
    ])();
  } while (random.chance(0.3));
  return pieces.join("");
}
