import { decodeSource, locate, type ModuleInput, readModule } from "../format/read-module.js";
import type { Ir } from "../ir/ir.js";
import { SpirvError } from "../spirv/diagnostic.js";
import { BOOLEAN, checkOptions, OBJECT, type Shape, STRING, wholeNumber } from "../spirv/shape.js";
import { VALIDATE_SHAPE, type ValidateOptions } from "../validate/options.js";
import { validateIr } from "../validate/validate.js";
import type { Comparison } from "./compare.js";
import { type EquivOptions, equivIr } from "./equivalence.js";
import { type RunOptions, type RunResult, runIr } from "./run.js";

export type { Comparison, Difference } from "./compare.js";
export { type EquivOptions, equivIr } from "./equivalence.js";
export type { GivenValues, InputSpec } from "./inputs.js";
export type { Coverage } from "./plan.js";
export { type Output, type RunOptions, type RunResult, runIr } from "./run.js";

export interface LoadOptions extends ValidateOptions {
  readonly skipValidation?: boolean;
}

const LOAD_SHAPE: Shape<LoadOptions> = { ...VALIDATE_SHAPE, skipValidation: BOOLEAN };

export const RUN_SHAPE: Shape<RunOptions> = { entryPoint: STRING, inputs: OBJECT, stepLimit: wholeNumber() };

export const EQUIV_SHAPE: Shape<EquivOptions> = {
  strictFloat: BOOLEAN,
  inputs: OBJECT,
  seed: wholeNumber(),
  trials: wholeNumber(),
  stepLimit: wholeNumber(),
};

/** The IR of a binary or of text. Throws a `SpirvError` if it is invalid, since an invalid module has no behaviour. */
export function loadValidModule(input: ModuleInput, options: LoadOptions = {}): Ir {
  const source = readModule(input, options);
  const ir = decodeSource(source);
  const faults = options.skipValidation ? ir.readFaults : validateIr(ir, options);
  if (faults.some(({ severity }) => severity === "error")) throw new SpirvError(locate(faults, source));
  return ir;
}

/** Runs one entry point of a module, on given or seeded inputs. */
export function run(input: ModuleInput, options: RunOptions & LoadOptions = {}): RunResult {
  checkOptions("run", options, { ...RUN_SHAPE, ...LOAD_SHAPE });
  const ir = loadValidModule(input, options);
  const result = runIr(ir, options);
  ir.dispose();
  return result;
}

/** Tests whether `other` behaves as `original` does. It may define what the original leaves undefined. */
export function equiv(original: ModuleInput, other: ModuleInput, options: EquivOptions & LoadOptions = {}): Comparison {
  checkOptions("equiv", options, { ...EQUIV_SHAPE, ...LOAD_SHAPE });
  const modules = [original, other].map((input) => loadValidModule(input, options));
  const comparison = equivIr(modules[0], modules[1], options);
  for (const ir of modules) ir.dispose();
  return comparison;
}
