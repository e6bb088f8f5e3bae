// The library's public surface. All else under src/ may change without notice.

export { functionAnalysis, moduleAnalysis } from "./analysis/cache.js";
export * from "./analysis/call-graph.js";
export { Cfg, cfgOf, structuralCfgOf } from "./analysis/cfg.js";
export * from "./analysis/constructs.js";
export * from "./analysis/dominators.js";
export { perBlock } from "./analysis/graph.js";
export * from "./analysis/loops.js";
export * from "./api.js";
export { instructionPrinter } from "./format/instruction-printer.js";
export { loadModule, type ModuleInput, type ReadOptions } from "./format/read-module.js";
export {
  type Comparison,
  type Coverage,
  type Difference,
  type EquivOptions,
  equiv,
  type GivenValues,
  type InputSpec,
  type Output,
  type RunOptions,
  type RunResult,
  run,
} from "./interpret/index.js";
export * from "./ir/builder.js";
export * from "./ir/entry-points.js";
export { type Block, type Container, type Fn, type Inst, NONE, Role, Section, type Use } from "./ir/handles.js";
export { type Header, Ir } from "./ir/ir.js";
export * from "./ir/tables.js";
export { forEachInModule, forEachWithin, moduleWords } from "./ir/traversal.js";
export { equivIr, runIr, runPipeline, validateIr } from "./ir-api.js";
export * from "./lab/index.js";
export * from "./legality/effects.js";
export * from "./passes/pass.js";
export { builtInPasses, PASS_GROUPS, PassRegistry } from "./passes/registry.js";
export { configText, pipelineFlags } from "./pipeline/config-text.js";
export { type FlagContext, type ParsedFlags, parseFlags } from "./pipeline/flags.js";
export { type PassMeasurement, PassTimer } from "./pipeline/hooks.js";
export { outputBytes } from "./pipeline/output.js";
export * from "./pipeline/pipeline.js";
export { RECIPES, type Recipe, recipeFor } from "./pipeline/recipes.js";
export type { Reproducer } from "./pipeline/reproducer.js";
export type { Hook, PassRun, RunSettings } from "./pipeline/runner.js";
export type { OptimizeSettings } from "./pipeline/settings.js";
export { BehaviourError, type Verification, Verifier } from "./pipeline/verify-hook.js";
export * from "./specializer.js";
export { type Diagnostic, fail, SpirvError } from "./spirv/diagnostic.js";
export { BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass } from "./spirv/enums.js";
export { ExtSet, opName } from "./spirv/grammar.js";
export { type Limits, UNIVERSAL_LIMITS } from "./spirv/limits.js";
export { TARGET_ENV_NAMES, type TargetEnv } from "./spirv/target-env.js";
export type { ValidateOptions } from "./validate/options.js";
export { formatDiagnostic, type RenderOptions } from "./validate/render.js";
