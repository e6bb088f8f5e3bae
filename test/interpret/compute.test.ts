import { expect, test } from "vitest";
import { run } from "../../src/interpret/index.js";
import { refusalOf } from "../support/modules.js";
import { BUFFER, compute, outputsOf, workgroup } from "./shaders.js";

const SWAPPING_LOOP = compute(`
  OpBranch %head
  %head = OpLabel
  %p = OpPhi %uint %x %entry %q %head
  %q = OpPhi %uint %y %entry %p %head
  %i = OpPhi %uint %u0 %entry %next %head
  %next = OpIAdd %uint %i %u1
  %more = OpULessThan %bool %next %x
  OpLoopMerge %done %head None
  OpBranchConditional %more %head %done
  %done = OpLabel
  OpStore %out %p`);

test("phis take their values all at once", () => {
  expect(outputsOf(SWAPPING_LOOP, { [BUFFER]: [4, 9] })[BUFFER]).toEqual([9]);
  expect(outputsOf(SWAPPING_LOOP, { [BUFFER]: [3, 9] })[BUFFER]).toEqual([3]);
});

test("of two cases with one literal, the first is taken", () => {
  const module = compute(`
    OpSelectionMerge %done None
    OpSwitch %u0 %done 0 %first 0 %done
    %first = OpLabel
    OpStore %out %u2
    OpBranch %done
    %done = OpLabel`);
  expect(outputsOf(module)[BUFFER]).toEqual([2]);
});

test("instructions are counted, but not labels and merges; a step limit ends a long run", () => {
  const inputs = { values: { [BUFFER]: [10, 0] } };
  expect(run(SWAPPING_LOOP, { inputs })).toMatchObject({
    executed: 7 + 10 * 6 + 2,
    coverage: { reached: 3, blocks: 3 },
  });
  expect(run(SWAPPING_LOOP, { inputs, stepLimit: 50 }).status).toBe("step-limit");
});

test("the inputs that a run reports repeat it under another seed", () => {
  const first = run(SWAPPING_LOOP, { inputs: { seed: 4 } });
  expect(run(SWAPPING_LOOP, { inputs: { ...first.inputs, seed: 5 } }).outputs).toEqual(first.outputs);
});

test("undefined values spread, and deciding by one is undefined behaviour", () => {
  const start = "%v = OpVariable %plocal Function\n%unset = OpLoad %uint %v\n";
  expect(outputsOf(compute(`${start}%sum = OpIAdd %uint %unset %x\nOpStore %out %sum`))[BUFFER]).toEqual([null]);
  expect(outputsOf(compute(`${start}%none = OpBitwiseAnd %uint %unset %u0\nOpStore %out %none`))[BUFFER]).toEqual([0]);
  const branch = "OpSelectionMerge %end None\nOpSwitch %unset %end\n%end = OpLabel";
  expect(run(compute(start + branch)).status).toBe("undefined-behaviour");
});

test("a uniform block does not see stores to a storage buffer with the same binding", () => {
  const module = compute(`
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %block DescriptorSet 0
    OpDecorate %block Binding 0
    %Block = OpTypeStruct %uint
    %pBlock = OpTypePointer Uniform %Block
    %pmember = OpTypePointer Uniform %uint
    %block = OpVariable %pBlock Uniform
    OpStore %px %y
    %member = OpAccessChain %pmember %block %u0
    %first = OpLoad %uint %member
    OpStore %out %first`);
  expect(outputsOf(module, { [BUFFER]: [4, 9] })[BUFFER]).toEqual([9, 4]);
});

test("a store out of bounds is undefined behaviour", () => {
  const module = compute(`
    %pair = OpTypeArray %uint %u2
    %ppair = OpTypePointer Function %pair
    %v = OpVariable %ppair Function
    %element = OpAccessChain %plocal %v %x
    OpStore %element %y`);
  const statusAt = (index: number) => run(module, { inputs: { values: { [BUFFER]: [index] } } }).status;
  expect([1, 2].map(statusAt)).toEqual(["finished", "undefined-behaviour"]);
});

