import { describe, expect, test } from "vitest";
import { disassemble, optimize } from "../../src/api.js";
import { optimizeStages } from "../../src/optimize-stages.js";
import { functionPass, modulePass } from "../../src/passes/pass.js";
import { interfacesOf, linked, pipeline, verdicts } from "./support.js";

const texts = (name: string) => pipeline(name).map((module) => disassemble(module));
const LIT = ["1 float32x2", "3 float32x2", "4 float32x3"];

describe.each(["-O", "-Oz", "--strip-debug"])("with %s", (flags) => {
  test.each([
    ["lit", [LIT]],
    ["lit-debug", [LIT]],
    ["aggregates", [["1 int32", "2 float32x2[3]", "6 float32", "9 float32x3", "10.1 float32", "11 float64"]]],
    [
      "sampled",
      [["0 float32", "1 float32x4", "2 float32", "3 float32", "4 float32x4", "5 float32x2", "6 float32", "7 float32"]],
    ],
    [
      "chain",
      [
        ["0 float32x3"],
        ["0 float32x2", "3 float32", "4 float32"],
        ["0 float32x2"],
        ["0 float32", "3 float32", "4 float32"],
      ],
    ],
    ["corners", [["0 float32x2", "2 float32", "4 float32", "8 float32[]"]]],
    ["meshlet", [["0 float32x3", "2 float32"]]],
    ["halves", [["0 float16x4"]]],
  ])("%s keeps only what is needed", (name, interfaces) => {
    expect(interfacesOf(linked(pipeline(name), { flags }))).toEqual(interfaces);
  });
});

test("the code and the attributes behind an unread output go, and built-ins stay", () => {
  const [fragment, vertex] = linked(pipeline("lit")).map((module) => disassemble(module));
  expect(vertex).not.toMatch(/Normalize|Sin|Cos|Exp|%normal\b/);
  expect(vertex).toMatch(/OpStore \S+ %float_2\b/);
  expect(fragment).not.toMatch(/OpBranchConditional|OpSelect/);
});

test("the pieces of a block have one name on both sides, and keep their qualifiers", () => {
  for (const module of linked(pipeline("aggregates"))) {
    expect(disassemble(module)).toContain("OpDecorate %data_pick Flat");
    expect(disassemble(module)).toContain("OpDecorate %data_light_power Location 6");
  }
});

test("linking again changes nothing, and the order of the inputs does not matter", () => {
  const results = optimizeStages(pipeline("chain"));
  expect(interfacesOf(optimizeStages(results))).toEqual(interfacesOf(results));
  expect(optimizeStages(pipeline("chain").reverse()).reverse()).toEqual(results);
});

test("the outputs of a last stage that is not the fragment stage stay", () => {
  const [, , control, , vertex] = pipeline("chain");
  const [linkedVertex, linkedControl] = linked([vertex, control]);
  expect(interfacesOf([linkedVertex, linkedControl])).toEqual([["0 float32x4", "1 float32x3"]]);
  expect(disassemble(linkedControl).match(/OpVariable \S+ Output/g)).toHaveLength(8);
});

test("strict floats keep an interpolated constant, but not a flat one", () => {
  expect(interfacesOf(linked(pipeline("lit"), { strictFloat: true }))).toEqual([
    ["1 float32x2", "3 float32x2", "4 float32x4"],
  ]);
});

const COMMON = `
  %void = OpTypeVoid
  %fn = OpTypeFunction %void
  %uint = OpTypeInt 32 0
  %float = OpTypeFloat 32
  %v2 = OpTypeVector %float 2
  %v4 = OpTypeVector %float 4
  %three = OpConstant %uint 3
  %f1 = OpConstant %float 1
  %f2 = OpConstant %float 2
  %in4 = OpTypePointer Input %v4
  %out4 = OpTypePointer Output %v4
  %out1 = OpTypePointer Output %float`;
const VERTEX = {
  head: 'OpEntryPoint Vertex %vertex "vertex" %attribute %given',
  modes: "",
  decorations: "OpDecorate %attribute Location 0\nOpDecorate %given Location 0",
  globals: `%start = OpConstantComposite %v4 %f1 %f2 %f1 %f2
    %attribute = OpVariable %in4 Input
    %given = OpVariable %out4 Output %start`,
  code: `%vertex = OpFunction %void None %fn
    %v = OpLabel
    %a = OpLoad %v4 %attribute
    %x = OpCompositeExtract %float %a 0
    %w = OpAccessChain %out1 %given %three
    OpStore %w %x
    OpReturn
    OpFunctionEnd`,
};
const SHORT_FRAGMENT = {
  head: 'OpEntryPoint Fragment %fragment "fragment" %taken %result',
  modes: "OpExecutionMode %fragment OriginUpperLeft",
  decorations: "OpDecorate %taken Location 0\nOpDecorate %result Location 0",
  globals: `%in2 = OpTypePointer Input %v2
    %out2 = OpTypePointer Output %v2
    %taken = OpVariable %in2 Input
    %result = OpVariable %out2 Output`,
  code: "%fragment = OpFunction %void None %fn\n%f = OpLabel\nOpCopyMemory %result %taken\nOpReturn\nOpFunctionEnd",
};
const GEOMETRY = {
  head: 'OpEntryPoint Geometry %geometry "geometry" %all %sum',
  modes: ["Triangles", "Invocations 1", "OutputPoints", "OutputVertices 1"]
    .map((mode) => `OpExecutionMode %geometry ${mode}`)
    .join("\n"),
  decorations: "OpDecorate %all Location 0\nOpDecorate %sum Location 0",
  globals: `%array = OpTypeArray %v4 %three
    %inArray = OpTypePointer Input %array
    %all = OpVariable %inArray Input
    %sum = OpVariable %out1 Output`,
  code: `%geometry = OpFunction %void None %fn
    %g = OpLabel
    %whole = OpLoad %array %all
    %p = OpCompositeExtract %float %whole 0 1
    %q = OpCompositeExtract %float %whole 2 3
    %r = OpFAdd %float %p %q
    OpStore %sum %r
    OpEmitVertex
    OpReturn
    OpFunctionEnd`,
};

