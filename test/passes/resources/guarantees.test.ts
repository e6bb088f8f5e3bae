// A pass that a build relies on does all of its work, or fails.
import { describe, expect, test } from "vitest";
import { disassemble, optimize, validate } from "../../../src/api.js";
import { builtInPasses } from "../../../src/passes/registry.js";
import { withPrelude } from "../../support/fixture.js";
import { refusalOf } from "../../support/modules.js";

const [targetEnv, UNIVERSAL] = ["vulkan1.1", "spv1.3"];
const fragment = (body: string) => withPrelude("fragment", body.replace(/^ +/gm, ""));
const compute = (body: string) => withPrelude("compute", body.replace(/^ +/gm, ""));
const bound = (name: string, binding: number) =>
  `OpDecorate %${name} DescriptorSet 0\nOpDecorate %${name} Binding ${binding}\nOpName %${name} "${name}"`;
const sample = (pointer: string, operands = "") =>
  `%texture = OpLoad %combined ${pointer}
   %texel = OpImageSampleImplicitLod %vec4 %texture %uv ${operands}
   OpStore %color %texel`;
const maps = (type: string) =>
  `${bound("maps", 0)}
   %Maps = ${type}
   %pMaps = OpTypePointer UniformConstant %Maps
   %maps = OpVariable %pMaps UniformConstant`;
const THREE = maps("OpTypeArray %combined %u3");
const UNBOUNDED = `OpCapability RuntimeDescriptorArray
  OpExtension "SPV_EXT_descriptor_indexing"
  ${maps("OpTypeRuntimeArray %combined")}`;
const NON_UNIFORM = `OpCapability ShaderNonUniform\nOpExtension "SPV_EXT_descriptor_indexing"`;
const element = (index: string, operands = "") =>
  `%pointer = OpAccessChain %pcombined %maps ${index}\n${sample("%pointer", operands)}`;
/** A call that takes `argument`, of the type `type`, as %given. */
const call = (argument: string, type: string, body: string) =>
  `%takes = OpTypeFunction %void ${type}
   %call = OpFunctionCall %void %callee ${argument}
   ; functions:
   %callee = OpFunction %void DontInline %takes
   %given = OpFunctionParameter ${type}
   %start = OpLabel
   ${body}
   OpReturn
   OpFunctionEnd`;
const SAMPLE_GIVEN = `%uv2 = OpLoad %vec2 %in_uv
  %pointer = OpAccessChain %pcombined %given %u1
  ${sample("%pointer").replace("%uv", "%uv2")}`;
const CHOICE = fragment(`${bound("day", 0)}\n${bound("night", 1)}
  %plocal = OpTypePointer Function %combined
  %day = OpVariable %pcombined UniformConstant
  %night = OpVariable %pcombined UniformConstant
  %local = OpVariable %plocal Function
  %c = OpIEqual %bool %i %u1
  %a = OpLoad %combined %day
  OpStore %local %a
  OpSelectionMerge %merge None
  OpBranchConditional %c %then %merge
  %then = OpLabel
  %b = OpLoad %combined %night
  OpStore %local %b
  OpBranch %merge
  %merge = OpLabel
  ${sample("%local")}`);
const STRUCT = fragment(`${maps("OpTypeStruct %combined %combined")}\n${element("%u1")}`);
const offsetBy = (value: string) =>
  fragment(`OpCapability ImageGatherExtended\n${THREE}
    %uvec2 = OpTypeVector %uint 2
    %bias = OpConstant %float 1
    %shift = OpCompositeConstruct %uvec2 %u1 ${value}
    ${element("%u0", "Bias|Offset %bias %shift")}`);
const KERNEL = "OpCapability Addresses\nOpCapability Kernel\nOpCapability Linkage\nOpMemoryModel Physical64 OpenCL";
const TWO_STAGES = `OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint Vertex %vs "vs"
  OpEntryPoint Fragment %fs "fs"
  OpExecutionMode %fs OriginUpperLeft
  %void = OpTypeVoid
  %voidfn = OpTypeFunction %void
  %float = OpTypeFloat 32
  %one = OpConstant %float 1
  ${["vs", "fs"].map((name) => `%${name} = OpFunction %void None %voidfn\n%${name}0 = OpLabel\n%${name}1 = OpDPdx %float %one\nOpReturn\nOpFunctionEnd`).join("\n")}`;

function listingAfter(flags: string, text: string): string {
  const output = optimize(text, { flags, targetEnv: UNIVERSAL, print() {} });
  expect(validate(output, { targetEnv }).diagnostics).toEqual([]);
  return disassemble(output, { indent: false });
}

