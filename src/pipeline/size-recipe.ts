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

const SHRINK: Pipeline = [
  ...ACROSS_CALLS,
  ...passes("inline=50", "promote-parameters"),
  ...TO_SSA,
  ...passes(
    "ccp",
    "combine-access-chains",
    "reduce-load-size",
    "hoist-common-code",
    "sink-common-code",
    "if-conversion",
  ),
  ...SIMPLIFY,
  ...passes("bypass-empty-blocks", "merge-blocks"),
];

const SHARE: Pipeline = passes(
  "eliminate-dead-members",
  "widen-loads",
  "merge-functions",
  "demote-phis",
  "outline-repeats",
  "inline",
  "eliminate-dead-code-aggressive",
  "merge-blocks",
  "remove-duplicates",
  "share-constants",
  "eliminate-dead-const",
);

/** The outer step runs once: it is there to put back a module that has grown. */
export const SMALLEST: Pipeline = [converge([...PREPARE, converge(SHRINK, 4), converge(SHARE, 1)], 1)];
