import { expect, test } from "vitest";
import { assemble, disassemble, optimize, validate } from "../../src/api.js";
import { readModule } from "../../src/format/read-module.js";
import { BRANCHING_SHADER, refusalOf, wordsOf } from "../support/modules.js";

const TEXT = BRANCHING_SHADER.replace("OpName", '%file = OpString "é\nsecond line"\nOpName');
const BINARY = Buffer.from(assemble(TEXT));
const hex = (word: number, digits: number): string => word.toString(16).padStart(digits, "0");

test.each<[string, Uint8Array | string]>([
  ["a string", TEXT],
  ["a byte order mark", Buffer.from(`\ufeff${TEXT}`)],
  ["CRLF", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
  ["CR alone", `; a comment\n${TEXT}`.replaceAll("\n", "\r")],
  ["colour codes", TEXT.replace(/%\w+/g, "\x1b[33m$&\x1b[0m")],
  ["tabs and no final newline", Buffer.from(TEXT.replaceAll(" %", "\t%").trimEnd())],
  ["UTF-16 from PowerShell", Buffer.from(`\ufeff${TEXT.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["a comment in another encoding", Buffer.concat([Buffer.from("; \xa9\n", "latin1"), Buffer.from(TEXT)])],
  ["big-endian UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["hex words as glslang writes them", `\t// 1115.0.0\n\t${wordsOf(BINARY).map((word) => `0x${hex(word, 8)}`)}\n`],
  [
    "hex words without a prefix",
    wordsOf(BINARY)
      .map((word) => hex(word, 8))
      .join(" "),
  ],
  ["hex bytes in braces", `{ ${[...BINARY].map((byte) => `0x${hex(byte, 1)}`).join(", ")} };`],
  ["one run of hex digits", BINARY.toString("hex")],
])("%s reads like clean text", (_, input) => {
  expect(Buffer.from(readModule(input).bytes)).toEqual(BINARY);
});

test.each([0xe9, 0xbdbfef])("a string with the bytes %d survives the way through text", (word) => {
  const binary = assemble(`%1 = OpString !${word}`);
  expect(readModule(Buffer.from(disassemble(binary))).bytes).toEqual(binary);
});

test("with no passes, either byte order comes back byte for byte", () => {
  const swapped = Buffer.from(BINARY).swap32();
  expect(Buffer.from(optimize(BINARY))).toEqual(BINARY);
  expect(Buffer.from(optimize(swapped))).toEqual(swapped);
  expect(disassemble(swapped)).toBe(disassemble(BINARY));
});

test.each<[string, Uint8Array | string, RegExp]>([
  ["nothing", new Uint8Array(), /empty/],
  ["only comments", "; SPIR-V\n\n", /empty/],
  ["half a magic number", BINARY.subarray(0, 2), /truncated/],
  ["half a header", BINARY.subarray(0, 12), /truncated/],
  ["half a word", BINARY.subarray(0, 41), /truncated/],
  ["half an instruction", BINARY.subarray(0, 36), /truncated/],
  ["no function end", BINARY.subarray(0, -4), /truncated/],
  ["GLSL", "// blur\n#version 450\nvoid main() {}", /GLSL or HLSL source/],
  ["prose", "hello", /not a SPIR-V module/],
  ["another binary", Uint8Array.of(0x7f, 0x45, 0x4c, 0x46, 2, 1), /magic number/],
  ["a redirected binary", Buffer.from(`\ufeff${BINARY.toString("latin1")}`, "utf16le"), /saved as text/],
  ["UTF-16 without a mark", Buffer.from(TEXT, "utf16le"), /UTF-16 without a byte order mark/],
  ["a string in another encoding", Buffer.from(TEXT, "latin1"), /save the file as UTF-8/],
  ["bad hex", "0x07230203,\n0x0001000g", /hexadecimal word/],
])("%s is refused for what it is", (_, input, message) => {
  expect(refusalOf(() => optimize(input))[0].message).toMatch(message);
});

test.each<[string | undefined, number]>([
  [undefined, 0x10300],
  ["vulkan1.3", 0x10300],
  ["vulkan1.0", 0x10000],
  ["spv1.5", 0x10500],
])("text that states version 1.3, in the environment %s", (targetEnv, version) => {
  expect(wordsOf(readModule(`; Version: 1.3\n${TEXT}`, { targetEnv }).bytes)[1]).toBe(version);
});

test("a fault in text is given by line, with the text's own names", () => {
  const { diagnostics } = validate(BRANCHING_SHADER.replace("%true %then", "%typo %then"));
  expect(diagnostics).toMatchObject([{ line: 13, message: expect.stringContaining("typo") }]);
});

test("a header that claims four billion ids allocates nothing for them", () => {
  const lying = Buffer.from(BINARY);
  lying.writeUInt32LE(0xffffffff, 12);
  expect(validate(lying).valid).toBe(false);
  expect(wordsOf(optimize(lying, { flags: "--skip-validation -O" }))[3]).toBeLessThan(20);
});
