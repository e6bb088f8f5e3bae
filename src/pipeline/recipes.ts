import { LEGALIZE_HLSL } from "./legalize-recipe.js";
import { type Pipeline, passes } from "./pipeline.js";
import { SMALLEST } from "./size-recipe.js";

export interface Recipe {
  /** The flags that select it. */
  readonly flags: readonly string[];
  readonly summary: string;
  readonly pipeline: Pipeline;
}

/** Cleaning each function before it is inlined makes the copies small. */
const OPTIMIZE = passes(
  "eliminate-dead-functions",
  "scalar-replacement=0",
  "ssa-rewrite",
  "inline-entry-points-exhaustive",
  "eliminate-dead-functions",
  "private-to-local",
  "copy-propagate-arrays",
  "scalar-replacement=0",
  "ssa-rewrite",
  "simplify-instructions",
  "eliminate-dead-branches",
  "scalar-replacement=0",
  "ssa-rewrite",
  "eliminate-dead-code-aggressive",
  "merge-blocks",
  "combine-access-chains",
  "reduce-load-size",
  "redundancy-elimination",
  "if-conversion",
  "simplify-instructions",
  "vector-dce",
  "eliminate-dead-branches",
  "redundancy-elimination",
  "eliminate-dead-code-aggressive",
  "eliminate-dead-members",
  "eliminate-dead-code-aggressive",
  "bypass-empty-blocks",
  "merge-blocks",
);

export const RECIPES: readonly Recipe[] = [
  { flags: ["-O", "--O"], summary: "Optimize for performance.", pipeline: OPTIMIZE },
  { flags: ["-Os", "--Os"], summary: "Optimize for size, with every call inlined.", pipeline: OPTIMIZE },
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
