import { DEFAULT_PASS_OPTIONS, type PassOptions } from "../passes/pass.js";
import { fail } from "../spirv/diagnostic.js";
import type { Limits } from "../spirv/limits.js";
import { targetEnv } from "../spirv/target-env.js";
import type { DescriptorKind, ValidateOptions } from "../validate/options.js";
import { countRow, listRow, type Mutable, type OptionRow, parseCount, switchRow } from "./option-table.js";

/** Everything that flags can say besides which passes run. Each is named after its flag. */
export interface OptimizeSettings extends ValidateOptions, Partial<Omit<PassOptions, "targetEnv">> {
  readonly skipValidation?: boolean;
  /** Fail if the result has a pattern that only `beforeHlslLegalization` allows. */
  readonly requireLegal?: boolean;
  readonly validateAfterAll?: boolean;
  /** Implies `validateAfterAll`, unless validation is skipped. */
  readonly verifyAfterAll?: boolean;
  readonly printAll?: boolean;
  readonly timeReport?: boolean;
  /** Repeat the whole pipeline while the module shrinks. */
  readonly converge?: boolean;
  readonly passLimit?: number;
  /** The names of passes to leave out, wherever the flags, a recipe or the pipeline has them. */
  readonly skipPasses?: readonly string[];
}

export function passOptionsOf(settings: OptimizeSettings): PassOptions {
  return {
    targetEnv: targetEnv(settings.targetEnv),
    strictFloat: settings.strictFloat ?? false,
    preserveBindings: settings.preserveBindings ?? false,
    preserveInterface: settings.preserveInterface ?? false,
    preserveSpecConstants: settings.preserveSpecConstants ?? false,
    loopPeelingThreshold: settings.loopPeelingThreshold ?? DEFAULT_PASS_OPTIONS.loopPeelingThreshold,
    maxIdBound: settings.limits?.idBound ?? settings.maxIdBound ?? DEFAULT_PASS_OPTIONS.maxIdBound,
  };
}

export const TARGET_ENV_ROW: OptionRow<{ targetEnv?: string }> = {
  flags: ["--target-env"],
  value: "ENV",
  summary: "The environment: spv1.0 to spv1.6 (the default), vulkan1.0 to vulkan1.4, or an OpenCL or OpenGL version.",
  apply(settings, value) {
    settings.targetEnv = targetEnv(value).name;
  },
  read: (settings) => settings.targetEnv,
};

function limitRow(flag: string, key: keyof Limits, what: string): OptionRow<Mutable<OptimizeSettings>> {
  return {
    flags: [flag],
    value: "N",
    summary: `The limit on ${what}.`,
    apply(settings, value) {
      settings.limits = { ...settings.limits, [key]: parseCount(flag, value, 0) };
    },
    read: (settings) => settings.limits?.[key],
  };
}

function descriptorLayoutRow(kind: DescriptorKind): OptionRow<Mutable<OptimizeSettings>> {
  return {
    flags: [`--${kind}-descriptor-layout`],
    value: "SIZE:ALIGNMENT",
    summary: `Check descriptor heaps against this layout of ${kind} descriptors.`,
    apply(settings, value, flag) {
      const parts = value.split(":");
      if (parts.length !== 2) fail("usage/argument", `${flag} takes SIZE:ALIGNMENT`);
      const [size, alignment] = parts.map((part) => parseCount(flag, part, 1));
      settings.descriptorLayouts = { ...settings.descriptorLayouts, [kind]: { size, alignment } };
    },
    read(settings) {
      const layout = settings.descriptorLayouts?.[kind];
      return layout && `${layout.size}:${layout.alignment}`;
    },
  };
}

