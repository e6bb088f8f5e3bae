import { encode } from "./format/encode.js";
import {
  contentOf,
  decodeSource,
  locate,
  type ModuleInput,
  type ModuleSource,
  readModule,
} from "./format/read-module.js";
import type { Ir } from "./ir/ir.js";
import { lowerDebugInfo } from "./passes/debug/lower.js";
import type { PassOptions } from "./passes/pass.js";
import { builtInPasses, type PassRegistry } from "./passes/registry.js";
import { parseFlags } from "./pipeline/flags.js";
import {
  listing,
  PassTimer,
  printBeforeEach,
  SpecializationCheck,
  timeReport,
  validateAfterEach,
} from "./pipeline/hooks.js";
import { requireLegal } from "./pipeline/legal-result.js";
import { OPTIMIZE_SHAPE, type OptimizeOptions } from "./pipeline/optimize-options.js";
import { converge, type Pipeline } from "./pipeline/pipeline.js";
import { ReproducerHook } from "./pipeline/reproducer.js";
import { runPipeline } from "./pipeline/runner.js";
import { passOptionsOf } from "./pipeline/settings.js";
import { SETTINGS_SHAPE } from "./pipeline/shapes.js";
import { withoutPasses } from "./pipeline/skip-passes.js";
import { Verifier, verificationSummary, verificationWarnings } from "./pipeline/verify-hook.js";
import { type Diagnostic, SpirvError } from "./spirv/diagnostic.js";
import { checkOptions, pickOptions } from "./spirv/shape.js";
import { targetEnv } from "./spirv/target-env.js";
import { IncrementalValidator } from "./validate/incremental.js";
import { VALIDATE_SHAPE, type ValidateOptions } from "./validate/options.js";
import { soundnessFaults } from "./validate/soundness.js";
import { diagnoseIr } from "./validate/validate.js";

export { type AssembleOptions, assemble } from "./format/assemble.js";
export { type DisassembleOptions, disassemble } from "./format/disassemble.js";
export type { OptimizeOptions };

export interface ValidationResult {
  readonly valid: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/** Optimizes a binary, or assembly or hex text, into a binary. Throws a `SpirvError` if the input or a flag is bad. */
export function optimize(input: ModuleInput, options: OptimizeOptions = {}): Uint8Array {
  checkOptions("optimize", options, OPTIMIZE_SHAPE);
  return new Optimizer(options).run(input);
}

/** Judges a binary, or assembly or hex text. Input that cannot be read is invalid too: only a bad call throws. */
export function validate(input: ModuleInput, options: ValidateOptions = {}): ValidationResult {
  // One set of settings may serve this and `optimize`.
  checkOptions("validate", options, SETTINGS_SHAPE);
  targetEnv(options.targetEnv);
  const content = contentOf(input);
  let ir: Ir | undefined;
  try {
    const source = readModule(content, options);
    ir = decodeSource(source, { keepsUndefinedIds: true });
    const diagnostics = locate(diagnoseIr(ir, options), source);
    return { valid: !diagnostics.some(isError), diagnostics };
  } catch (error) {
    if (error instanceof SpirvError) return { valid: false, diagnostics: error.diagnostics };
    throw error;
  } finally {
    ir?.dispose();
  }
}

function invalidInput(message: string, faults: readonly Diagnostic[]): SpirvError {
  return new SpirvError([{ severity: "error", code: "pipeline/invalid-input", message }, ...faults]);
}

function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

export interface ResolvedOptions {
  /** Those given, with the settings of their flags. */
  readonly options: OptimizeOptions;
  readonly registry: PassRegistry;
  /** All the steps to run. */
  readonly pipeline: Pipeline;
  readonly passOptions: PassOptions;
}

export function resolveOptions(options: OptimizeOptions): ResolvedOptions {
  const registry = options.passes ? builtInPasses.with(...options.passes) : builtInPasses;
  const parsed = parseFlags(options.flags ?? [], { registry });
  const settings = {
    ...options,
    ...parsed.settings,
    limits: { ...options.limits, ...parsed.settings.limits },
    descriptorLayouts: parsed.settings.descriptorLayouts
      ? { ...options.descriptorLayouts, ...parsed.settings.descriptorLayouts }
      : options.descriptorLayouts,
  };
  const passOptions = passOptionsOf(settings);
  const resolved = { ...settings, limits: { ...settings.limits, idBound: passOptions.maxIdBound } };
  const skipped = [...(options.skipPasses ?? []), ...(parsed.settings.skipPasses ?? [])];
  const steps = withoutPasses([...parsed.pipeline, ...(options.pipeline ?? [])], skipped, registry);
  const pipeline = settings.converge && steps.length > 0 ? [converge(steps)] : steps;
  return { options: { ...resolved, skipPasses: skipped }, registry, pipeline, passOptions };
}

/** `optimize` for many modules: the options are read once. */
export class Optimizer {
  private readonly options: OptimizeOptions;
  private readonly registry: PassRegistry;
  private readonly pipeline: Pipeline;
  private readonly passOptions: PassOptions;

