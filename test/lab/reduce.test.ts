import { expect, test } from "vitest";
import { disassemble, validate } from "../../src/api.js";
import { generateModule } from "../../src/lab/generate/generate.js";
import { findFailure, reduce } from "../../src/lab/reduce/reduce.js";
import { passes, repeat } from "../../src/pipeline/pipeline.js";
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
