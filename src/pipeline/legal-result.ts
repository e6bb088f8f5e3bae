import type { ReadonlyIr } from "../ir/ir.js";
import { type Diagnostic, SpirvError } from "../spirv/diagnostic.js";
import { TARGET_ENV_NAMES, targetEnv } from "../spirv/target-env.js";
import type { ValidateOptions } from "../validate/options.js";
import { validateIr } from "../validate/validate.js";

/**
 * For `--require-legal`: fails if a module still has a pattern that only `--before-hlsl-legalization` allows. Most of
 * them are Vulkan's rules, so a universal environment counts as the first Vulkan that takes the module's version.
 */
export function requireLegal(ir: ReadonlyIr, options: ValidateOptions): void {
  const env = targetEnv(options.targetEnv);
  const vulkan = TARGET_ENV_NAMES.map((name) => targetEnv(name)).find(
    (each) => each.api === "vulkan" && each.spirvVersion >= ir.header.version,
  );
  // The layout of blocks depends on the device's features, and no pass here repairs it.
  const strict = {
    ...options,
    targetEnv: (env.api === "universal" ? (vulkan ?? env) : env).name,
    skipBlockLayout: true,
    beforeHlslLegalization: false,
  };
  const faults = validateIr(ir, strict);
  if (faults.length === 0) return;
  const keyOf = ({ word, code, message }: Diagnostic): string => `${word} ${code} ${message}`;
  const others = new Set(validateIr(ir, { ...strict, beforeHlslLegalization: true }).map(keyOf));
  // Offsets count in the result, which is not written.
  const left = faults.filter((fault) => !others.has(keyOf(fault))).map(({ word: _, ...fault }) => fault);
  if (left.length === 0) return;
  const message = `the module is still not legal for Vulkan${adviceOn(left)}`;
  throw new SpirvError([{ severity: "error", code: "pipeline/still-illegal", message }, ...left]);
}

function adviceOn(faults: readonly Diagnostic[]): string {
  const has = (rule: string): boolean => faults.some(({ vuid }) => vuid?.endsWith(rule));
  if (has("OpTypeImage-06924"))
    return ": a resource stays in a variable, as when it is chosen at run time other than by indexing an array";
  return has("None-04667") ? ": --descriptor-scalar-replacement, in the same run, splits a struct of resources" : "";
}
