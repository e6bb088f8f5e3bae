import { FAST_MATH } from "./fast-recipe.js";
import { LEGALIZE_HLSL } from "./legalize-recipe.js";
import { type Pipeline, passes } from "./pipeline.js";
import { SMALLEST } from "./size-recipe.js";

export interface Recipe {
  /** The flags that select it. */
  readonly flags: readonly string[];
  readonly summary: string;
  readonly pipeline: Pipeline;
  /** It trades rounding for speed, so no search or comparison picks it unasked. */
  readonly isFastMath?: boolean;
}

/** One function in SSA form. Each function is cleaned before it is inlined, which makes the copies small. */
const FLATTEN = passes(
  "eliminate-dead-functions",
  "scalar-replacement=0",
  "ssa-rewrite",
  "simplify-instructions",
  "inline-entry-points-exhaustive",
  "eliminate-dead-functions",
  "private-to-local",
  "copy-propagate-arrays",
  "scalar-replacement=0",
  "ssa-rewrite",
  "simplify-instructions",
  "eliminate-dead-branches",
);

/** Folding has made more indices constant, so more variables can go. */
const PRUNE = passes("scalar-replacement=0", "ssa-rewrite", "reduce-load-size");

const REDUCE = passes(
  "merge-blocks",
  "if-conversion",
  "redundancy-elimination",
  "simplify-instructions",
  "eliminate-dead-branches",
);

const TIDY = passes("eliminate-dead-code-aggressive", "bypass-empty-blocks", "merge-blocks");

/** A loop that is not unrolled keeps its mark, so the driver can still do it. */
const FASTEST: Pipeline = [
  ...FLATTEN,
  ...passes("loop-unroll=256", "unroll-short-loops"),
  ...PRUNE,
  ...REDUCE,
  ...TIDY,
];

/** As with spirv-opt, this recipe drops unused block members, which reflection can notice, and -O does not. */
const SMALL: Pipeline = [
  ...FLATTEN,
  ...passes("unroll-short-loops=0"),
  ...PRUNE,
  ...passes("eliminate-dead-code-aggressive", "combine-access-chains", "hoist-common-code"),
  ...REDUCE,
  ...passes("eliminate-dead-members", "sink-common-code", "vector-dce"),
  ...TIDY,
  ...passes("remove-duplicates"),
];

export const RECIPES: readonly Recipe[] = [
  { flags: ["-O", "--O"], summary: "Optimize for performance.", pipeline: FASTEST },
  {
    flags: ["-Ofast", "--Ofast"],
    summary: "Like -O, and reorder float arithmetic where that saves work on the GPU. It changes rounding.",
    pipeline: [...FASTEST, ...FAST_MATH],
    isFastMath: true,
  },
  { flags: ["-Os", "--Os"], summary: "Optimize for size, with every call inlined.", pipeline: SMALL },
  {
    flags: ["-Oz", "--Oz"],
    summary: "Optimize for the smallest size, keeping and making calls where they pay.",
    pipeline: SMALLEST,
  },
  {
    flags: ["--legalize-hlsl"],
    summary: "Make the output of an HLSL front end valid for Vulkan.",
    pipeline: LEGALIZE_HLSL,
  },
];

export function recipeFor(flag: string): Recipe | undefined {
  return RECIPES.find((recipe) => recipe.flags.includes(flag));
}
