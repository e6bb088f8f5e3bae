// The library's public surface. All else under src/ may change without notice.
// docs/reference.md is generated from this list, with a section for each comment that begins with ##.

// ## Modules in and out

export { type OptimizeOptions, Optimizer, optimize, type ValidationResult, validate } from "./api.js";
export { type AssembleOptions, assemble } from "./format/assemble.js";
export { type DisassembleOptions, disassemble } from "./format/disassemble.js";
export { loadModule, type ModuleInput, type ReadOptions } from "./format/read-module.js";
export { runPipeline, validateIr } from "./ir-api.js";
export { optimizeStages, StageError, type StagesOptions } from "./optimize-stages.js";
export { outputBytes } from "./pipeline/output.js";
export type { OptimizeSettings } from "./pipeline/settings.js";
export { type SpecConstant, Specializer, type SpecializerOptions, type SpecValues } from "./specializer.js";
export { type Diagnostic, SpirvError } from "./spirv/diagnostic.js";
export type { Limits } from "./spirv/limits.js";
export type { Bytes } from "./spirv/shape.js";
export type { ValidateOptions } from "./validate/options.js";
export { formatDiagnostic, type RenderOptions } from "./validate/render.js";

// ## Pipelines

export { builtInPasses, type PassRegistry } from "./passes/registry.js";
export { configText, pipelineFlags } from "./pipeline/config-text.js";
export { type FlagContext, type ParsedFlags, parseFlags } from "./pipeline/flags.js";
export {
  type ConvergeStep,
  converge,
  type FixedPointStep,
  type PassStep,
  type Pipeline,
  passes,
  type RepeatStep,
  repeat,
  type Step,
  untilFixedPoint,
} from "./pipeline/pipeline.js";
export type { Reproducer } from "./pipeline/reproducer.js";
export type { Hook, PassRun, RunSettings } from "./pipeline/runner.js";

// ## Running and verifying

export {
  type Comparison,
  type Coverage,
  type Difference,
  type EquivOptions,
  equiv,
  type GivenValues,
  type InputSpec,
  type LoadOptions,
  type Output,
  type RunOptions,
  type RunResult,
  run,
} from "./interpret/index.js";
export { generateModule, reduce } from "./lab/api.js";
export type { Failure, FailureOptions } from "./lab/reduce/failure.js";
export type { ReduceOptions, Reduction } from "./lab/reduce/reduce.js";
export type { Verification } from "./pipeline/verify-hook.js";

// ## The laboratory

export type { Ablation, Contribution, Enabling } from "./lab/ablate.js";
export {
  ablate,
  applyPipelinePatches,
  comparePipelines,
  Evaluator,
  editPipeline,
  formatCsv,
  formatTable,
  measureCosts,
  metricsOf,
  type NamedModule,
  recordReport,
  reportPage,
  search,
} from "./lab/api.js";
export type { CompareOptions, Contender, Figures, ModuleResults, PipelineResult } from "./lab/compare/measure.js";
export type { MeanRatio, PipelineComparison, PipelineSummary, Regression } from "./lab/compare/summary.js";
export type { Cost, CostOptions } from "./lab/cost/cost.js";
export type { Patch, PipelineDraft, PipelineEdit } from "./lab/edit.js";
export type { ExperimentSettings, Measurement, Subject } from "./lab/evaluator.js";
export type { Metrics } from "./lab/metrics.js";
export {
  BYTES,
  COMPILE_TIME,
  compressedBytes,
  EXECUTED,
  INSTRUCTIONS,
  type Objective,
  objective,
  type Scorer,
} from "./lab/objectives.js";
export type { CheckSettings } from "./lab/order-checker.js";
export type { Report, ReportStep } from "./lab/report/data.js";
export type { ReportSettings } from "./lab/report/record.js";
export type { SearchOptions } from "./lab/search/plan.js";
export type { Rejection, WinnerCheck } from "./lab/search/referee.js";
export type { Outcome, SearchResult } from "./lab/search/search.js";
export type { Trial } from "./lab/search/trial.js";
export type { SearchControl } from "./lab/search/trial-loop.js";
export type { NamedPipeline } from "./lab/space.js";
export type { Estimate } from "./lab/statistics.js";
export type { Table } from "./lab/table.js";
export { Workbench, type WorkbenchOptions } from "./lab/workbench.js";

// ## Declaring a pass

