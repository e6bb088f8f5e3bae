import { Optimizer, resolveOptions } from "./api.js";
import { decode } from "./format/decode.js";
import { encode } from "./format/encode.js";
import type { ModuleInput } from "./format/read-module.js";
import { describeDifference } from "./interpret/compare.js";
import { compareStages } from "./interpret/linked-stages.js";
import type { Ir } from "./ir/ir.js";
import { lowerDebugInfo } from "./passes/debug/lower.js";
import { builtInPasses } from "./passes/registry.js";
import { OPTIMIZE_SHAPE, type OptimizeOptions } from "./pipeline/optimize-options.js";
import { passes } from "./pipeline/pipeline.js";
import { recipeFor } from "./pipeline/recipes.js";
import type { Reproducer } from "./pipeline/reproducer.js";
import { runPipeline } from "./pipeline/runner.js";
import { passOptionsOf } from "./pipeline/settings.js";
import { withoutPasses } from "./pipeline/skip-passes.js";
import { type Verification, verificationSummary, verificationWarnings } from "./pipeline/verify-hook.js";
import { type Diagnostic, fail, SpirvError } from "./spirv/diagnostic.js";
import { checkOptions, listOf, refuseValue, type Shape, STRING } from "./spirv/shape.js";
import { Linker, trafficOf } from "./stages/link.js";
import { type Stage, stagesOf } from "./stages/order.js";
import { diagnoseIr } from "./validate/validate.js";

/** The callbacks also get the position of the module among the inputs. */
export interface StagesOptions extends Omit<OptimizeOptions, "onWarning" | "onFailure" | "onVerified"> {
  /** What messages call the inputs. */
  readonly names?: readonly string[];
  readonly onWarning?: (warning: Diagnostic, input: number) => void;
  readonly onFailure?: (reproducer: Reproducer, input: number) => void;
  readonly onVerified?: (verification: Verification, input: number) => void;
}

const STAGES_SHAPE: Shape<StagesOptions> = { ...OPTIMIZE_SHAPE, names: listOf(STRING) };

/** One of the modules of a pipeline is at fault. */
export class StageError extends SpirvError {
  constructor(
    /** Its position among the inputs. */
    readonly input: number,
    name: string,
    cause: SpirvError,
  ) {
    super(cause.diagnostics, `${name}: ${cause.message}`);
    this.cause = cause.cause;
  }
}

/** Shows which components are read and what is written, and removes what linking leaves dead. It inlines nothing. */
const TIDY = passes(
  "private-to-local",
  "scalar-replacement=0",
  "ssa-rewrite",
  "simplify-instructions",
  "eliminate-dead-branches",
  "merge-blocks",
  "redundancy-elimination",
  "vector-dce",
  "eliminate-dead-code-aggressive",
);

/** Linking cannot honour these, or they mean something only for one module. */
const CONFLICTS = [
  ["preserveInterface", "--preserve-interface"],
  ["passLimit", "--pass-limit"],
  ["verifyInputs", "--verify-inputs"],
] as const;

/**
 * Optimizes the stages of one graphics pipeline together, and gives a binary for each input. The results work only with
 * one another. Without passes it runs those of -O. Throws a `SpirvError` if the stages do not match.
 */
export function optimizeStages(inputs: readonly ModuleInput[], options: StagesOptions = {}): Uint8Array[] {
  if (!Array.isArray(inputs)) refuseValue("optimizeStages: inputs", "an array of modules", inputs);
  checkOptions("optimizeStages", options, STAGES_SHAPE);
  const job = new StagesJob(inputs.length, options);
  try {
    return job.run(inputs);
  } finally {
    job.dispose();
  }
}

class StagesJob {
  private readonly names: readonly string[];
  /** With the settings of the flags. */
  private readonly settings: OptimizeOptions;
  private readonly warned = new Set<string>();
  private readonly verifications: Verification[] = [];
  private readonly open: Ir[] = [];
  /** The module that the optimizer's callbacks are about. */
  private current = 0;

  constructor(
    count: number,
    private readonly options: StagesOptions,
  ) {
    const { names, onFailure, ...shared } = options;
    this.names = Array.from({ length: count }, (_, input) => names?.[input] ?? `input ${input + 1}`);
    const resolved = resolveOptions({
      ...shared,
      onWarning: (warning) => this.warn(warning, this.current),
      onFailure: onFailure && ((reproducer) => onFailure(reproducer, this.current)),
      onVerified: (verification) => this.noteVerification(verification, this.current),
    });
    const pipeline = resolved.pipeline.length > 0 ? resolved.pipeline : recipeFor("-O")?.pipeline;
    this.settings = { ...resolved.options, flags: [], pipeline };
    for (const [key, flag] of CONFLICTS) {
      if ((this.settings[key] ?? false) !== false)
        fail("usage/option", `${flag} cannot be used when stages are linked`);
    }
  }

