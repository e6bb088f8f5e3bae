import { expect, test } from "vitest";
import { equiv, run } from "../../src/interpret/index.js";
import { fragment, outputsOf, stage } from "./shaders.js";

const FRAG_X = `
  OpDecorate %coord BuiltIn FragCoord
  %vec4 = OpTypeVector %float 4
  %pcoord = OpTypePointer Input %vec4
  %coord = OpVariable %pcoord Input
  %position = OpLoad %vec4 %coord
  %x = OpCompositeExtract %float %position 0`;
const AT_ORIGIN = { FragCoord: [0.5, 0.5] };

/** Ends the fragments of the left column with `ending`, then takes a derivative of x squared. */
function leftColumnEnds(ending: string): string {
  return fragment(`${FRAG_X}
    OpCapability DemoteToHelperInvocation
    OpExtension "SPV_EXT_demote_to_helper_invocation"
    %left = OpFOrdLessThan %bool %x %f1
    OpSelectionMerge %on None
    OpBranchConditional %left %end %on
    %end = OpLabel
    ${ending}
    %on = OpLabel
    %square = OpFMul %float %x %x
    %slope = OpDPdx %float %square
    OpStore %result %slope`);
}

test("a demoted fragment has no outputs but still serves derivatives; a killed one does not", () => {
  const demoted = outputsOf(leftColumnEnds("OpDemoteToHelperInvocation\nOpBranch %on"), AT_ORIGIN);
  expect(demoted).toEqual({
    discarded: [true],
    "discarded of fragment 1": [false],
    "output location 0 of fragment 1": [1.5 ** 2 - 0.5 ** 2],
    "discarded of fragment 2": [true],
    "discarded of fragment 3": [false],
    "output location 0 of fragment 3": [2],
  });
  expect(Object.keys(outputsOf(leftColumnEnds("OpKill"), AT_ORIGIN)).join()).not.toContain("output");
});

function sampling(binding: number, lookup: string): string {
  return fragment(`
    OpDecorate %texture DescriptorSet 0
    OpDecorate %texture Binding ${binding}
    %int = OpTypeInt 32 1
    %ivec2 = OpTypeVector %int 2
    %vec2 = OpTypeVector %float 2
    %vec3 = OpTypeVector %float 3
    %vec4 = OpTypeVector %float 4
    %one = OpConstant %int 1
    %none = OpConstantNull %ivec2
    %diagonal = OpConstantComposite %ivec2 %one %one
    %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
    %Sampled = OpTypeSampledImage %Image
    %pSampled = OpTypePointer UniformConstant %Sampled
    %texture = OpVariable %pSampled UniformConstant
    %s = OpLoad %Sampled %texture
    %ab = OpCompositeConstruct %vec2 %a %b
    %ba = OpCompositeConstruct %vec2 %b %a
    %abc = OpCompositeConstruct %vec3 %a %b %c
    %texel = OpImageSample${lookup}
    %green = OpCompositeExtract %float %texel 1
    OpStore %result %green`);
}

test.each([
  [0, "ImplicitLod %vec4 %s %ab ConstOffset %none", "same"],
  [0, "ImplicitLod %vec4 %s %abc", "same"],
  [1, "ImplicitLod %vec4 %s %ab", "different"],
  [0, "ImplicitLod %vec4 %s %ba", "different"],
  [0, "ImplicitLod %vec4 %s %ab Bias %c", "different"],
  [0, "ImplicitLod %vec4 %s %ab ConstOffset %diagonal", "different"],
  [0, "ExplicitLod %vec4 %s %ab Lod %f0", "different"],
])("a lookup at binding %i by %s is %s", (binding, lookup, verdict) => {
  expect(equiv(sampling(0, "ImplicitLod %vec4 %s %ab"), sampling(binding, lookup)).verdict).toBe(verdict);
});

