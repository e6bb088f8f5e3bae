import { configLines } from "../../pipeline/config-text.js";
import { parseFlags } from "../../pipeline/flags.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { RECIPES } from "../../pipeline/recipes.js";
import { type OptimizeSettings, settingFlags } from "../../pipeline/settings.js";

/** One line of flags for a pipeline, from which skipped passes are already gone, with recipes by their names. */
export function orderText(pipeline: Pipeline, settings: OptimizeSettings = {}): string {
  const flagsOf = (steps: Pipeline): string => configLines(steps).reduce((text, line) => `${text}${line.trim()} `, " ");
  const given = settingFlags({ ...settings, skipPasses: undefined });
  let flags = flagsOf(pipeline);
  for (const recipe of RECIPES) {
    // A recipe's flag can also turn settings on, and then stands for its passes only where those are on.
    if (settingFlags(parseFlags([recipe.flags[0]]).settings).some((flag) => !given.includes(flag))) continue;
    flags = flags.replaceAll(flagsOf(recipe.pipeline), ` ${recipe.flags[0]} `);
  }
  return (given.join(" ") + flags).trim();
}