test.each([
  ["ColMajor", 8],
  ["RowMajor", 5],
])("a %s matrix in push constants follows its offset and stride", (order, expected) => {
  const module = compute(`
    OpDecorate %Push Block
    OpMemberDecorate %Push 0 Offset 16
    OpMemberDecorate %Push 0 MatrixStride 16
    OpMemberDecorate %Push 0 ${order}
    %vec2 = OpTypeVector %float 2
    %mat2 = OpTypeMatrix %vec2 2
    %Push = OpTypeStruct %mat2
    %pPush = OpTypePointer PushConstant %Push
    %push = OpVariable %pPush PushConstant
    %whole = OpLoad %Push %push
    %cell = OpCompositeExtract %float %whole 0 1 0
    %word = OpConvertFToU %uint %cell
    OpStore %out %word`);
  expect(outputsOf(module, { "push constants": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] })[BUFFER]).toEqual([expected]);
});

test("specialization constants keep their defaults or take given values, and can size arrays", () => {
  const module = compute(`
    OpDecorate %n SpecId 7
    %n = OpSpecConstant %uint 3
    %twice = OpSpecConstantOp %uint IMul %n %u2
    %array = OpTypeArray %uint %twice
    %parray = OpTypePointer Function %array
    %v = OpVariable %parray Function
    %element = OpAccessChain %plocal %v %u4
    OpStore %element %twice
    %back = OpLoad %uint %element
    OpStore %out %back`);
  expect(outputsOf(module)[BUFFER]).toEqual([6]);
  expect(outputsOf(module, { "SpecId 7": 10 })[BUFFER]).toEqual([20]);
  expect(() => outputsOf(module, { "SpecId 7": 2 })).toThrow(/out of bounds/);
});

test("buffer addresses reach one memory, in which 8- and 64-bit accesses overlap", () => {
  const module = compute(`
    OpCapability Int64
    OpCapability Int8
    OpCapability StorageBuffer8BitAccess
    OpCapability PhysicalStorageBufferAddresses
    OpExtension "SPV_KHR_physical_storage_buffer"
    OpExtension "SPV_KHR_8bit_storage"
    %ulong = OpTypeInt 64 0
    %byte = OpTypeInt 8 0
    %plong = OpTypePointer PhysicalStorageBuffer %ulong
    %pbyte = OpTypePointer PhysicalStorageBuffer %byte
    %base = OpConstant %ulong 4096
    %sixth = OpConstant %ulong 4101
    %bits = OpConstant %ulong 0x0807060504030201
    %wide = OpConvertUToPtr %plong %base
    OpStore %wide %bits Aligned 8
    %narrow = OpConvertUToPtr %pbyte %sixth
    %read = OpLoad %byte %narrow Aligned 1
    %word = OpUConvert %uint %read
    OpStore %out %word`).replace("Logical", "PhysicalStorageBuffer64");
  expect(outputsOf(module)).toEqual({ [BUFFER]: [6], memory: ["578437695752307201"] });
});

test("shared memory is seen by the whole workgroup after a barrier, and not before", () => {
  const reversing = (barrier: string) =>
    workgroup(
      16,
      `
    %u15 = OpConstant %uint 15
    %semantics = OpConstant %uint 0x108
    %array = OpTypeArray %uint %u16
    %parray = OpTypePointer Workgroup %array
    %pshared = OpTypePointer Workgroup %uint
    %shared = OpVariable %parray Workgroup
    %own = OpAccessChain %pshared %shared %id
    OpStore %own %id
    ${barrier}
    %mirror = OpISub %uint %u15 %id
    %other = OpAccessChain %pshared %shared %mirror
    %value = OpLoad %uint %other
    OpStore %mine %value`,
    );
  const reversed = Array.from({ length: 16 }, (_, index) => 15 - index);
  expect(outputsOf(reversing("OpControlBarrier %u2 %u2 %semantics"))[BUFFER]).toEqual(reversed);
  expect(outputsOf(reversing(""))[BUFFER]).toContain(null);
});

test("atomics accumulate over a dispatch", () => {
  const module = workgroup(4, "%old = OpAtomicIAdd %uint %px %u1 %u0 %id");
  expect(outputsOf(module, { [BUFFER]: [100] }, { workgroups: [3, 2] })[BUFFER]).toEqual([100 + 6 * 6]);
});

