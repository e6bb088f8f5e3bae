import { expect, test } from "vitest";
import { disassemble, validate } from "../../src/api.js";
import { loadModule } from "../../src/format/read-module.js";
import { generateModule } from "../../src/lab/generate/generate.js";
import { findFailure } from "../../src/lab/reduce/failure.js";
import { reduce } from "../../src/lab/reduce/reduce.js";
import { modulePass } from "../../src/passes/pass.js";
import { passes, repeat } from "../../src/pipeline/pipeline.js";
import { compute } from "../interpret/shaders.js";
import { refusalOf } from "../support/modules.js";
import { WRONG_PASSES } from "../support/wrong-passes.js";

const MODULE = generateModule(1);

test.each([
  ["subtract-for-add", /behaves differently after pass 1 \(--subtract-for-add\)/, 600],
  ["drop-merges", /invalid after pass 1 \(--drop-merges\)/, 400],
  ["throw-up", /no exclusive or/, 400],
])("a failure of --%s is reduced to that pass and a small valid module", (name, message, most) => {
  const pipeline = [...passes("ssa-rewrite"), repeat(2, passes("merge-blocks", name, "ccp"))];
  const reduced = reduce(MODULE, { pipeline, passes: WRONG_PASSES, targetEnv: "vulkan1.1" });
  expect(reduced.pipeline).toEqual(passes(name));
  expect(MODULE.length).toBeGreaterThan(5 * most);
  expect(reduced.module.length).toBeLessThan(most);
  expect(validate(reduced.module, { targetEnv: "vulkan1.1" }).valid).toBe(true);
  expect(findFailure(reduced.module, reduced.pipeline, { passes: WRONG_PASSES })?.message).toMatch(message);
});

test("a test of one's own decides what is kept, and sees only valid modules", () => {
  const reduced = reduce(MODULE, {
    pipeline: passes("ccp", "merge-blocks", "ssa-rewrite"),
    test(module, pipeline) {
      expect(validate(module).valid).toBe(true);
      return (
        disassemble(module).includes("OpUMod") &&
        pipeline.some((step) => "name" in step && step.name === "merge-blocks")
      );
    },
  });
  expect(reduced.pipeline).toEqual(passes("merge-blocks"));
  expect(disassemble(reduced.module).match(/Op(UMod|Label)/g)).toEqual(["OpLabel", "OpUMod"]);
});

test("without a failure there is nothing to reduce", () => {
  expect(refusalOf(() => reduce(MODULE, { pipeline: passes("ccp") }))[0].code).toBe("reduce/no-failure");
});

test("a difference that only haste shows is not what the reducer ends on", () => {
  // The pass loses any store. Without one it only adds a loop, which is long enough to look endless in haste.
  const slow = compute(`%many = OpConstant %uint 2000
    OpBranch %head
    %head = OpLabel
    %i = OpPhi %uint %u0 %entry %next %head
    %next = OpIAdd %uint %i %u1
    %more = OpULessThan %bool %next %many
    OpLoopMerge %done %head None
    OpBranchConditional %more %head %done
    %done = OpLabel`);
  const pass = modulePass({ name: "replace-all", summary: "" }, (ir) => {
    // Reading the buffer would be a difference of its own.
    ir.restore(loadModule(slow.replace(/OpLoad (%\w+) .*/g, "OpUndef $1")));
    // Restoring alone does not count as an edit.
    ir.names.add(ir.functions()[0], "slow");
  });
  const reduced = reduce(compute("OpStore %out %u1"), { pipeline: passes("replace-all"), passes: [pass] });
  expect(disassemble(reduced.module)).toContain("OpStore");
  expect(reduced.failure?.message).toMatch(/offset \d+ was/);
});
