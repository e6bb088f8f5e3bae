const NON_ASCII_BITS = 0x80808080;
/** Nearly every string is a short name in ASCII, for which a TextDecoder costs more than it saves. */
const SHORT_STRING_WORDS = 32;

/** The words of a literal string: UTF-8, nul-terminated, first byte lowest (§2.2.1). */
export function encodeString(text: string): number[] {
  const bytes = new TextEncoder().encode(text);
  const words = new Array<number>((bytes.length >> 2) + 1).fill(0);
  for (let i = 0; i < bytes.length; i++) words[i >> 2] |= bytes[i] << (8 * (i & 3));
  return words;
}

/** The literal string that begins at `start`; it ends at its nul or at `end`. */
export function decodeString(words: ArrayLike<number>, start: number, end: number): string {
  let text = "";
  for (let at = start; at < end; at++) {
    const word = words[at];
    if (word & NON_ASCII_BITS || at - start > SHORT_STRING_WORDS) return decodeUtf8(words, start, end);
    for (let shift = 0; shift < 32; shift += 8) {
      const byte = (word >> shift) & 0xff;
      if (byte === 0) return text;
      text += String.fromCharCode(byte);
    }
  }
  return text;
}

function decodeUtf8(words: ArrayLike<number>, start: number, end: number): string {
  const byteAt = (index: number): number => (words[start + (index >> 2)] >>> (8 * (index & 3))) & 0xff;
  let length = 0;
  while (length < 4 * (end - start) && byteAt(length) !== 0) length++;
  const bytes = new Uint8Array(length);
  for (let i = 0; i < length; i++) bytes[i] = byteAt(i);
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

/** Text from a module with its control characters escaped, so that it cannot drive a terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (char) => `\\u{${char.charCodeAt(0).toString(16)}}`);
}

/** A user's text for a message: printable, in quotes, and cut if it is long. */
export function quoted(text: string): string {
  return `"${printable(text.length > 60 ? `${text.slice(0, 60)}...` : text)}"`;
}
