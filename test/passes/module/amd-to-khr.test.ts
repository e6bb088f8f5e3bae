import { expect, test } from "vitest";
import { optimize } from "../../../src/api.js";
import { loadModule } from "../../../src/format/read-module.js";
import { runIr } from "../../../src/interpret/run.js";
import { withPrelude } from "../../support/fixture.js";

const INVOCATIONS = 4;

/** What each invocation makes of `%result`, a word computed by `body` from its index `%id`, after the conversion. */
function resultsOf(set: string, body: string): unknown[] {
  const text = withPrelude(
    "compute",
    `OpExtension "${set}"
     OpDecorate %index BuiltIn LocalInvocationIndex
     %pindex = OpTypePointer Input %uint
     %index = OpVariable %pindex Input
     %uvec3 = OpTypeVector %uint 3
     %uvec4 = OpTypeVector %uint 4
     %vec2 = OpTypeVector %float 2
     %vec3 = OpTypeVector %float 3
     %id = OpLoad %uint %index
     ${body}
     %slot = OpAccessChain %pword %buffer %u0 %id
     OpStore %slot %result`,
  )
    .replace("%glsl =", `%amd = OpExtInstImport "${set}"\n%glsl =`)
    .replace('"main"', '"main" %index')
    .replace("LocalSize 1", `LocalSize ${INVOCATIONS}`);
  const output = optimize(text, { flags: ["--amd-ext-to-khr"], targetEnv: "vulkan1.1", validateAfterAll: true });
  return Object.values(runIr(loadModule(output)).outputs)[0].map(({ value }) => value);
}

test.each([
  ["UMin3AMD", [0, 1, 1, 1]],
  ["UMid3AMD", [1, 1, 2, 2]],
  ["UMax3AMD", [2, 2, 2, 3]],
])("%s", (name, expected) => {
  const body = `%result = OpExtInst %uint %amd ${name} %id %u2 %u1`;
  expect(resultsOf("SPV_AMD_shader_trinary_minmax", body)).toEqual(expected);
});

test.each([
  ["SwizzleInvocationsAMD %id %pattern", "OpConstantComposite %uvec4 %u3 %u0 %u0 %u2", [3, 0, 0, 2]],
  ["SwizzleInvocationsMaskedAMD %id %pattern", "OpConstantComposite %uvec3 %u1 %u2 %u1", [3, 2, 3, 2]],
  ["WriteInvocationAMD %id %pattern %u2", "OpConstant %uint 9", [0, 1, 9, 3]],
  ["MbcntAMD %pattern", "OpConstant %uint 5", [0, 1, 1, 2]],
])("%s", (call, pattern, expected) => {
  const body = `%pattern = ${pattern}\n%result = OpExtInst %uint %amd ${call}`;
  expect(resultsOf("SPV_AMD_shader_ballot", body)).toEqual(expected);
});

// The face, then s and t in eighths, from Vulkan's table of cube map faces.
test.each([
  [[4, 1, 2], 0, 2, 3],
  [[-4, 1, 2], 1, 6, 3],
  [[1, 4, 2], 2, 5, 6],
  [[1, -4, 2], 3, 5, 2],
  [[1, 2, 4], 4, 5, 2],
  [[1, 2, -4], 5, 3, 2],
])("the cube face of %j", (direction, ...expected) => {
  const body = `${direction.map((value, axis) => `%axis${axis} = OpConstant %float ${value}`).join("\n")}
    %eight = OpConstant %float 8
    %direction = OpConstantComposite %vec3 %axis0 %axis1 %axis2
    %face = OpExtInst %float %amd CubeFaceIndexAMD %direction
    %place = OpExtInst %vec2 %amd CubeFaceCoordAMD %direction
    %eighths = OpVectorTimesScalar %vec2 %place %eight
    %all = OpCompositeConstruct %vec3 %face %eighths
    %lane = OpUMod %uint %id %u3
    %picked = OpVectorExtractDynamic %float %all %lane
    %result = OpConvertFToU %uint %picked`;
  expect(resultsOf("SPV_AMD_gcn_shader", body).slice(0, 3)).toEqual(expected);
});