export {
  badArgument,
  countArgument,
  type FunctionPass,
  functionPass,
  type ModulePass,
  modulePass,
  type Pass,
  type PassArgument,
  type PassContext,
  type PassInfo,
  type PassOptions,
} from "./passes/pass.js";
export { refuse } from "./passes/refusal.js";
export { fail } from "./spirv/diagnostic.js";
export type { TargetEnv } from "./spirv/target-env.js";

// ## The IR

export { instructionPrinter } from "./format/instruction-printer.js";
export { addFunction, addGlobalVariable, addLocalVariable, addPhi, Builder } from "./ir/builder.js";
export type { Constants } from "./ir/constants.js";
export type { Decorations } from "./ir/decorations.js";
export { type EntryPoint, entryPoints, setInterface } from "./ir/entry-points.js";
export type { Features } from "./ir/features.js";
export type { Flow } from "./ir/flow.js";
export { type Block, type Container, type Fn, type Inst, NONE, Role, Section, type Use } from "./ir/handles.js";
export type { History } from "./ir/history.js";
export { type Header, Ir, type ReadonlyIr } from "./ir/ir.js";
export type { Names } from "./ir/names.js";
export { rootPointer, storageOf } from "./ir/pointers.js";
export type { Reader } from "./ir/reader.js";
export type { Syntax } from "./ir/syntax.js";
export { borrowMap, borrowSet, type InstMap, type InstSet, withTables } from "./ir/tables.js";
export { forEachInModule } from "./ir/traversal.js";
export type { Types } from "./ir/types.js";
export type { Uses } from "./ir/uses.js";

// ## Analyses

export { functionAnalysis, moduleAnalysis } from "./analysis/cache.js";
export { type CallGraph, callGraphOf, callSitesOf, isExternallyVisible } from "./analysis/call-graph.js";
export { type Cfg, cfgOf } from "./analysis/cfg.js";
export { type Construct, type Constructs, constructsOf } from "./analysis/constructs.js";
export { type DominatorTree, dominatorsOf, postDominatorsOf } from "./analysis/dominators.js";
export { type Liveness, livenessOf } from "./analysis/liveness.js";
export { type Loop, type Loops, loopsOf } from "./analysis/loops.js";

// ## Legality

export { Liberty } from "./eval/float-modes.js";
export { isUniform, mayBeConvergent, mayBeUndefined } from "./legality/branches.js";
export { isPassable, mayOutline } from "./legality/calls.js";
export { effectsOf, isRemovable } from "./legality/effects.js";
export { carryPrecision, hasPlainSignedness, isLoopTest, mayLoadAsOneValue } from "./legality/forms.js";
export { canChange, isPrivateMemory, type Memory, memoryOf, Overlap } from "./legality/memory.js";
export { type Motion, motionOf } from "./legality/motion.js";
export { mayPass, Passage, valueMayPass } from "./legality/placement.js";
export { Liberties } from "./passes/values/liberties.js";
export { Effect } from "./spirv/opcode-effects.js";

// ## Rewriting

export { type Counterpart, copyLoopBefore } from "./passes/loops/copy-loop.js";
export { addPreheader, isolateLoop } from "./passes/loops/isolate.js";
export { canHavePreheader, entriesOf, type LoopShape, shapeOfLoop } from "./passes/loops/loop-shape.js";
export {
  addBlockAfter,
  fuseBlocks,
  interposeBlock,
  predecessorsOf,
  redirectBranch,
  renamePredecessor,
  splitBlock,
  splitLoopHeader,
  syncPhis,
} from "./passes/rewrite/blocks.js";
export { cloneBlocks, cloneInst } from "./passes/rewrite/clone.js";
export { Inliner } from "./passes/rewrite/inline-call.js";
export { canRepairSsa, repairSsa } from "./passes/rewrite/ssa-repair.js";
export { removeUnreachableBlocks } from "./passes/rewrite/unreachable.js";
export { replaceValue } from "./passes/rewrite/values.js";

// ## Folding

export { foldConstant, numberConstant, repeatsOf } from "./passes/folding.js";
export { numberOf } from "./passes/values/rules/numbers.js";
export { simplifyFunction } from "./passes/values/simplify.js";

// ## The specification's numbers

export {
  BuiltIn,
  Capability,
  Decoration,
  Dim,
  ExecutionMode,
  ExecutionModel,
  FPFastMathMode,
  FunctionControl,
  Glsl,
  GroupOperation,
  ImageOperands,
  LoopControl,
  MemoryAccess,
  MemorySemantics,
  Op,
  OpenCl,
  Scope,
  SelectionControl,
  StorageClass,
} from "./spirv/enums.js";
export { ExtSet, opName } from "./spirv/grammar.js";
