import { encodeString } from "../spirv/strings.js";

/** In text that is not UTF-8, each byte above 127 becomes a lone surrogate at this offset, so strings keep their bytes. */
const RAW_BYTE = 0xdc00;
const CHUNK = 8192;

/** The text of a file in UTF-8 or UTF-16, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0 && bytes[3] === 0))
    return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0 && bytes[2] === 0))
    return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const start = first === 0xef && second === 0xbb && bytes[2] === 0xbf ? 3 : 0;
    return fromUnits(new Uint16Array(bytes.subarray(start)).map((byte) => (byte < 0x80 ? byte : RAW_BYTE + byte)));
  }
}

function fromUnits(units: Uint16Array): string {
  const chunks: string[] = [];
  for (let i = 0; i < units.length; i += CHUNK) chunks.push(String.fromCharCode(...units.subarray(i, i + CHUNK)));
  return chunks.join("");
}

/** The words of a string literal from text that `decodeText` gave. */
export function stringLiteralWords(text: string): number[] {
  if (!/[\udc80-\udcff]/u.test(text)) return encodeString(text);
  const words = new Array<number>((text.length >> 2) + 1).fill(0);
  for (let i = 0; i < text.length; i++) words[i >> 2] |= (text.charCodeAt(i) & 0xff) << (8 * (i & 3));
  return words;
}
