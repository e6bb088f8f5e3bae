import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeString, encodeString } from "../../src/spirv/strings.js";

test("a string of any length and script survives encoding, whatever follows it", () => {
  const texts = fc.oneof(fc.string({ maxLength: 200, size: "max" }), fc.string({ unit: "grapheme" }));
  fc.assert(
    fc.property(texts, (text) => {
      const words = [7, ...encodeString(text), -1];
      expect(decodeString(words, 1, words.length)).toBe(text);
    }),
    { seed: 1 },
  );
});

test("a string ends at its nul, or with its instruction", () => {
  expect(decodeString([0xff00_6261], 0, 1)).toBe("ab");
  expect(decodeString([0x6463_6261, 0x65], 0, 1)).toBe("abcd");
});