test("outputs are named by location, component and built-in", () => {
  const module = stage(
    "Vertex",
    [],
    `
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 BuiltIn PointSize
    OpDecorate %pair Location 3
    OpDecorate %pair Component 2
    %two = OpConstant %uint 2
    %Block = OpTypeStruct %float
    %Pair = OpTypeArray %float %two
    %pBlock = OpTypePointer Output %Block
    %pPair = OpTypePointer Output %Pair
    %block = OpVariable %pBlock Output
    %pair = OpVariable %pPair Output
    %size = OpCompositeConstruct %Block %a
    %both = OpCompositeConstruct %Pair %b %c
    OpStore %block %size
    OpStore %pair %both`,
  );
  expect(outputsOf(module, { "location 0": 0.25, "location 1": [2], "location 2": "-Infinity" })).toEqual({
    "output PointSize": [0.25],
    "output location 3": [2],
    "output location 4": ["-Infinity"],
  });
});

const PER_VERTEX_INPUT = `
  OpDecorate %corners Location 1
  %u1 = OpConstant %uint 1
  %u2 = OpConstant %uint 2
  %Corners = OpTypeArray %float %u2
  %pCorners = OpTypePointer Input %Corners
  %corners = OpVariable %pCorners Input`;
const CORNERS = { "location 1 of vertex 0": 5, "location 1 of vertex 1": 7 };

test("a geometry shader's vertices and primitives are recorded", () => {
  const module = stage(
    "Geometry",
    ["InputLines", "OutputPoints", "OutputVertices 3", "Invocations 1"],
    `
    OpCapability Geometry
    ${PER_VERTEX_INPUT}
    %second = OpAccessChain %pin %corners %u1
    OpCopyMemory %result %second
    OpEmitVertex
    OpEmitVertex
    OpEndPrimitive
    OpStore %result %f1
    OpEmitVertex`,
  );
  const outputs = outputsOf(module, CORNERS);
  const each = (name: string) => [0, 1, 2].map((vertex) => outputs[`${name} of vertex ${vertex}`]?.[0]);
  expect(outputs["vertex count"]).toEqual([3]);
  expect(each("output location 0")).toEqual([7, undefined, 1]);
  expect(each("start of a primitive")).toEqual([true, false, true]);
});

test("the invocations of a tessellation control shader share their outputs", () => {
  const module = stage(
    "TessellationControl",
    ["OutputVertices 2"],
    `
    OpCapability Tessellation
    ${PER_VERTEX_INPUT}
    OpDecorate %result Patch
    OpDecorate %points Location 2
    OpDecorate %invocation BuiltIn InvocationId
    %u0 = OpConstant %uint 0
    %u4 = OpConstant %uint 4
    %pPoints = OpTypePointer Output %Corners
    %pid = OpTypePointer Input %uint
    %points = OpVariable %pPoints Output
    %invocation = OpVariable %pid Input
    %id = OpLoad %uint %invocation
    %from = OpAccessChain %pin %corners %id
    %to = OpAccessChain %pout %points %id
    OpCopyMemory %to %from
    OpControlBarrier %u2 %u4 %u0
    %all = OpLoad %Corners %points
    %p = OpCompositeExtract %float %all 0
    %q = OpCompositeExtract %float %all 1
    %sum = OpFAdd %float %p %q
    OpStore %result %sum`,
  );
  expect(outputsOf(module, CORNERS)).toEqual({
    "output location 0": [12],
    "output location 2 of vertex 0": [5],
    "output location 2 of vertex 1": [7],
  });
});

test("an image that comes as an input is reported as unsupported", () => {
  const module = fragment(`
    OpCapability ImageQuery
    OpCapability Image1D
    OpDecorate %given Location 3
    %Image = OpTypeImage %float 1D 0 0 0 2 Rgba8
    %pImage = OpTypePointer Input %Image
    %given = OpVariable %pImage Input
    %image = OpLoad %Image %given
    %size = OpImageQuerySize %uint %image`);
  expect(run(module).status).toBe("unsupported");
});
