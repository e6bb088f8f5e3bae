import { existsSync } from "node:fs";
import { readText } from "./files.js";

const OUTPUT_FLAGS = ["-o", "--out-dir", "--reproducer"];

/**
 * Puts the lines of FILE in the place of each `@FILE`, one argument to a line, as Bazel writes them.
 * A word stays as it is after `--`, as the name of an output, or if there is a file with the @ in its name.
 */
export function expandArgumentFiles(words: readonly string[], read: (path: string) => string = readText): string[] {
  const end = words.indexOf("--");
  return words.flatMap((word, index) => {
    const isList = /^@./.test(word) && (end < 0 || index < end) && !OUTPUT_FLAGS.includes(words[index - 1]);
    if (!isList || existsSync(word)) return word;
    return read(word.slice(1))
      .split(/\r\n?|\n/)
      .filter((line) => line.trim() !== "");
  });
}
