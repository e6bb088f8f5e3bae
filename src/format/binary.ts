import { HEADER_WORDS } from "../ir/traversal.js";
import { fail } from "../spirv/diagnostic.js";

export const MAGIC = 0x07230203;
const SWAPPED_MAGIC = 0x03022307;

/** A module's words in host order, and the byte order that it was stored in. */
export interface Words {
  readonly words: Int32Array;
  readonly bigEndian: boolean;
}

/** Whether bytes begin with the SPIR-V magic number, in either byte order. */
export function hasMagic(bytes: Uint8Array): boolean {
  const first = bytes[0] | (bytes[1] << 8) | (bytes[2] << 16) | (bytes[3] << 24);
  return first === MAGIC || first === SWAPPED_MAGIC;
}

/** Views a binary as words, copying only if it is unaligned or in the other byte order. */
export function bytesToWords(bytes: Uint8Array): Words {
  if (bytes.length === 0) fail("binary/empty", "the input is empty");
  if (!hasMagic(bytes)) fail("binary/magic", "this is not a SPIR-V binary: it lacks the magic number", { word: 0 });
  const word = bytes.length >>> 2;
  if (word < HEADER_WORDS) fail("binary/truncated", "the module is truncated: it ends inside its header", { word });
  if (bytes.length % 4 !== 0) {
    fail("binary/truncated", `the module is truncated: ${bytes.length} bytes are not a whole number of words`, {
      word,
    });
  }
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  const words = new Int32Array(aligned.buffer, aligned.byteOffset, word);
  return { words: words[0] === MAGIC ? words : words.map(swapBytes), bigEndian: bytes[0] === MAGIC >>> 24 };
}

export function wordsToBytes(words: Int32Array, bigEndian = false): Uint8Array {
  const asBytes = (source: Int32Array): Uint8Array =>
    new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  const hostIsBigEndian = asBytes(Int32Array.of(1))[0] === 0;
  return asBytes(bigEndian === hostIsBigEndian ? words : words.map(swapBytes));
}

function swapBytes(word: number): number {
  return (word << 24) | ((word & 0xff00) << 8) | ((word >>> 8) & 0xff00) | (word >>> 24);
}
