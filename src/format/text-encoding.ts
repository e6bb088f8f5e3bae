const UTF16_BY_MARK: Readonly<Record<number, string>> = { 65534: "utf-16le", 65279: "utf-16be" };

/** What `decodeText` puts in place of bytes that are not text in the file's encoding. */
export const REPLACEMENT_CHARACTER = "\ufffd";

/** The text of a file: UTF-8, unless a byte order mark says UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(UTF16_BY_MARK[(bytes[0] << 8) | bytes[1]]).decode(bytes);
}
