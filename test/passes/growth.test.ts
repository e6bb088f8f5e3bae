// Shapes of code on which a pass could take, or write, far more than it was given. Work is counted, never timed.
import { afterEach, expect, test, vi } from "vitest";
import { assemble, disassemble, optimize, validate } from "../../src/api.js";
import { Uses } from "../../src/ir/uses.js";
import { Estimator } from "../../src/passes/outline/estimate.js";
import { withPrelude } from "../support/fixture.js";

const targetEnv = "vulkan1.1";
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
const compute = (body: string) => assemble(withPrelude("compute", body), { targetEnv });
const constants = (count: number) => lines(count, (i) => `%k${i} = OpConstant %uint ${1000 + 7 * i}`);

afterEach(() => vi.restoreAllMocks());

/** Locals that a switch in a loop updates, one in each case. `extra` goes into each case, and ends in a block. */
function registers(count: number, extra = (_: number) => "") {
  return compute(`${lines(count, (i) => `%v${i} = OpVariable %plocal Function %u1`)}
    %i = OpVariable %plocal Function %u0
    OpBranch %head
    %head = OpLabel
    %n = OpLoad %uint %i
    %more = OpULessThan %bool %n %u16
    OpLoopMerge %done %next None
    OpBranchConditional %more %body %done
    %body = OpLabel
    OpSelectionMerge %join None
    OpSwitch %n %join ${lines(count, (i) => `${i} %case${i}`).replaceAll("\n", " ")}
    ${lines(
      count,
      (i) => `%case${i} = OpLabel
      %a${i} = OpLoad %uint %v${(i + 1) % count}
      %b${i} = OpIAdd %uint %a${i} %x
      OpStore %v${i} %b${i}
      ${extra(i)}
      OpBranch %join`,
    )}
    %join = OpLabel
    OpBranch %next
    %next = OpLabel
    %m = OpIAdd %uint %n %u1
    OpStore %i %m
    OpBranch %head
    %done = OpLabel
    %result = OpLoad %uint %v0
    OpStore %out %result`);
}

function variablesAfter(input: Uint8Array, flags: string): number {
  return disassemble(optimize(input, { flags, targetEnv })).match(/OpVariable \S+ Function/g)?.length ?? 0;
}

test("variables whose phis would be quadratic stay in memory, and no others", () => {
  const large = registers(200);
  expect(optimize(large, { flags: "-O --verify-after-all", targetEnv, print() {} }).length).toBeLessThan(large.length);
  expect(variablesAfter(registers(40), "--ssa-rewrite")).toBe(0);
  const temporary = (i: number) => `%t${i} = OpVariable %plocal Function
    OpStore %t${i} %x
    OpSelectionMerge %fi${i} None
    OpBranchConditional %c %if${i} %fi${i}
    %if${i} = OpLabel
    OpStore %t${i} %y
    OpBranch %fi${i}
    %fi${i} = OpLabel
    %u${i}_ = OpLoad %uint %t${i}
    OpStore %out %u${i}_`;
  expect(variablesAfter(registers(200, temporary), "--ssa-rewrite --verify-after-all")).toBe(200);
});