test.each([
  [
    "--graphics-robust-access",
    "unbounded descriptors",
    fragment(`${UNBOUNDED}\n${element("%i")}`),
    /cannot be clamped/,
  ],
  [
    "--graphics-robust-access",
    "pointer arithmetic",
    compute(`OpCapability VariablePointersStorageBuffer
      OpDecorate %pword ArrayStride 4
      %far = OpPtrAccessChain %pword %px %x`),
    /OpPtrAccessChain has no bound/,
  ],
  ["--graphics-robust-access", "a kernel", KERNEL, /not a shader/],
  ["--descriptor-scalar-replacement", "no length", fragment(`${UNBOUNDED}\n${element("%u1")}`), /"maps".*its length/],
  [
    "--descriptor-scalar-replacement",
    "an open length",
    fragment(`%n = OpSpecConstant %uint 2\n${maps("OpTypeArray %combined %n")}\n${element("%u1")}`),
    /its length/,
  ],
  ["--descriptor-array-scalar-replacement", "a bad index", fragment(`${THREE}\n${element("%u3")}`), /out of range/],
  [
    "--replace-desc-array-access-using-var-index",
    "no length",
    fragment(`${UNBOUNDED}\n${element("%i")}`),
    /its length/,
  ],
  ["--convert-to-sampled-image=0:0", "a buffer", compute(""), /no image has that binding/],
  [
    "--convert-to-sampled-image=0:0",
    "a storage image",
    fragment(maps("OpTypeImage %float 2D 0 0 0 2 Rgba8")),
    /cannot be sampled/,
  ],
  ["--split-combined-image-sampler", "a local copy", CHOICE, /stored, selected/],
  ["--split-combined-image-sampler", "a struct", STRUCT, /in a struct/],
  [
    "--legalize-multidim-array",
    "an open length",
    fragment(`%n = OpSpecConstant %uint 2\n%Row = OpTypeArray %combined %n\n${maps("OpTypeArray %Row %u2")}`),
    /a length is not a constant/,
  ],
  [
    "--struct-packing=Pair:std430",
    "no layout",
    compute('OpName %Pair "Pair"\n%Pair = OpTypeStruct %uint %uint'),
    /no explicit layout/,
  ],
  [
    "--struct-packing=Pair:std430",
    "a computed length",
    compute(`OpName %Pair "Pair"
      OpDecorate %Row ArrayStride 4
      OpMemberDecorate %Pair 0 Offset 0
      OpMemberDecorate %Pair 1 Offset 64
      %n = OpSpecConstantOp %uint IAdd %u2 %u2
      %Row = OpTypeArray %uint %n
      %Pair = OpTypeStruct %Row %uint`),
    /computed from specialization constants/,
  ],
  ["--upgrade-memory-model", "a kernel", KERNEL, /only a shader/],
  ["--modify-maximal-reconvergence=add", "a kernel", KERNEL, /only a shader/],
  [
    "--amd-ext-to-khr",
    "a workgroup's sum",
    compute(`OpCapability Groups
      OpExtension "SPV_AMD_shader_ballot"
      %sum = OpGroupIAddNonUniformAMD %uint %u2 Reduce %x`),
    /no counterpart/,
  ],
  [
    "--interpolate-fixup --skip-validation",
    "a computed value",
    fragment("%twice = OpFAdd %vec2 %uv %uv\n%at = OpExtInst %vec2 %glsl InterpolateAtCentroid %twice"),
    /not a part of an input/,
  ],
  [
    "--fix-storage-class --relax-logical-pointer --skip-validation",
    "two storage classes",
    compute("%local = OpVariable %plocal Function\n%either = OpSelect %plocal %c %local %px"),
    /pointers of different types meet/,
  ],
  [
    "--replace-invalid-opcode --skip-validation",
    "a function that two stages share",
    TWO_STAGES.replace('%vs "vs"', '%fs "vs"'),
    /another caller needs OpDPdx/,
  ],
])("%s refuses %s", (flags, _, text, message) => {
  const [diagnostic] = refusalOf(() => optimize(text, { flags, targetEnv: UNIVERSAL }));
  expect(diagnostic).toMatchObject({ code: "pass/refused", message: expect.stringMatching(message) });
});

test("a refusal shows the instruction, its function and its source line", () => {
  const text = fragment(`${THREE}\nOpLine %file 12 0\n${element("%i")}`).replace(
    "OpName",
    '%file = OpString "a.frag"\n$&',
  );
  expect(refusalOf(() => optimize(text, { flags: "--descriptor-scalar-replacement", targetEnv }))).toMatchObject([
    {
      message: expect.stringContaining('in function %main, the descriptor "maps" at 0:0'),
      instruction: "%pointer = OpAccessChain %pcombined %maps %i",
      source: { file: "a.frag", line: 12 },
    },
  ]);
});

