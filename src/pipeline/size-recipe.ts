import { converge, type Pipeline, passes } from "./pipeline.js";

const TO_SSA = passes("private-to-local", "copy-propagate-arrays", "scalar-replacement=0", "ssa-rewrite");

const SIMPLIFY = passes(
  "simplify-instructions",
  "eliminate-dead-branches",
  "redundancy-elimination",
  "vector-dce",
  "eliminate-dead-code-aggressive",
  "merge-blocks",
);

const ACROSS_CALLS = passes("propagate-arguments", "trim-signatures");

/** Every function is made as small as it can be alone, so that the inliner weighs true sizes. */
const PREPARE: Pipeline = [
  ...passes("eliminate-dead-functions", "remove-duplicates", "promote-parameters"),
  ...TO_SSA,
  ...ACROSS_CALLS,
  ...SIMPLIFY,
];

/** `threshold` is the inliner's, in words. */
function shrink(threshold: number): Pipeline {
  return [
    ...ACROSS_CALLS,
    ...passes(`inline=${threshold}`, "promote-parameters"),
    ...TO_SSA,
    ...passes(
      "unroll-short-loops=0",
      "split-phis",
      "ccp",
      "combine-access-chains",
      "hoist-common-code",
      "sink-common-code",
      "if-conversion",
    ),
    ...SIMPLIFY,
    ...passes("bypass-empty-blocks", "merge-blocks"),
  ];
}

/** A wide load keeps its whole struct alive, so members go first. */
const WIDEN = passes(
  "eliminate-dead-members",
  "widen-loads",
  "simplify-instructions",
  "redundancy-elimination",
  "eliminate-dead-code-aggressive",
  "merge-blocks",
);

/** These come last, since they hide code behind calls and variables. */
const SHARE = passes(
  "outline-repeats",
  "inline",
  "eliminate-dead-code-aggressive",
  "merge-blocks",
  "share-constants",
  "eliminate-dead-const",
);

/**
 * Inlined code folds further than the inliner can tell, and the outliner takes back much of what does not, so both
 * thresholds are past the break-even point. The outer step runs once: it is there to put back a module that has grown.
 */
export const SMALLEST: Pipeline = [
  converge([...PREPARE, ...shrink(150), converge(shrink(50), 4), ...WIDEN, converge(SHARE, 2)], 1),
];
