import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { disassemble, optimize, validate } from "../../../src/api.js";
import { withPrelude } from "../../support/fixture.js";

const STAGES = readFileSync("test/passes/fixtures/module/keep-entry-point.spvasm", "utf8");

function listingAfter(flags: string, text = STAGES): string {
  const output = optimize(text, { flags });
  expect(validate(output).diagnostics).toEqual([]);
  return disassemble(output);
}

test.each([
  ["--keep-entry-point=sky", ["MissKHR sky"]],
  ["--keep-entry-point=main:Geometry --rename-entry-point=lib::gs", ["Geometry lib::gs"]],
  ["--rename-entry-point=main:geom=a::b --keep-entry-point=a::b", ["Geometry a::b"]],
  ["--rename-entry-point=sky=main", ["Geometry main", "Fragment main", "MissKHR main"]],
])("%s", (flags, entries) => {
  const found = listingAfter(flags).matchAll(/OpEntryPoint (\w+) \S+ "(.*)"/g);
  expect([...found].map(([, stage, name]) => `${stage} ${name}`)).toEqual(entries);
});

test.each([
  ["--keep-entry-point=main", /2 entry points called "main": name one of "main:Geometry", "main:Fragment"/],
  ["--keep-entry-point=main:vert", /no entry point called "main:vert", only "main:Geometry"/],
  ["--rename-entry-point=shade", /3 entry points: name one of/],
  ["--rename-entry-point=sky=", /expected NEW or OLD=NEW/],
])("%s is refused", (flags, message) => {
  expect(() => optimize(STAGES, { flags })).toThrow(message);
});

test("two entry points of one stage cannot get the same name", () => {
  const twice = STAGES.replace('%miss "sky" %payload', '$&\nOpEntryPoint MissKHR %miss "void" %payload');
  expect(() => optimize(twice, { flags: "--rename-entry-point=sky=void" })).toThrow(/already called "void"/);
  expect(listingAfter("--keep-entry-point=void", twice).match(/OpEntryPoint/g)).toHaveLength(1);
});

test("a dropped stage's capability stays if the kept stage needs it", () => {
  const readsPrimitive = STAGES.replace('%fs "main"', "$& %id")
    .replace("OpDecorate %colour", "OpDecorate %id BuiltIn PrimitiveId\nOpDecorate %id Flat\n$&")
    .replace("%zero =", "%int = OpTypeInt 32 1\n%pin = OpTypePointer Input %int\n%id = OpVariable %pin Input\n$&");
  expect(listingAfter("--keep-entry-point=main:frag", readsPrimitive)).toMatch(/OpCapability (Geometry|RayTracingKHR)/);
});

test("--strip-debug takes along what refers to debug information, or fails", () => {
  const text = withPrelude("fragment", 'OpExtension "SPV_KHR_non_semantic_info"')
    .replace("OpMemoryModel", '%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"\n$&')
    .replace("OpMemoryModel", '%notes = OpExtInstImport "NonSemantic.Notes"\n$&')
    .replace("OpDecorate", '%file = OpString "secret.comp"\n$&')
    .replace(
      "%main =",
      "%source = OpExtInst %void %debug DebugSource %file\n%note = OpExtInst %void %notes 1 %source\n$&",
    );
  expect(listingAfter("--strip-debug", text)).not.toContain("secret");
  const pinned = text.replace("%main =", "OpUnknown(9999, 2) %file\n$&");
  expect(() => optimize(pinned, { flags: "--skip-validation --strip-debug" })).toThrow(/cannot be stripped/);
});
