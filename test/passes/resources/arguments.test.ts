import { expect, test } from "vitest";
import { disassemble, optimize } from "../../../src/api.js";
import { parseFlags } from "../../../src/pipeline/flags.js";
import { passStepsOf } from "../../../src/pipeline/pipeline.js";
import { resolveStep } from "../../../src/pipeline/runner.js";
import { withPrelude } from "../../support/fixture.js";
import { BRANCHING_SHADER } from "../../support/modules.js";

test.each([
  "--switch-descriptorset=1",
  "--switch-descriptorset=0:4294967296",
  "--convert-to-sampled-image=0:1 2",
  "--struct-packing=Params",
  "--struct-packing=Params:tight",
  "--modify-maximal-reconvergence=toggle",
  "--set-spec-const-default-value=0",
  "--set-spec-const-default-value=0:1 0:2",
])("%s is refused by name", (flag) => {
  expect(() => optimize(BRANCHING_SHADER, { flags: [flag] })).toThrow(`${flag}: expected`);
});

test.each([
  ["--scalar-replacement=", undefined],
  ["--loop-fission=+4", 4],
  ["--reduce-load-size=5e-1", 0.5],
  ["--switch-descriptorset=0:010", [0, 10]],
  ["--convert-to-sampled-image=0x10:010", [[16, 8]]],
  ["--set-spec-const-default-value=010:1", new Map([[8, "1"]])],
])("%s is read as spirv-opt reads it", (flag, expected) => {
  const [step] = passStepsOf(parseFlags([flag]).pipeline);
  expect(step.argument && resolveStep(step).argument).toEqual(expected);
});

const PARAMS = withPrelude(
  "compute",
  `OpName %Params "Params"
   OpMemberDecorate %Inner 0 Offset 0
   ${[0, 1, 2, 3, 4].map((member) => `OpMemberDecorate %Params ${member} Offset ${64 * member}`).join("\n")}
   %vec2 = OpTypeVector %float 2
   %vec3 = OpTypeVector %float 3
   %Inner = OpTypeStruct %float
   %Params = OpTypeStruct %float %vec2 %vec3 %Inner %float`,
);

test.each([
  ["std140", [0, 8, 16, 32, 48]],
  ["std430", [0, 8, 16, 28, 32]],
  ["hlslCbuffer", [0, 4, 16, 32, 36]],
  ["scalar", [0, 4, 12, 24, 28]],
])("--struct-packing under %s", (rule, offsets) => {
  const text = disassemble(optimize(PARAMS, { flags: [`--struct-packing=Params:${rule}`], targetEnv: "vulkan1.1" }));
  expect([...text.matchAll(/%Params \d Offset (\d+)/g)].map((match) => Number(match[1]))).toEqual(offsets);
});