test("a function may have more returns than a phi has entries", { timeout: 120_000 }, () => {
  const [groups, cases] = [3, 11_000];
  const group = (g: number) => `OpSelectionMerge %after${g} None
    OpSwitch %key %after${g} ${lines(cases, (i) => `${g * cases + i} %r${g}_${i}`).replaceAll("\n", " ")}
    ${lines(cases, (i) => `%r${g}_${i} = OpLabel\nOpReturnValue %u${i % 4}`)}
    %after${g} = OpLabel`;
  // Without structured control flow, every return goes straight to the one exit.
  const text = `OpCapability Kernel\nOpCapability Addresses\nOpCapability Linkage\nOpMemoryModel Physical32 OpenCL
    OpDecorate %outer LinkageAttributes "outer" Export
    %uint = OpTypeInt 32 0\n%type = OpTypeFunction %uint %uint
    ${lines(4, (i) => `%u${i} = OpConstant %uint ${i}`)}
    %pick = OpFunction %uint None %type\n%key = OpFunctionParameter %uint\n%start = OpLabel
    ${lines(groups, group)}
    OpReturnValue %key\nOpFunctionEnd
    %outer = OpFunction %uint None %type\n%given = OpFunctionParameter %uint\n%entry = OpLabel
    %picked = OpFunctionCall %uint %pick %given\nOpReturnValue %picked\nOpFunctionEnd`;
  const output = optimize(text, { flags: "--inline-entry-points-exhaustive --eliminate-dead-functions --ssa-rewrite" });
  expect(validate(output).diagnostics).toEqual([]);
  expect(disassemble(output).match(/OpReturnValue/g)).toHaveLength(1);
});

test("a constant that no instruction could hold is not folded", () => {
  const input = compute(`%length = OpConstant %uint 70000
    %Long = OpTypeArray %uint %length
    %pLong = OpTypePointer Private %Long
    %zeros = OpConstantNull %Long
    %long = OpVariable %pLong Private
    %changed = OpCompositeInsert %Long %u1 %zeros 5
    OpStore %long %changed`);
  expect(disassemble(optimize(input, { flags: "--simplify-instructions --ccp", targetEnv }))).toContain(
    "OpCompositeInsert",
  );
});

test("--private-to-local walks a chain of calls once", () => {
  const workAt = (depth: number): number => {
    const input = compute(`%pglobal = OpTypePointer Private %uint
      ${lines(depth, (i) => `%g${i} = OpVariable %pglobal Private`)}
      %first = OpFunctionCall %void %f0\n; functions:
      ${lines(
        depth,
        (i) => `%f${i} = OpFunction %void None %voidfn\n%l${i} = OpLabel\nOpStore %g${i} %u1
        ${i + 1 < depth ? `%r${i} = OpFunctionCall %void %f${i + 1}` : ""}\nOpReturn\nOpFunctionEnd`,
      )}`);
    const steps = vi.spyOn(Uses.prototype, "first");
    expect(variablesAfter(input, "--private-to-local")).toBe(depth);
    const { length } = steps.mock.calls;
    steps.mockRestore();
    return length;
  };
  expect(workAt(200)).toBeLessThan(5 * workAt(50));
});

/** A chain of conditional steps, each with the constant that `constantAt` picks. */
function steps(count: number, constantAt: (index: number) => number) {
  return compute(`${constants(count)}\n%s0 = OpCopyObject %uint %x\nOpBranch %b0\n%b0 = OpLabel
    ${lines(
      count,
      (i) => `%c${i} = OpULessThan %bool %s${i} %k${constantAt(i)}
      OpSelectionMerge %b${i + 1} None
      OpBranchConditional %c${i} %t${i} %b${i + 1}
      %t${i} = OpLabel
      %m${i} = OpIMul %uint %s${i} %k${constantAt(i)}
      OpBranch %b${i + 1}
      %b${i + 1} = OpLabel
      %s${i + 1} = OpPhi %uint %m${i} %t${i} %s${i} %b${i}`,
    )}
    OpStore %out %s${count}`);
}

test.each([
  ["periodic code", (index: number) => index, 100],
  ["a long repeat with its constants", (index: number) => index % 150, 1000],
])("the outliner prices %s a bounded number of times", (_, constantAt, walks) => {
  const input = steps(300, constantAt);
  const priced = vi.spyOn(Estimator.prototype, "saving");
  expect(optimize(input, { flags: "--outline-repeats --verify-after-all", targetEnv, print() {} }).length).toBeLessThan(
    input.length / 2,
  );
  const positions = priced.mock.calls.reduce((sum, [starts, span]) => sum + starts.length * span, 0);
  expect(positions / (300 * 8)).toBeLessThan(walks);
});
