import type { RuleFamily } from "./context.js";
import { environmentFamilies } from "./environment-families.js";

/** Every family of rules, in the order in which they run. */
export const FAMILIES: readonly RuleFamily[] = [...environmentFamilies];
