import { describe, expect, test } from "vitest";
import { assemble, validate } from "../../src/api.js";
import { moduleText, snippet, VALID } from "./cases/case.js";
import { featureCases, operationCases, typeCases } from "./cases/declarations.js";
import {
  graphCases,
  halfOffsetCases,
  openClCases,
  rayQueryCases,
  reflectionCases,
  tensorCases,
} from "./cases/extensions.js";
import { controlFlowCases, idCases } from "./cases/structure.js";

test.each([
  "operations",
  "glsl-std",
  "kernel",
  "pipes",
  "storage-only",
  "shader-debug-info",
  "opencl-debug-info",
  "graph",
  "tensor-constants",
  "long-vectors",
  "clspv-reflection",
])("the module %s is valid", (name) => expect(validate(moduleText(name)).diagnostics).toEqual([]));

test("a pointer is an error as the value of an AMD group instruction, and a warning as its scope", () => {
  const verdict = (operands: string) => {
    const body = `OpCapability Groups;OpExtension "SPV_AMD_shader_ballot";%sum = OpGroupIAddNonUniformAMD %uint ${operands}`;
    const { valid, diagnostics } = validate(snippet(VALID, "", body).text);
    return [valid, diagnostics.some(({ code }) => code === "pointer/operand")];
  };
  expect(verdict("%u3 Reduce %px")).toEqual([false, true]);
  expect(verdict("%px Reduce %x")).toEqual([true, true]);
});

test.each(["SamplerHeapEXT", "HitLSSPositionsNV"])(
  "an input that is the built-in %s is in no descriptor heap",
  (name) => {
    const body = `OpCapability DescriptorHeapEXT;OpExtension "SPV_EXT_descriptor_heap";OpDecorate %in BuiltIn ${name};
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown;%pointer = OpTypePointer Input %image;
    %in = OpVariable %pointer Input;%handle = OpLoad %image %in`;
    const { diagnostics } = validate(snippet(VALID, "", body).text, { targetEnv: "vulkan1.3" });
    expect(diagnostics.map(({ code }) => code)).not.toContain("heap/origin");
  },
);

test("a binary that is newer than its target is refused", () => {
  const { diagnostics } = validate(assemble(moduleText("operations")), { targetEnv: "vulkan1.1" });
  expect(diagnostics.map(({ code }) => code)).toEqual(["module/version"]);
});

describe.each(
  Object.entries({
    idCases,
    controlFlowCases,
    featureCases,
    typeCases,
    operationCases,
    openClCases,
    graphCases,
    tensorCases,
    rayQueryCases,
    halfOffsetCases,
    reflectionCases,
  }),
)("%s", (_, cases) => {
  test.each(cases)("$code $name", ({ code, text, options }) => {
    const codes = validate(text, options).diagnostics.map((diagnostic) => diagnostic.code);
    if (code === VALID) expect(codes).toEqual([]);
    else expect(codes).toContain(code);
  });
});
