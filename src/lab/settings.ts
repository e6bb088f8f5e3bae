import { locate, type ModuleSource } from "../format/read-module.js";
import type { Ir } from "../ir/ir.js";
import { DEFAULT_PASS_OPTIONS, type PassOptions } from "../passes/pass.js";
import { builtInPasses, type PassRegistry } from "../passes/registry.js";
import { converge, type Pipeline } from "../pipeline/pipeline.js";
import { type OptimizeSettings, settingFlags } from "../pipeline/settings.js";
import { withoutPasses } from "../pipeline/skip-passes.js";
import { fail, SpirvError } from "../spirv/diagnostic.js";
import { soundnessFaults } from "../validate/soundness.js";
import { validateIr } from "../validate/validate.js";

/** Flags that only `spirv-ts-opt` acts on. An experiment refuses them, so as not to ignore them. */
const OPTIMIZER_ONLY = ["printAll", "timeReport", "passLimit", "validateAfterAll", "verifyAfterAll"] as const;

export type OptimizerOnly = (typeof OPTIMIZER_ONLY)[number];

/** The pipeline that the optimizer would run, given these settings. */
export function pipelineWithSettings(
  written: Pipeline,
  settings: OptimizeSettings,
  registry: PassRegistry = builtInPasses,
): Pipeline {
  const unsupported = OPTIMIZER_ONLY.find((key) => settings[key] !== undefined && settings[key] !== false);
  if (unsupported)
    fail(
      "usage/argument",
      `${settingFlags({ [unsupported]: settings[unsupported] })[0]} cannot be used in an experiment`,
    );
  const pipeline = withoutPasses(written, settings.skipPasses ?? [], registry);
  return settings.converge && pipeline.length > 0 ? [converge(pipeline)] : pipeline;
}

/** Refuses what the optimizer would: an invalid module, or without validation one on which a pass might never end. */
export function checkInput(ir: Ir, source: ModuleSource, settings: OptimizeSettings): void {
  const faults = settings.skipValidation ? soundnessFaults(ir) : validateIr(ir, settings);
  if (faults.some(({ severity }) => severity === "error")) throw new SpirvError(locate(faults, source));
}

/** The flags that give these options, without which a pipeline would not replay to the same bytes. */
export function passOptionFlags(options: Partial<PassOptions> = {}): string[] {
  const usual = new Set(settingFlags(settingsOf(DEFAULT_PASS_OPTIONS)));
  return settingFlags(settingsOf({ ...DEFAULT_PASS_OPTIONS, ...options })).filter((flag) => !usual.has(flag));
}

function settingsOf({ targetEnv, maxIdBound, ...rest }: PassOptions): OptimizeSettings {
  return { ...rest, targetEnv: targetEnv.name, limits: { idBound: maxIdBound } };
}
