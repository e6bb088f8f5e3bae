import type { RuleFamily } from "./context.js";

/** The rules about how a module meets its execution environment: memory, resources, stages and interfaces. */
export const environmentFamilies: readonly RuleFamily[] = [];
