import { expect, test, vi } from "vitest";
import { assemble, optimize } from "../../src/api.js";
import { InstMap } from "../../src/ir/tables.js";
import { preservingSteps } from "../../src/lab/random-orders.js";
import { withPrelude } from "../support/fixture.js";

const FUNCTIONS = 40;

const callee = (n: number) =>
  `%f# = OpFunction %uint None %unary
   %a# = OpFunctionParameter %uint
   %entry# = OpLabel
   %local# = OpVariable %toLocal Function
   OpStore %local# %a#
   %toX# = OpAccessChain %toLane %id %u0
   %x# = OpLoad %uint %toX#
   %toY# = OpAccessChain %toLane %id %u1
   %y# = OpLoad %uint %toY#
   OpBranch %header#
   %header# = OpLabel
   %i# = OpPhi %uint %u0 %entry# %next# %latch#
   %more# = OpULessThan %bool %i# %u2
   OpLoopMerge %done# %latch# Unroll
   OpBranchConditional %more# %body# %done#
   %body# = OpLabel
   %less# = OpULessThan %bool %x# %y#
   OpSelectionMerge %joined# None
   OpBranchConditional %less# %then# %joined#
   %then# = OpLabel
   OpStore %local# %i#
   OpBranch %joined#
   %joined# = OpLabel
   OpBranch %latch#
   %latch# = OpLabel
   %next# = OpIAdd %uint %i# %u1
   OpBranch %header#
   %done# = OpLabel
   %result# = OpLoad %uint %local#
   OpReturnValue %result#
   OpFunctionEnd`.replaceAll("#", `_${n}`);

const numbers = Array.from({ length: FUNCTIONS }, (_, n) => n);
const text = `OpDecorate %id BuiltIn LocalInvocationId
  %unary = OpTypeFunction %uint %uint
  %triple = OpTypeVector %uint 3
  %toLocal = OpTypePointer Function %uint
  %toLane = OpTypePointer Input %uint
  %toTriple = OpTypePointer Input %triple
  %id = OpVariable %toTriple Input
  ${numbers.map((n) => `%call_${n} = OpFunctionCall %uint %f_${n} %x\nOpStore %out %call_${n}`).join("\n")}
; functions:
  ${numbers.map(callee).join("\n")}`;
const module = assemble(withPrelude("compute", text).replace('"main"', '"main" %id'), { targetEnv: "vulkan1.1" });

// A table is as large as the module, so one for each function would take quadratic time and memory.
test.each(preservingSteps())("--$name takes no side table for each function", (step) => {
  const cleared = vi.spyOn(InstMap.prototype, "clear");
  optimize(module, { pipeline: [step] });
  const tables = new Set(cleared.mock.contexts).size;
  cleared.mockRestore();
  expect(tables).toBeLessThan(FUNCTIONS / 2);
});
