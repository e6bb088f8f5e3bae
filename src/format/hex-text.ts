import { fail } from "../spirv/diagnostic.js";
import { quoted } from "../spirv/strings.js";

const COMMENTS = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const MAGIC_TEXT = /^(?:0?x)?(?:0?7230203|0?3022307|0?7[\s,]*(?:0?x)?23|0?3[\s,]*(?:0?x)?0?2)/i;

/** Whether text lists the words or bytes of a module in hexadecimal, as `glslang -x` and `xxd -p` write them. */
export function isHexText(text: string): boolean {
  return MAGIC_TEXT.test(
    text
      .slice(0, 4096)
      .replace(COMMENTS, " ")
      .replace(/^[\s{]+/, ""),
  );
}

export function parseHexText(text: string): Uint8Array {
  const body = text.replace(COMMENTS, (comment) => comment.replace(/[^\n]/g, ""));
  const isWords = /^[\s{]*(?:0?x)?0?7230203(?![\da-f])/i.test(body);
  const isPrefixed = /^[\s{]*0?x/i.test(body);
  let bytes = new Uint8Array(1024);
  let length = 0;
  const push = (digits: string): void => {
    if (length === bytes.length) {
      const full = bytes;
      bytes = new Uint8Array(2 * length);
      bytes.set(full);
    }
    bytes[length++] = Number.parseInt(digits, 16);
  };
  for (const { 0: token, index } of body.matchAll(/0?x[^\s,;{}]*?(?=0?x|[\s,;{}]|$)|[^\s,;{}]+/gi)) {
    const digits = /^(?:0?x)?([\da-f]+)u?$/i.exec(token)?.[1] ?? "";
    const padded = digits.padStart(isWords ? 8 : 2, "0");
    if (digits === "" || padded.length % (isWords ? 8 : 2) !== 0 || isPrefixed !== /x/i.test(token)) {
      const line = body.slice(0, index).split("\n").length;
      fail(
        "hex/token",
        `expected a hexadecimal ${isWords ? "word" : "byte"} like the first, but found ${quoted(token)}`,
        { line },
      );
    }
    // A word is written with its highest byte first, and stored with its lowest first.
    for (let at = 0; at < padded.length; at += 2) {
      const from = isWords ? at ^ 6 : at;
      push(padded.slice(from, from + 2));
    }
  }
  return bytes.slice(0, length);
}
