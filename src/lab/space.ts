import { callsPasses } from "../passes/calls/index.js";
import { controlFlowPasses } from "../passes/control-flow/index.js";
import { deadCodePasses } from "../passes/dead-code/index.js";
import { loopsPasses } from "../passes/loops/index.js";
import { memoryPasses } from "../passes/memory/index.js";
import type { Pass } from "../passes/pass.js";
import { builtInPasses, type PassRegistry } from "../passes/registry.js";
import { sizePasses } from "../passes/size/index.js";
import { valuesPasses } from "../passes/values/index.js";
import { type PassStep, type Pipeline, passes } from "../pipeline/pipeline.js";
import { RECIPES } from "../pipeline/recipes.js";

export interface NamedPipeline {
  readonly name: string;
  readonly pipeline: Pipeline;
}

/** The passes of the other groups strip information, adapt a module to a target or serve experiments, but for these. */
const OTHER_OPTIMIZATIONS = ["outline-repeats", "remove-duplicates", "unify-const", "compact-ids"];

export function isOwnPass(pass: Pass): boolean {
  return builtInPasses.get(pass.name) !== pass;
}

/** The passes that optimize, keep the module's meaning and need no argument; a user's own passes among them. */
export function defaultSearchPasses(registry: PassRegistry = builtInPasses): PassStep[] {
  const groups = [controlFlowPasses, callsPasses, memoryPasses, valuesPasses, deadCodePasses, loopsPasses, sizePasses];
  const optimizing = new Set(groups.flat());
  const isOptimization = (pass: Pass): boolean =>
    optimizing.has(pass) || OTHER_OPTIMIZATIONS.includes(pass.name) || isOwnPass(pass);
  const chosen = registry
    .all()
    .filter((pass) => isOptimization(pass) && !pass.changesMeaning && !pass.argument?.required);
  return passes(...chosen.map((pass) => pass.name));
}

/** -O, -Os and the like. */
export function optimizingRecipes(): NamedPipeline[] {
  return RECIPES.filter(({ flags, isFastMath }) => flags[0].startsWith("-O") && !isFastMath).map(
    ({ flags, pipeline }) => ({
      name: flags[0],
      pipeline,
    }),
  );
}
