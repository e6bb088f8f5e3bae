import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assemble } from "../../src/format/assemble.js";
import { disassemble } from "../../src/format/disassemble.js";
import { instructionPrinter } from "../../src/format/instruction-printer.js";
import { loadModule } from "../../src/format/read-module.js";
import { withPrelude } from "../support/fixture.js";
import { BRANCHING_SHADER, refusalOf, wordsOf } from "../support/modules.js";

const PLAIN = { header: false, indent: false, rawIds: true };
const bodyOf = (text: string): number[] => wordsOf(assemble(text, { preserveNumericIds: true })).slice(5);
const constant = (type: string, literal: string): string => `%1 = OpType${type}\n%2 = OpConstant %1 ${literal}\n`;

describe("literals", () => {
  // The words and the printed forms are those of spirv-as and spirv-dis.
  test.each<[string, string, number[], string]>([
    ["Int 8 1", "-3", [0xfffffffd], "-3"],
    ["Int 8 1", "0xff", [0xffffffff], "-1"],
    ["Int 8 0", "255", [255], "255"],
    ["Int 32 1", "010", [8], "8"],
    ["Int 64 1", "-5", [0xfffffffb, 0xffffffff], "-5"],
    ["Int 64 0", "18446744073709551615", [0xffffffff, 0xffffffff], "18446744073709551615"],
    ["Float 16", "0.1", [0x2e66], "0x1.998p-4"],
    ["Float 16", "1e-7", [1], "0x1p-24"],
    ["Float 16 BFloat16KHR", "0.1", [0x3dcc], "0x1.98p-4"],
    ["Float 8 Float8E4M3EXT", "448", [0x7e], "0x1.cp+8"],
    ["Float 8 Float8E5M2EXT", "0x1p+16", [0x7c], "0x1p+16"],
    ["Float 6 Float6E2M3EXT", "7.5", [31], "0x1.ep+2"],
    ["Float 6 Float6E2M3EXT", "0.3", [2], "0x1p-2"],
    ["Float 6 Float6E3M2EXT", "-2", [48], "-0x1p+1"],
    ["Float 4 Float4E2M1EXT", "0.75", [1], "0x1p-1"],
    ["Float 8 Float8UnsignedE8M0EXT", "32", [132], "0x1p+5"],
    ["Float 8 Float8UnsignedE8M0EXT", "0x1p-127", [0], "0x1p-127"],
    ["Float 8 MXInt8EXT", "-1", [192], "-0x1p+0"],
    ["Float 8 MXInt8EXT", "0.75", [48], "0x1.8p-1"],
    ["Float 32", "0.1", [0x3dcccccd], "0.100000001"],
    ["Float 32", "-0.0", [0x80000000], "-0"],
    ["Float 32", "1e-40", [0x116c2], "0x1.16c2p-133"],
    ["Float 32", "1e20", [0x60ad78ec], "1.00000002e+20"],
    ["Float 32", "0x1p-14", [0x38800000], "6.10351562e-05"],
    ["Float 32", "-0x1.8002p+128", [0xffc00100], "-0x1.8002p+128"],
    ["Float 32", "0x1.ffffffp+0", [0x3fffffff], "1.99999988"],
    // Just above the middle of two floats, where rounding to a double first would give the lower.
    ["Float 32", "1.00000005960464477539062500001", [0x3f800001], "1.00000012"],
    ["Float 64", "0.1", [0x9999999a, 0x3fb99999], "0.10000000000000001"],
    ["Float 64", "0x1p+1024", [0, 0x7ff00000], "0x1p+1024"],
  ])("%s %s", (type, literal, words, printed) => {
    expect(bodyOf(constant(type, literal)).slice(-words.length)).toEqual(words);
    expect(disassemble(assemble(constant(type, literal)), PLAIN)).toBe(constant(type, printed));
  });

  test.each([
    ["Int 8 1", "128"],
    ["Int 8 0", "-1"],
    ["Int 32 0", "1.5"],
    ["Float 16", "65536"],
    ["Float 32", "1e39"],
    ["Float 32", "nan"],
  ])("%s cannot hold %s", (type, literal) => {
    expect(refusalOf(() => assemble(constant(type, literal)))).toMatchObject([{ line: 2, column: 20 }]);
  });

  test("any bits of any type survive text", () => {
    const types = ["Int 8 1", "Int 16 0", "Int 64 1", "Float 8 Float8E4M3EXT", "Float 16", "Float 32", "Float 64"];
    const word = fc.oneof(fc.nat(0xff), fc.nat(0xffff), fc.nat(0xffffffff), fc.constantFrom(0x7ff00000, 0x7f800001));
    const property = fc.property(fc.constantFrom(...types), word, word, (type, low, high) => {
      const binary = assemble(constant(type, type.includes("64") ? `!${low} !${high}` : `!${low}`));
      expect(assemble(disassemble(binary))).toEqual(binary);
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });
});

describe("operands", () => {
  test.each([
    "OpStore %1 %2 Volatile|Aligned|MakePointerAvailable 4 %3\n",
    '%1 = OpString "a \\"quoted\\" \\\\ é\n; not a comment"\n',
    "%1 = OpTypeInt 64 1\n%2 = OpUndef %1\nOpSwitch %2 %3 -1 %4 4294967296 %5\n",
    '%1 = OpExtInstImport "OpenCL.std"\n%3 = OpExtInst %2 %1 vloadn %4 %5 3\n',
    '%1 = OpExtInstImport "NonSemantic.Mine"\n%3 = OpExtInst %2 %1 7 %4 %5\n',
    "%2 = OpSpecConstantOp %1 CompositeExtract %3 0 1\n",
    "OpUnknown(4095, 3) 1 2\n",
    "OpUnknown(71, 4) %1 9999 1\n",
    "OpName %1 !255\n",
  ])("%j is printed as it was written", (text) => {
    expect(disassemble(assemble(text, { preserveNumericIds: true }), PLAIN)).toBe(text);
  });

  test("mask parameters follow the order of the bits, not of the text", () => {
    expect(bodyOf("OpStore %1 %2 MakePointerAvailable|Aligned 4 %3")).toEqual([0x6003e, 1, 2, 10, 4, 3]);
  });

  test.each<[string, RegExp, number, number]>([
    ["OpCapability Shadre", /did you mean Shader\?/, 1, 14],
    ["\n  OpRetrun", /did you mean OpReturn\?/, 2, 3],
    ["!1 = OpTypeVoid", /expected an id/, 1, 1],
    ["OpTypeVoid", /needs a result id/, 1, 1],
    ["%1 = OpReturn", /has no result id/, 1, 6],
    ["OpStore %1\nOpReturn", /OpStore ends before its operand/, 1, 1],
    ["OpReturn %1", /takes no more operands/, 1, 10],
    ['OpName %1 "open', /no closing quote/, 1, 11],
    ["%2 = OpConstant %1 5", /integer or float type/, 1, 20],
    [`%1 = OpString "${"x".repeat(270_000)}"`, /longer than 65535 words/, 1, 6],
  ])("mistake %# is placed and explained", (text, message, line, column) => {
    expect(refusalOf(() => assemble(text))).toMatchObject([{ message: expect.stringMatching(message), line, column }]);
  });
});

describe("ids and the header", () => {
  const text = "%name = OpTypeVoid\n%1 = OpTypeBool\n%7 = OpTypeSampler\n";
  const idsOf = (bytes: Uint8Array): number[] => [3, 6, 8, 10].map((index) => wordsOf(bytes)[index]);

  test("ids are numbered in order of appearance", () => expect(idsOf(assemble(text))).toEqual([4, 1, 2, 3]));

  test("named ids fill the gaps between preserved ones", () => {
    expect(idsOf(assemble(text, { preserveNumericIds: true }))).toEqual([8, 2, 1, 7]);
  });

  test("the version is the environment's, or the comment's, or 1.6", () => {
    const stated = `; SPIR-V\n; Version: 1.2\n${text}`;
    const binaries = [assemble(stated, { targetEnv: "vulkan1.1" }), assemble(stated), assemble(text)];
    expect(binaries.map((bytes) => wordsOf(bytes)[1])).toEqual([0x10300, 0x10200, 0x10600]);
  });

  test("friendly names are unique, and come from names, built-ins, types and constants", () => {
    const source = `OpName %a "x y" OpName %b "x_y" OpName %c "12" OpDecorate %d BuiltIn NumWorkgroups
      %f = OpTypeFloat 32 %v = OpTypeVector %f 3 %p = OpTypePointer Input %v %k = OpConstant %f -1.5
      %a = OpUndef %f %b = OpUndef %f %c = OpUndef %f %d = OpVariable %p Input`;
    const names = disassemble(assemble(source)).match(/(?<=%)\w+(?= =)/g);
    expect(names?.join(" ")).toBe("float v3float _ptr_Input_v3float float_n1_5 x_y x_y_0 _12 gl_NumWorkGroups");
  });

  test("reading aids show depth and decorations, and do not change what the text means", () => {
    const binary = assemble(BRANCHING_SHADER.replace("%void =", "OpDecorate %true RelaxedPrecision\n%void ="));
    const listing = disassemble(binary, { nestedIndent: true, comments: true, indent: false });
    expect(listing).toMatch(/OpConstantTrue %bool +; RelaxedPrecision\n.*; Function main\n/s);
    expect(listing.match(/(?<==) +(?=OpLabel)/g)?.map((blanks) => blanks.length)).toEqual([1, 5, 5, 1]);
    expect(assemble(listing)).toEqual(binary);
  });

  test("blocks can be listed in structured order, with unreachable ones last", () => {
    const body = `OpBranch %11
      %19 = OpLabel
      OpUnreachable
      %11 = OpLabel
      OpLoopMerge %15 %14 None
      OpBranchConditional %c %12 %15
      %15 = OpLabel
      OpReturn
      %12 = OpLabel
      OpSelectionMerge %13 None
      OpSwitch %x %13 11 %18
      %13 = OpLabel
      OpBranch %14
      %14 = OpLabel
      OpBranch %11
      %18 = OpLabel
      OpBranch %13`;
    const binary = assemble(withPrelude("compute", body));
    const labels = (options: object): string[] => disassemble(binary, options).match(/%\w+(?= = OpLabel)/g) ?? [];
    const given = labels({});
    expect(labels({ reorderBlocks: true })).toEqual([0, 2, 4, 7, 5, 6, 3, 1].map((index) => given[index]));
  });

  test("the instruction printer uses the names of the text", () => {
    const ir = loadModule(BRANCHING_SHADER);
    const branch = ir.terminator(ir.entryBlock(ir.functions()[0]));
    expect(instructionPrinter(ir)(branch)).toBe("OpBranchConditional %true %then %else");
    expect(instructionPrinter(ir, { rawIds: true })(branch)).toBe("OpBranchConditional %4 %8 %9");
  });
});

test("DebugBreak is read by name, and printed as the number that spirv-as needs", () => {
  const text = '%1 = OpExtInstImport "NonSemantic.DebugBreak"\n%2 = OpTypeVoid\n%3 = OpExtInst %2 %1 DebugBreak\n';
  expect(disassemble(assemble(text), PLAIN)).toBe(text.replace("%1 DebugBreak", "%1 1"));
});
