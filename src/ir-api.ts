import type { Ir } from "./ir/ir.js";
import type { Pipeline } from "./pipeline/pipeline.js";
import { type RunSettings, runPipeline as runSteps } from "./pipeline/runner.js";
import { PIPELINE, RUN_SETTINGS_SHAPE, SETTINGS_SHAPE } from "./pipeline/shapes.js";
import type { Diagnostic } from "./spirv/diagnostic.js";
import { checkOptions, refuseValue } from "./spirv/shape.js";
import type { ValidateOptions } from "./validate/options.js";
import { validateIr as faultsOf } from "./validate/validate.js";

export function checkIr(owner: string, ir: Ir): void {
  if (typeof ir?.dispose !== "function") refuseValue(`${owner}: the module`, "an Ir from loadModule", ir);
}

/** Runs a pipeline on a module in place, and tells whether anything changed. Get the result with `outputBytes`. */
export function runPipeline(ir: Ir, pipeline: Pipeline, settings: RunSettings = {}): boolean {
  checkIr("runPipeline", ir);
  PIPELINE(pipeline, "runPipeline: pipeline");
  checkOptions("runPipeline", settings, RUN_SETTINGS_SHAPE);
  return runSteps(ir, pipeline, settings);
}

/** Every fault of a module. */
export function validateIr(ir: Ir, options: ValidateOptions = {}): Diagnostic[] {
  checkIr("validateIr", ir);
  checkOptions("validateIr", options, SETTINGS_SHAPE);
  return faultsOf(ir, options);
}
