import { type Pipeline, passes, untilFixedPoint } from "./pipeline.js";

/** Each step can expose more to the others, as when unrolling makes an index constant, so they repeat. */
const TRACE_RESOURCES = untilFixedPoint(
  passes(
    "fix-storage-class",
    "scalar-replacement=0",
    "ssa-rewrite",
    "fix-storage-class",
    "interpolate-fixup",
    "ccp",
    "loop-unroll",
    "simplify-instructions",
    "eliminate-dead-branches",
    "eliminate-dead-code-aggressive",
    "copy-propagate-arrays",
    "vector-dce",
    "eliminate-dead-inserts",
    "reduce-load-size",
  ),
);

/**
 * HLSL lets resources pass through structs, variables and calls, and Vulkan does not. Once every use has been traced
 * to the global variable that it came from, the copies are dead.
 */
export const LEGALIZE_HLSL: Pipeline = [
  ...passes(
    "wrap-opkill",
    "eliminate-dead-branches",
    "inline-entry-points-exhaustive",
    "inline-entry-points-opaque",
    "eliminate-dead-functions",
    "private-to-local",
  ),
  TRACE_RESOURCES,
  ...passes("promote-resource-locals"),
  TRACE_RESOURCES,
  ...passes(
    "combine-access-chains",
    "legalize-multidim-array",
    "fix-func-call-param",
    "eliminate-dead-code-aggressive",
    "merge-blocks",
    "remove-unused-interface-variables",
    "dedupe-interlock-invocation",
    "fix-opextinst-opcodes",
  ),
];