test("no guarantee is given for a function outside the grammar", () => {
  const text = compute("OpUnknown(9999, 2) %x");
  const promising = builtInPasses.all().filter((pass) => pass.guarantees);
  expect(promising.map(({ name }) => name)).toEqual(
    expect.arrayContaining([
      "graphics-robust-access",
      "strip-nonsemantic",
      "upgrade-memory-model",
      "fix-storage-class",
    ]),
  );
  for (const { name, argument } of promising) {
    const flags = ["--skip-validation", argument ? `--${name}=${argument.example}` : `--${name}`];
    expect(() => optimize(text, { flags }), name).toThrow(/outside the grammar/);
  }
  const codes: string[] = [];
  optimize(text, { flags: "--skip-validation --compact-ids", onWarning: ({ code }) => codes.push(code) });
  expect(codes).toContain("pass/skipped");
});

describe("--legalize-hlsl", () => {
  test.each([
    ["a resource chosen at run time", CHOICE, /still not legal for Vulkan: a resource stays in a variable/],
    ["an offset that is not constant", offsetBy("%i"), /only a gather can have Offset/],
  ])("fails on %s, in any environment", (_, text, message) => {
    for (const flags of ["", "--target-env=vulkan1.1", "--skip-validation"])
      expect(() => optimize(text, { flags: `--legalize-hlsl ${flags}`, targetEnv: UNIVERSAL })).toThrow(message);
  });

  test("is judged after the passes that follow it, by the rules that the flags set", () => {
    expect(() => listingAfter("--legalize-hlsl", STRUCT)).toThrow(/not legal.*--descriptor-scalar-replacement/);
    expect(listingAfter("--legalize-hlsl --descriptor-scalar-replacement", STRUCT)).toContain('"maps.1"');
    const output = optimize(offsetBy("%i"), { flags: "--legalize-hlsl --allow-offset-texture-operand", targetEnv });
    expect(disassemble(output)).toContain("Bias|Offset");
  });

  test.each(["--legalize-hlsl", "-O", "--simplify-instructions"])(
    "as %s makes a constant offset ConstOffset",
    (flag) => {
      expect(listingAfter(`--allow-offset-texture-operand ${flag}`, offsetBy("%u2"))).toContain("Bias|ConstOffset");
    },
  );

  test.each([
    ["Function", "%u1"],
    ["Function", "%x"],
    ["Private", "%u1"],
    ["Private", "%x"],
  ])("traces an atomic through a %s array of images, at %s", (storage, index) => {
    const text = compute(`${bound("bins", 1)}
      %image = OpTypeImage %uint Buffer 0 0 0 2 R32ui
      OpCapability ImageBuffer
      %Images = OpTypeArray %image %u2
      %pBound = OpTypePointer UniformConstant %Images
      %pCopy = OpTypePointer ${storage} %Images
      %pone = OpTypePointer ${storage} %image
      %ptexel = OpTypePointer Image %uint
      %bins = OpVariable %pBound UniformConstant
      %copy = OpVariable %pCopy ${storage}
      %all = OpLoad %Images %bins
      OpStore %copy %all
      %one = OpAccessChain %pone %copy ${index}
      %texel = OpImageTexelPointer %ptexel %one %y %u0
      %old = OpAtomicIAdd %uint %texel %u1 %u0 %u1`);
    expect(listingAfter("--legalize-hlsl --verify-after-all", text)).toMatch(
      /(%\d+) = OpAccessChain \S+ %bins \S+\n(.*\n)*.*OpImageTexelPointer \S+ \1 /,
    );
  });
});