  constructor(options: OptimizeOptions = {}) {
    checkOptions("Optimizer", options, OPTIMIZE_SHAPE);
    const resolved = resolveOptions(options);
    this.options = resolved.options;
    this.registry = resolved.registry;
    this.pipeline = resolved.pipeline;
    this.passOptions = resolved.passOptions;
  }

  run(input: ModuleInput): Uint8Array {
    const ir = this.load(input);
    try {
      return this.finish(ir);
    } catch (error) {
      const isDefect = !(error instanceof SpirvError) || error.diagnostics[0].code === "internal/pass";
      const verdict =
        isDefect && this.options.skipValidation
          ? validate(input, pickOptions(this.options, VALIDATE_SHAPE))
          : undefined;
      if (!verdict || verdict.valid) throw error;
      throw invalidInput(`${(error as Error).message}, probably because the input is invalid`, verdict.diagnostics);
    }
  }

  /** The first half of `run`: reads and validates a module. */
  load(input: ModuleInput): Ir {
    const source = readModule(input, this.options);
    const ir = decodeSource(source);
    try {
      this.checkInput(ir, source);
      return ir;
    } catch (error) {
      ir.dispose();
      throw error;
    }
  }

  /**
   * The second half of `run`: transforms a module, encodes it and disposes of it.
   * `specialization` is the check that has watched any passes that ran since `load`.
   */
  finish(ir: Ir, specialization: SpecializationCheck = new SpecializationCheck()): Uint8Array {
    try {
      this.transform(ir, specialization);
      if (ir.debug.isLifted) lowerDebugInfo(ir);
      return encode(ir, this.passOptions.maxIdBound);
    } finally {
      ir.dispose();
    }
  }

  private checkInput(ir: Ir, source: ModuleSource): void {
    const { options } = this;
    const found = locate(options.skipValidation ? ir.readFaults : diagnoseIr(ir, options), source);
    if (!options.skipValidation && found.some(isError)) throw new SpirvError(found);
    for (const diagnostic of found) options.onWarning?.({ ...diagnostic, severity: "warning" });
    const unsound = options.skipValidation && this.pipeline.length > 0 ? locate(soundnessFaults(ir), source) : [];
    if (unsound.length > 0)
      throw invalidInput("passes cannot run on this module, even with --skip-validation", unsound);
    ir.readFaults = [];
  }

  private transform(ir: Ir, specialization: SpecializationCheck): void {
    const { options, registry } = this;
    const print = options.print ?? ((text) => console.error(text.trimEnd()));
    const keeper = options.onFailure ? new ReproducerHook() : undefined;
    const hooks = [...(keeper ? [keeper] : []), ...(options.hooks ?? []), specialization];
    if (options.printAll) hooks.push(printBeforeEach(print));
    const verifier = options.verifyAfterAll ? new Verifier(options) : undefined;
    if (verifier) hooks.push(verifier);
    if (options.validateAfterAll || (verifier && !options.skipValidation)) {
      const validator = new IncrementalValidator(options);
      if (!options.skipValidation) validator.assumeValid(ir);
      hooks.push(validateAfterEach(validator));
    }
    const timer = options.timeReport ? new PassTimer() : undefined;
    if (timer) hooks.push(timer);
    const { passLimit, onWarning } = options;
    try {
      runPipeline(ir, this.pipeline, { options: this.passOptions, registry, hooks, passLimit, onWarning });
    } catch (error) {
      const reproducer = keeper?.reproducerFor(error);
      if (reproducer) options.onFailure?.(reproducer);
      throw error;
    }
    if (!options.skipValidation) specialization.finish(ir, options);
    if (options.requireLegal && passLimit === undefined) requireLegal(ir, options);
    if (verifier) {
      for (const warning of verificationWarnings(verifier.result)) onWarning?.(warning);
      if (options.onVerified) options.onVerified(verifier.result);
      else print(verificationSummary(verifier.result));
    }
    if (options.printAll) print(listing("after the last pass", ir));
    if (timer) print(timeReport(timer.measurements));
  }
}
