import { type Pipeline, passes } from "./pipeline.js";

export interface Recipe {
  /** The flags that select it. */
  readonly flags: readonly string[];
  readonly summary: string;
  readonly pipeline: Pipeline;
}

export const RECIPES: readonly Recipe[] = [
  { flags: ["-O", "--O"], summary: "Optimize for performance.", pipeline: passes() },
  { flags: ["-Os", "--Os"], summary: "Optimize for size, with every call inlined.", pipeline: passes() },
];

export function recipeFor(flag: string): Recipe | undefined {
  return RECIPES.find((recipe) => recipe.flags.includes(flag));
}