describe("a pass does what it can instead of failing:", () => {
  test("an array of descriptors that a call takes is split", () => {
    const text = fragment(`${THREE}\n%alias = OpCopyObject %pMaps %maps\n${call("%maps", "%pMaps", SAMPLE_GIVEN)}`);
    const output = listingAfter("--descriptor-scalar-replacement", text);
    expect(output).toContain("Binding 1");
    expect(output).not.toContain("OpAccessChain");
  });

  test("a row of descriptors that a call takes is flattened", () => {
    const text = fragment(`%Row = OpTypeArray %combined %u3\n${maps("OpTypeArray %Row %u2")}
      %pRow = OpTypePointer UniformConstant %Row
      %row = OpAccessChain %pRow %maps %u1
      ${call("%row", "%pRow", SAMPLE_GIVEN)}`);
    expect(listingAfter("--skip-validation --legalize-multidim-array", text)).toMatch(
      /OpAccessChain \S+ %maps %uint_4/,
    );
  });

  test("an image that a call takes is converted", () => {
    const text = fragment(`${bound("map", 0)}\n%map = OpVariable %pimage UniformConstant
      ${call("%map", "%pimage", "%loaded = OpLoad %image %given\n%copy = OpCopyObject %image %loaded")}`);
    expect(listingAfter("--convert-to-sampled-image=0:0", text)).toMatch(/OpTypeSampledImage.*= OpImage /s);
  });

  test("a call that takes a part of a global is inlined", () => {
    const text = compute(call("%out", "%pword", "OpStore %given %u3"));
    expect(listingAfter("--relax-logical-pointer --fix-func-call-param", text)).not.toContain("OpFunctionCall");
  });

  test("each stage of a module loses only the instructions that it lacks", () => {
    expect(listingAfter("--skip-validation --replace-invalid-opcode", TWO_STAGES).match(/OpDPdx/g)).toHaveLength(1);
  });

  test("the Simple memory model is upgraded", () => {
    expect(listingAfter("--upgrade-memory-model", compute("").replace("GLSL450", "Simple"))).toContain(
      "Logical Vulkan",
    );
  });

  test("a critical section that never ends is closed", () => {
    const text = fragment(`OpCapability FragmentShaderPixelInterlockEXT
      OpExtension "SPV_EXT_fragment_shader_interlock"
      OpExecutionMode %main PixelInterlockOrderedEXT
      OpBeginInvocationInterlockEXT`);
    expect(listingAfter("--dedupe-interlock-invocation", text)).toContain("OpEndInvocationInterlockEXT\nOpReturn");
  });

  test("a chain that starts at a matrix becomes untyped", () => {
    const text = compute(`${bound("frame", 1)}
      OpDecorate %Frame Block
      ${["Offset 0", "RowMajor", "MatrixStride 16"].map((each) => `OpMemberDecorate %Frame 0 ${each}`).join("\n")}
      %vec4 = OpTypeVector %float 4
      %mat4 = OpTypeMatrix %vec4 4
      %Frame = OpTypeStruct %mat4
      ${["Frame", "mat4", "float"].map((type) => `%p${type} = OpTypePointer Uniform %${type}`).join("\n")}
      %frame = OpVariable %pFrame Uniform
      %matrix = OpAccessChain %pmat4 %frame %u0
      %cell = OpAccessChain %pfloat %matrix %x %u1
      %value = OpLoad %float %cell`);
    expect(listingAfter("--convert-to-untyped", text)).not.toContain("OpTypePointer Uniform");
  });
});

describe("what only a driver sees:", () => {
  test("a switch on a NonUniform index takes its gradients first, and keeps the precision", () => {
    const text = fragment(`${NON_UNIFORM}\n${THREE}
      OpDecorate %texture NonUniform
      OpDecorate %texel RelaxedPrecision
      %bias = OpConstant %float 1
      ${element("%i", "Bias %bias")}`);
    const output = listingAfter("--replace-desc-array-access-using-var-index", text);
    expect(output).toMatch(/Exp2.*OpDPdx.*OpDPdy.*OpSwitch.*Grad/s);
    expect(output).not.toContain("ImplicitLod");
    expect(output).toContain(`OpDecorate ${/(%\w+) = OpPhi/.exec(output)?.[1]} RelaxedPrecision`);
  });

  test("a buffer's length is read only where the buffer is, through a NonUniform pointer", () => {
    const text = compute(`${NON_UNIFORM}\n${bound("buffers", 1)}
      OpDecorate %word NonUniform
      %Buffers = OpTypeArray %Buffer %u2
      %pBuffers = OpTypePointer StorageBuffer %Buffers
      %buffers = OpVariable %pBuffers StorageBuffer
      %one = OpAccessChain %pBuffer %buffers %x
      %word = OpAccessChain %pword %one %u0 %y
      OpSelectionMerge %merge None
      OpBranchConditional %c %then %merge
      %then = OpLabel
      OpStore %word %u1
      OpBranch %merge
      %merge = OpLabel`);
    const [before, inside] = listingAfter("--graphics-robust-access", text).split("OpBranchConditional");
    expect(before).toContain(`OpDecorate ${/OpArrayLength \S+ (\S+)/.exec(inside)?.[1]} NonUniform`);
  });

  test("an image that is split from its sampler stays NonUniform", () => {
    const text = fragment(`OpCapability ImageQuery\n${NON_UNIFORM}\n${THREE}
      OpDecorate %alone NonUniform
      %pointer = OpAccessChain %pcombined %maps %i
      %texture = OpLoad %combined %pointer
      %alone = OpImage %image %texture
      %levels = OpImageQueryLevels %uint %alone`);
    const output = listingAfter("--split-combined-image-sampler", text);
    expect(output).toContain(`OpDecorate ${/OpImageQueryLevels \S+ (\S+)/.exec(output)?.[1]} NonUniform`);
  });
});
