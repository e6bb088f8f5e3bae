import { expect, test } from "vitest";
import { analysisCounts } from "../../../src/analysis/cache.js";
import { assemble } from "../../../src/api.js";
import { decode } from "../../../src/format/decode.js";
import { passes } from "../../../src/pipeline/pipeline.js";
import { runPipeline } from "../../../src/pipeline/runner.js";
import { withPrelude } from "../../support/fixture.js";

const FUNCTIONS = Array.from(
  { length: 20 },
  (_, index) => `%f_${index} = OpFunction %float None %floatfn
    %b_${index} = OpLabel
    %r_${index} = OpFAdd %float %f1 %f3
    OpReturnValue %r_${index}
    OpFunctionEnd`,
);

test.each([
  ["once for a pass that edits many functions", "OpDecorate %out Invariant", 1],
  ["never in a module without Invariant", "", 0],
])("what feeds an Invariant output is worked out %s", (_, decoration, times) => {
  const body = `${decoration}\n%floatfn = OpTypeFunction %float\nOpStore %out %v\n; functions:\n${FUNCTIONS.join("\n")}`;
  const ir = decode(assemble(withPrelude("vertex", body), { targetEnv: "vulkan1.1" }));
  expect(runPipeline(ir, passes("simplify-instructions"))).toBe(true);
  expect(analysisCounts(ir).find(({ name }) => name === "invariant-slice").computed).toBe(times);
});