function moduleOf(...stages: (typeof VERTEX)[]): string {
  const all = (key: keyof typeof VERTEX) => stages.map((stage) => stage[key]).join("\n");
  const start = "; Version: 1.3\nOpCapability Geometry\nOpMemoryModel Logical GLSL450";
  return [start, all("head"), all("modes"), all("decorations"), COMMON, all("globals"), all("code")].join("\n");
}

test("an initializer counts as a store, and all vertices may be loaded at once", () => {
  expect(interfacesOf(linked([moduleOf(VERTEX), moduleOf(GEOMETRY)]))).toEqual([["0 float32"]]);
});

test("one module may hold both stages", () => {
  expect(interfacesOf(linked([moduleOf(VERTEX, GEOMETRY)]))).toEqual([["0 float32"]]);
});

test("an output may be a longer vector than its input, and an input that is copied stays whole", () => {
  expect(interfacesOf(linked([moduleOf(VERTEX), moduleOf(SHORT_FRAGMENT)]))).toEqual([["0 float32x2"]]);
});

describe("stages that do not link are refused:", () => {
  const [fragment, vertex] = texts("lit");
  const [, geometry, control, evaluation, chainVertex] = texts("chain");
  test.each([
    [
      [vertex, fragment.replace("%fog Location 7", "%fog Location 9")],
      /at location 9: the fragment stage \(b\) takes float32 "fog", but the vertex stage \(a\) gives nothing/,
    ],
    [[vertex, fragment.replace("%fog Location 7", "%fog Location 6")], /at location 6: .* gives float32x3 "unread"/],
    [[vertex, fragment.replace("%colour Location 4", "%colour Location 0")], /at location 0: .*float32x4 .* float32x3/],
    [
      [
        vertex,
        fragment.replace("%material Location 5", "%material Location 7").replace("%fog Location 7", "%fog Location 5"),
      ],
      /at location [57]: /,
    ],
    [[vertex, fragment.replace("%fog Location 7", "$&\nOpDecorate %fog Component 1")], /at location 7 component 1: /],
    [
      [
        control
          .replace("%centre Location 4", "%centre Location 5")
          .replace("%shared_only Location 3", "%shared_only Location 4"),
        evaluation,
      ],
      /at location 4: .* per patch/,
    ],
    [[vertex, vertex], /only one of each stage/],
    [[chainVertex, evaluation], /cannot follow/],
    [[control, geometry], /cannot follow/],
    [[vertex], /at least two stages/],
    [[vertex, "OpNonsense"], /^b: /],
  ])("case %#", (modules, message) => {
    expect(() => optimizeStages(modules, { names: ["a", "b"] })).toThrow(message);
  });
});

test.each([
  [pipeline("lit")[0], {}, /inputs must be an array/],
  [pipeline("lit"), { flag: "-O" }, /did you mean flags/],
  [pipeline("lit"), { flags: "--preserve-interface" }, /--preserve-interface cannot be used/],
])("a wrong call is refused: case %#", (inputs, options, message) => {
  expect(() => optimizeStages(inputs, options)).toThrow(message);
});

test("a pass that changes meaning runs once on each stage, and the others run again after linking", () => {
  const runs = { once: 0, again: 0 };
  const passes = [
    modulePass({ name: "once", summary: "", changesMeaning: true }, () => void runs.once++),
    functionPass({ name: "again", summary: "" }, () => void runs.again++),
  ];
  optimizeStages(pipeline("lit"), { flags: "--once --again", passes });
  expect(runs).toEqual({ once: 2, again: 4 });
});

test("--verify-after-all also checks the linking, and reports once for each input", () => {
  const seen: unknown[] = [];
  optimizeStages(pipeline("halves"), {
    flags: "--verify-after-all --strip-debug",
    onVerified: ({ checked, notChecked }, input) => seen.push([input, checked, notChecked]),
  });
  expect(seen).toEqual([
    [0, 2, []],
    [1, 2, []],
  ]);
});

describe("running the stages together shows", () => {
  test.each([
    ["lit", 0, "OpLoad %v2float %screen_uv", "OpLoad %v2float %same_uv", ["same", "different"]],
    ["lit", 1, "OpStore %material %int_3", "OpStore %material %int_1", ["same", "different"]],
    ["lit", 1, /OpStore %unread .*/, "", ["same", "same"]],
    ["sampled", 1, /OpStore %captured .*/, "", ["different", "same"]],
    ["chain", 4, "OpStore %one %float_1", "OpStore %one %float_2", ["same", "same", "same", "same", "different"]],
    ["meshlet", 1, "OpFSub", "OpFAdd", ["same", "different"]],
  ])("a fault in %s, module %i: %s", (name, index, from, to, expected) => {
    const faulty = texts(name).map((text, at) => optimize(at === index ? text.replace(from, to) : text));
    expect(verdicts(pipeline(name), faulty)).toEqual(expected);
  });
});
