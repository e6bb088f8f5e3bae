import { expect, test } from "vitest";
import * as library from "../../src/index.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const { assemble, disassemble, equiv, loadModule, Optimizer, optimize, run, runPipeline, Specializer, validate } =
  library;
const BINARY = assemble(BRANCHING_SHADER);

test.each<[string, () => unknown]>([
  ["did you mean { flags: [...] }?", () => optimize(BINARY, ["-O"])],
  ['did you mean { flags: "-O" }?', () => optimize(BINARY, "-O")],
  ["did you mean flags?", () => optimize(BINARY, { flag: ["-O"] })],
  ["did you mean strictFloat?", () => optimize(BINARY, { strictfloat: true })],
  ["did you mean targetEnv?", () => new Optimizer({ "target-env": "vulkan1.3" })],
  ['strictFloat must be true or false, not the string "false"', () => optimize(BINARY, { strictFloat: "false" })],
  ["flags[0] must be a string, not an array", () => optimize(BINARY, { flags: [["-O"]] })],
  ["pipeline[0] must be a step", () => optimize(BINARY, { pipeline: ["-O"] })],
  ["the names of passes to run go in flags", () => optimize(BINARY, { passes: ["ccp"] })],
  ["did you mean after?", () => optimize(BINARY, { hooks: [{ afer() {} }] })],
  ["did you mean idBound?", () => validate(BINARY, { limits: { idbound: 9 } })],
  ['did you mean { targetEnv: "vulkan1.3" }?', () => validate(BINARY, "vulkan1.3")],
  ["did you mean to await it?", () => validate(Promise.resolve(BINARY))],
  ["not undefined", () => optimize(undefined)],
  ["did you mean rawIds?", () => disassemble(BINARY, { rawId: true })],
  ["the text must be a string", () => assemble(BINARY)],
  ["did you mean targetEnv?", () => loadModule(BINARY, { targetenv: "spv1.0" })],
  ["did you mean inputs?", () => run(BINARY, { input: {} })],
  ["did you mean trials?", () => equiv(BINARY, BINARY, { trails: 3 })],
  ["did you mean prepare?", () => new Specializer(BINARY, { prepared: "-O" })],
  ["parseFlags(flags).pipeline", () => runPipeline(loadModule(BINARY), "-O")],
  ["an Ir from loadModule", () => runPipeline(BINARY, [])],
])("a wrong call throws: %s", (message, call) => {
  expect(call).toThrow(library.SpirvError);
  expect(call).toThrow(message);
});

const padded = new Uint8Array(BINARY.length + 8);
padded.set(BINARY, 4);

test.each<[string, unknown]>([
  ["an ArrayBuffer", BINARY.slice().buffer],
  ["a Uint32Array", new Uint32Array(padded.buffer, 4, BINARY.length / 4)],
  ["a DataView", new DataView(padded.buffer, 4, BINARY.length)],
])("%s is a module", (_, input) => {
  expect(optimize(input, { flags: "-O" })).toEqual(optimize(BINARY, { flags: "-O" }));
  expect(disassemble(input)).toBe(disassemble(BINARY));
  expect(validate(input).valid).toBe(true);
  expect(new Specializer(input).variant()).toEqual(new Specializer(BINARY).variant());
  expect(equiv(input, input)).toEqual(equiv(BINARY, BINARY));
});