/** The options of spirv-val. */
export const VALIDATOR_ROWS: readonly OptionRow<Mutable<OptimizeSettings>>[] = [
  TARGET_ENV_ROW,
  switchRow("--relax-logical-pointer", "relaxLogicalPointer", "Allow variables and results of pointer type."),
  switchRow("--relax-block-layout", "relaxBlockLayout", "Use the layout rules of VK_KHR_relaxed_block_layout."),
  switchRow(
    "--uniform-buffer-standard-layout",
    "uniformBufferStandardLayout",
    "Let uniform buffers be laid out like storage buffers.",
  ),
  switchRow("--scalar-block-layout", "scalarBlockLayout", "Use the layout rules of VK_EXT_scalar_block_layout."),
  switchRow("--workgroup-scalar-block-layout", "workgroupScalarBlockLayout", "Use scalar layout in Workgroup blocks."),
  switchRow("--skip-block-layout", "skipBlockLayout", "Do not check the layout of blocks."),
  switchRow("--relax-struct-store", "relaxStructStore", "Allow a store between structs of the same layout."),
  switchRow("--allow-localsizeid", "allowLocalSizeId", "Allow LocalSizeId in any environment."),
  switchRow("--allow-offset-texture-operand", "allowOffsetTextureOperand", "Allow Offset on any image instruction."),
  switchRow("--allow-vulkan-32-bit-bitwise", "allowVulkan32BitBitwise", "Allow bit operations at any width in Vulkan."),
  switchRow("--before-hlsl-legalization", "beforeHlslLegalization", "Allow the patterns that --legalize-hlsl repairs."),
  ...(["buffer", "image", "sampler", "tensor"] as const).map(descriptorLayoutRow),
  limitRow("--max-struct-members", "structMembers", "the members of a struct"),
  limitRow("--max-struct-depth", "structDepth", "the nesting of structs"),
  limitRow("--max-local-variables", "localVariables", "the variables of a function"),
  limitRow("--max-global-variables", "globalVariables", "global variables"),
  limitRow("--max-switch-branches", "switchBranches", "the cases of a switch"),
  limitRow("--max-function-args", "functionArgs", "the parameters of a function"),
  limitRow("--max-control-flow-nesting-depth", "controlFlowNestingDepth", "the nesting of control flow"),
  limitRow("--max-access-chain-indexes", "accessChainIndexes", "the indexes of an access chain"),
  limitRow("--max-id-bound", "idBound", "the id bound of the input and the output (4194303 by default)"),
];

/** The options that steer passes and the pipeline. */
export const OPTIMIZER_ROWS: readonly OptionRow<Mutable<OptimizeSettings>>[] = [
  switchRow("--strict-float", "strictFloat", "Take no liberties with floats: results stay the same bit for bit."),
  switchRow("--preserve-bindings", "preserveBindings", "Keep unused variables that have a binding."),
  switchRow("--preserve-interface", "preserveInterface", "Keep unused variables on entry point interfaces."),
  switchRow("--preserve-spec-constants", "preserveSpecConstants", "Keep unused specialization constants."),
  countRow("--loop-peeling-threshold", "loopPeelingThreshold", 1, "How many instructions loop peeling may add."),
  listRow("--skip-pass NAME", "skipPasses", "Leave the pass NAME out of every recipe and group. It may be repeated."),
  switchRow("--converge", "converge", "Repeat the whole pipeline while the module shrinks."),
  countRow("--pass-limit", "passLimit", 0, "Stop after N passes, to find the one at fault."),
  switchRow("--skip-validation", "skipValidation", "Do not validate the input."),
  switchRow("--require-legal", "requireLegal", "Fail if the result still needs --legalize-hlsl, which implies this."),
  switchRow("--validate-after-all", "validateAfterAll", "Validate after each pass, and name the one at fault."),
  switchRow(
    "--verify-after-all",
    "verifyAfterAll",
    "Run the module after each pass, and name the first to alter its behaviour.",
  ),
  switchRow("--print-all", "printAll", "Print the module before each pass and after the last, on standard error."),
  switchRow("--time-report", "timeReport", "Print each pass's time, effect and use of analyses, on standard error."),
];

/** The flags that give these settings. */
export function settingFlags(settings: OptimizeSettings): string[] {
  return [...VALIDATOR_ROWS, ...OPTIMIZER_ROWS].flatMap((row) => {
    const [flag, value] = [row.flags[0], row.read?.(settings)];
    if (value === undefined || value === false) return [];
    return value === true ? [flag] : [value].flat().map((each) => `${flag}=${each}`);
  });
}
