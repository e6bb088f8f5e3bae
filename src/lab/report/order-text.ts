import { configLines } from "../../pipeline/config-text.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { RECIPES } from "../../pipeline/recipes.js";
import { type OptimizeSettings, settingFlags } from "../../pipeline/settings.js";

/** One line of flags for a pipeline, from which skipped passes are already gone, with recipes by their names. */
export function orderText(pipeline: Pipeline, settings: OptimizeSettings = {}): string {
  const flagsOf = (steps: Pipeline): string => configLines(steps).reduce((text, line) => `${text}${line.trim()} `, " ");
  let flags = flagsOf(pipeline);
  for (const recipe of RECIPES) {
    // This one also turns a setting on.
    if (recipe.flags[0] === "--legalize-hlsl" && !settings.beforeHlslLegalization) continue;
    flags = flags.replaceAll(flagsOf(recipe.pipeline), ` ${recipe.flags[0]} `);
  }
  return (settingFlags({ ...settings, skipPasses: undefined }).join(" ") + flags).trim();
}
