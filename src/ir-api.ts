// The library's functions on a loaded module. They check a caller's arguments, which the layers below take on trust.
import type { Comparison } from "./interpret/compare.js";
import { equivIr as compareModules, type EquivOptions } from "./interpret/equivalence.js";
import { EQUIV_SHAPE, RUN_SHAPE } from "./interpret/index.js";
import { type RunOptions, type RunResult, runIr as runEntryPoint } from "./interpret/run.js";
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

/** Runs one entry point of a valid module, on given or seeded inputs. */
export function runIr(ir: Ir, options: RunOptions = {}): RunResult {
  checkIr("runIr", ir);
  checkOptions("runIr", options, RUN_SHAPE);
  return runEntryPoint(ir, options);
}

/** Tests whether `other` behaves as `original` does. It may define what the original leaves undefined. */
export function equivIr(original: Ir, other: Ir, options: EquivOptions = {}): Comparison {
  for (const ir of [original, other]) checkIr("equivIr", ir);
  checkOptions("equivIr", options, EQUIV_SHAPE);
  return compareModules(original, other, options);
}