const SUBGROUP_CAPABILITIES = ["", "Arithmetic", "Ballot", "Shuffle", "ShuffleRelative", "Clustered", "Quad"]
  .map((name) => `OpCapability GroupNonUniform${name}`)
  .join("\n");

test.each([
  ["IAdd %uint %u3 Reduce %id", [6, 6, 6, 6]],
  ["IAdd %uint %u3 InclusiveScan %id", [0, 1, 3, 6]],
  ["UMin %uint %u3 ExclusiveScan %id", [0xffffffff, 0, 0, 0]],
  ["UMax %uint %u3 ClusteredReduce %id %u2", [1, 1, 3, 3]],
  ["ShuffleXor %uint %u3 %id %u1", [1, 0, 3, 2]],
  ["ShuffleDown %uint %u3 %id %u1", [1, 2, 3, null]],
  ["Broadcast %uint %u3 %id %u2", [2, 2, 2, 2]],
  ["QuadSwap %uint %u3 %id %u1", [2, 3, 0, 1]],
])("OpGroupNonUniform%s", (operation, expected) => {
  const module = workgroup(4, `${SUBGROUP_CAPABILITIES}\n%r = OpGroupNonUniform${operation}\nOpStore %mine %r`);
  expect(outputsOf(module)[BUFFER]).toEqual(expected);
});

test("invocations meet only in the same round of a loop, and all again after it", () => {
  const module = workgroup(
    4,
    `${SUBGROUP_CAPABILITIES}
    OpBranch %head
    %head = OpLabel
    %i = OpPhi %uint %u0 %entry %next %latch
    OpLoopMerge %done %latch None
    OpBranch %body
    %body = OpLabel
    %half = OpShiftRightLogical %uint %id %u1
    %leaves = OpIEqual %bool %i %half
    OpBranchConditional %leaves %leaving %latch
    %leaving = OpLabel
    %inside = OpGroupNonUniformIAdd %uint %u3 Reduce %id
    OpBranch %done
    %latch = OpLabel
    %next = OpIAdd %uint %i %u1
    OpBranch %head
    %done = OpLabel
    %after = OpGroupNonUniformIAdd %uint %u3 Reduce %u16
    %both = OpIAdd %uint %inside %after
    OpStore %mine %both`,
  );
  expect(outputsOf(module)[BUFFER]).toEqual([65, 65, 69, 69]);
});

test("a storage image holds what was written to it", () => {
  const module = compute(`
    OpDecorate %picture DescriptorSet 1
    OpDecorate %picture Binding 2
    %uvec2 = OpTypeVector %uint 2
    %uvec4 = OpTypeVector %uint 4
    %Image = OpTypeImage %uint 2D 0 0 0 2 R32ui
    %pImage = OpTypePointer UniformConstant %Image
    %ptexel = OpTypePointer Image %uint
    %picture = OpVariable %pImage UniformConstant
    %where = OpConstantComposite %uvec2 %u3 %u4
    %image = OpLoad %Image %picture
    OpImageWrite %image %where %x
    %texel = OpImageTexelPointer %ptexel %picture %where %u0
    %old = OpAtomicIAdd %uint %texel %u1 %u0 %y
    %read = OpImageRead %uvec4 %image %where
    %red = OpCompositeExtract %uint %read 0
    OpStore %out %red`);
  const { outputs } = run(module, { inputs: { values: { [BUFFER]: [20, 22] } } });
  expect(outputs[BUFFER][0].value).toBe(42);
  expect(outputs["texels of image set 1 binding 2"]).toMatchObject([
    { place: "texel (3, 4, 0) component 0", value: 42 },
  ]);
});

test.each([
  [{ sead: 1 }, /field "sead"/],
  [{ seed: -1 }, /seed: expected a whole number/],
  [{ workgroups: [1, 0] }, /workgroups/],
  [{ values: { a: [1, "two"] } }, /values\["a"\]\[1\]: expected a number/],
  [{ values: { a: { first: 1 } } }, /an offset as the key/],
])("bad inputs %j are refused", (inputs, message) => {
  expect(refusalOf(() => run(SWAPPING_LOOP, { inputs: inputs as never }))[0].message).toMatch(message);
});