  run(inputs: readonly ModuleInput[]): Uint8Array[] {
    const first = new Optimizer(this.settings);
    const loaded = this.each(inputs, (input) => this.keep(first.load(input)));
    // A mismatch is refused before a pass can remove the input that has it.
    trafficOf(loaded, stagesOf(loaded, this.names));
    let modules = this.each(loaded, (ir) => first.finish(ir.clone()));
    const again = new Optimizer({
      ...this.settings,
      skipPasses: [...(this.settings.skipPasses ?? []), ...this.passesToRunOnce()],
    });
    for (let least = Infinity; ; ) {
      const linked = this.link(modules);
      // The last word is the user's passes', so a round that saves nothing is dropped.
      if (!linked || linked.cost >= least) break;
      least = linked.cost;
      modules = this.each(linked.modules, (bytes) => again.run(bytes));
    }
    this.reportVerifications();
    return modules;
  }

  dispose(): void {
    for (const ir of this.open.splice(0)) ir.dispose();
  }

  /** Undefined if there is nothing to save. */
  private link(before: readonly Uint8Array[]): { modules: Uint8Array[]; cost: number } | undefined {
    const { settings } = this;
    this.dispose();
    const irs = before.map((bytes) => this.keep(decode(bytes)));
    const stages = stagesOf(irs, this.names);
    const options = passOptionsOf(settings);
    const tidy = withoutPasses(TIDY, settings.skipPasses ?? [], builtInPasses.with(...(settings.passes ?? [])));
    const linker = new Linker(irs, stages, options, (ir) => runPipeline(ir, tidy, { options }));
    const cost = linker.run();
    if (!linker.hasEdited) return undefined;
    const modules = irs.map((ir) => {
      if (ir.debug.isLifted) lowerDebugInfo(ir);
      return encode(ir, options.maxIdBound);
    });
    if (!settings.skipValidation) this.each(modules, (bytes) => this.checkValid(bytes));
    if (settings.verifyAfterAll) this.verify(stages, before, modules);
    return { modules, cost };
  }

  private checkValid(bytes: Uint8Array): void {
    const faults = diagnoseIr(this.keep(decode(bytes)), this.settings).filter(({ severity }) => severity === "error");
    if (faults.length > 0) fail("internal/pass", `linking the stages made the module invalid: ${faults[0].message}`);
  }

  private verify(stages: readonly Stage[], ...versions: (readonly Uint8Array[])[]): void {
    const [before, after] = versions.map((modules) =>
      stages.map(({ module, model }) => ({ ir: this.keep(decode(modules[module])), model })),
    );
    for (const [index, comparison] of compareStages(before, after, this.settings.strictFloat ?? false).entries()) {
      const { module, title } = stages[index];
      if (comparison.verdict === "different") {
        fail(
          "pipeline/different-after-pass",
          `${title} behaves differently after linking: ${describeDifference(comparison.difference)}`,
        );
      }
      const notChecked = comparison.verdict === "unknown" ? [{ pass: "linking", reason: comparison.reason }] : [];
      const verification = { checked: 1 - notChecked.length, notChecked, coverage: undefined };
      for (const warning of verificationWarnings(verification)) this.warn(warning, module);
      this.noteVerification(verification, module);
    }
  }

  /** Such a pass may, for one, shift every binding. */
  private passesToRunOnce(): string[] {
    return [...builtInPasses.all(), ...(this.settings.passes ?? [])]
      .filter((pass) => pass.changesMeaning)
      .map(({ name }) => name);
  }

  private each<Item, Result>(items: readonly Item[], work: (item: Item, input: number) => Result): Result[] {
    return items.map((item, input) => {
      this.current = input;
      try {
        return work(item, input);
      } catch (error) {
        throw error instanceof SpirvError ? new StageError(input, this.names[input], error) : error;
      }
    });
  }

  private keep(ir: Ir): Ir {
    this.open.push(ir);
    return ir;
  }

  /** A module is loaded more than once, and would repeat its warnings. */
  private warn(warning: Diagnostic, input: number): void {
    const key = `${input} ${warning.message}`;
    if (!this.warned.has(key)) this.options.onWarning?.(warning, input);
    this.warned.add(key);
  }

  private noteVerification(more: Verification, input: number): void {
    const { checked, notChecked, coverage } = this.verifications[input] ?? { checked: 0, notChecked: [] };
    this.verifications[input] = {
      checked: checked + more.checked,
      notChecked: [...notChecked, ...more.notChecked],
      coverage: coverage ?? more.coverage,
    };
  }

  private reportVerifications(): void {
    const { onVerified, print = (text: string) => console.error(text.trimEnd()) } = this.options;
    for (const [input, verification] of this.verifications.entries()) {
      if (onVerified) onVerified(verification, input);
      else print(`${this.names[input]}: ${verificationSummary(verification)}`);
    }
  }
}
