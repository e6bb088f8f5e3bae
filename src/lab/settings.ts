import { locate, type ModuleSource } from "../format/read-module.js";
import type { Ir } from "../ir/ir.js";
import { DEFAULT_PASS_OPTIONS, type PassOptions } from "../passes/pass.js";
import { converge, type Pipeline } from "../pipeline/pipeline.js";
import type { OptimizeSettings } from "../pipeline/settings.js";
import { fail, SpirvError } from "../spirv/diagnostic.js";
import { soundnessFaults } from "../validate/soundness.js";
import { validateIr } from "../validate/validate.js";

/** Flags that only `spirv-ts-opt` acts on. An experiment refuses them, so as not to ignore them. */
const OPTIMIZER_ONLY = ["printAll", "timeReport", "passLimit", "validateAfterAll", "verifyAfterAll"] as const;

export type OptimizerOnly = (typeof OPTIMIZER_ONLY)[number];

function flagNamed(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The pipeline that the optimizer would run, given these settings. */
export function pipelineWithSettings(pipeline: Pipeline, settings: OptimizeSettings): Pipeline {
  const unsupported = OPTIMIZER_ONLY.find((key) => settings[key] !== undefined);
  if (unsupported) fail("usage/argument", `${flagNamed(unsupported)} cannot be used in an experiment`);
  return settings.converge && pipeline.length > 0 ? [converge(pipeline)] : pipeline;
}

/** Refuses what the optimizer would: an invalid module, or without validation one on which a pass might never end. */
export function checkInput(ir: Ir, source: ModuleSource, settings: OptimizeSettings): void {
  const faults = settings.skipValidation ? soundnessFaults(ir) : validateIr(ir, settings);
  if (faults.some(({ severity }) => severity === "error")) throw new SpirvError(locate(faults, source));
}

/** The flags that give these options, without which a pipeline would not replay to the same bytes. */
export function passOptionFlags(options: Partial<PassOptions> = {}): string[] {
  const shown = (value: PassOptions[keyof PassOptions]): unknown => (typeof value === "object" ? value.name : value);
  return (Object.keys(DEFAULT_PASS_OPTIONS) as (keyof PassOptions)[]).flatMap((key) => {
    const [value, usual] = [options[key] ?? DEFAULT_PASS_OPTIONS[key], DEFAULT_PASS_OPTIONS[key]].map(shown);
    return value === usual ? [] : [value === true ? flagNamed(key) : `${flagNamed(key)}=${value}`];
  });
}
