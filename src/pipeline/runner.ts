import type { Ir } from "../ir/ir.js";
import { wordsOfCode } from "../passes/debug/code-only.js";
import { fitDebugInfo } from "../passes/debug/fit.js";
import { liftDebugInfo } from "../passes/debug/lift.js";
import { DEFAULT_PASS_OPTIONS, type Pass, type PassContext, type PassOptions } from "../passes/pass.js";
import { builtInPasses, type PassRegistry } from "../passes/registry.js";
import { runPass } from "../passes/run-pass.js";
import { type Diagnostic, fail, SpirvError } from "../spirv/diagnostic.js";
import { VERSION } from "../version.js";
import { outputWords } from "./output.js";
import { flagOf, type PassStep, type Pipeline } from "./pipeline.js";
import { type Walker, walkPipeline } from "./walk.js";

/** One run of a pass, as hooks see it. */
export interface PassRun {
  readonly ir: Ir;
  readonly pass: Pass;
  readonly step: PassStep;
  /** Counts the passes run so far, from 1, repeats included. */
  readonly position: number;
}

/** How messages mention a run of a pass. */
export function describeRun({ position, step }: PassRun): string {
  return `pass ${position} (${flagOf(step)})`;
}

/** Watches a pipeline. A hook may throw to stop it, and must not edit the module. */
export interface Hook {
  before?(run: PassRun): void;
  after?(run: PassRun, changed: boolean): void;
  /** The module was put back to an earlier state, so whatever was remembered about it is stale. */
  restored?(ir: Ir): void;
}

export interface RunSettings {
  readonly options?: Partial<PassOptions>;
  readonly registry?: PassRegistry;
  /** `before` is called first to last, and `after` last to first: the last hook is closest to the pass. */
  readonly hooks?: readonly Hook[];
  /** Stop after this many passes. */
  readonly passLimit?: number;
  readonly onWarning?: (warning: Diagnostic) => void;
}

/** Runs a pipeline on a module in place, and tells whether anything changed. Get the result with `outputBytes`. */
export function runPipeline(ir: Ir, pipeline: Pipeline, settings: RunSettings = {}): boolean {
  const runner = new Runner(ir, settings);
  const changed = walkPipeline(runner, pipeline);
  if (!runner.isStopped) runner.checkResult();
  return changed;
}

/** The pass of a step, and its parsed argument. Throws a usage error that names the flag. */
export function resolveStep(step: PassStep, registry: PassRegistry = builtInPasses): { pass: Pass; argument: unknown } {
  const pass = registry.get(step.name);
  if (!pass) fail("usage/unknown-pass", `there is no pass called --${step.name}`);
  if ((pass.libraryVersion ?? VERSION) !== VERSION) {
    const versions = `version ${pass.libraryVersion} of spirv-ts-opt, and cannot run in version ${VERSION}`;
    fail("usage/library-version", `--${step.name} imports ${versions}: install one version for both`);
  }
  if (!pass.argument && step.argument !== undefined) fail("usage/argument", `--${step.name} takes no argument`);
  if (pass.argument?.required && step.argument === undefined) {
    fail("usage/argument", `--${step.name} needs an argument: --${step.name}=${pass.argument.syntax}`);
  }
  try {
    return { pass, argument: pass.argument?.parse(step.argument) };
  } catch (error) {
    if (error instanceof SpirvError) fail("usage/argument", `${flagOf(step)}: ${error.message}`);
    throw error;
  }
}

/** A pass's refusal, or a defect in it, as an error that names the pass. */
function passFailure(run: PassRun, cause: unknown): SpirvError {
  const diagnostics: readonly Diagnostic[] =
    cause instanceof SpirvError
      ? cause.diagnostics.map((each) => ({ ...each, message: `${describeRun(run)}: ${each.message}` }))
      : [{ severity: "error", code: "internal/pass", message: `${describeRun(run)} failed: ${String(cause)}` }];
  return Object.assign(new SpirvError(diagnostics), { cause });
}

/** Takes the steps of a walk on a module in place. What each gives depends on nothing but the module. */
export class Runner implements Walker<Ir> {
  private position = 0;
  private readonly options: PassOptions;
  private readonly hooks: readonly Hook[];
  /** For each function pass, the time at which it last began. If that is still the time, it has nothing to do. */
  private readonly lastRuns = new Map<string, number>();
  /** The last run of each pass that has a check for the result. */
  private readonly unchecked = new Map<Pass, PassRun>();

  constructor(
    readonly ir: Ir,
    private readonly settings: RunSettings,
  ) {
    this.options = { ...DEFAULT_PASS_OPTIONS, ...settings.options };
    this.hooks = settings.hooks ?? [];
  }

  get isStopped(): boolean {
    return this.position >= (this.settings.passLimit ?? Number.POSITIVE_INFINITY);
  }

  liftDebugInfo(): void {
    liftDebugInfo(this.ir);
  }

  fitDebugInfo(words: number): boolean {
    return fitDebugInfo(this.ir, () => this.outputWords() <= words);
  }

  wordsOfCode(): number {
    return wordsOfCode(this.ir);
  }

  outputWords(): number {
    return outputWords(this.ir);
  }

  mark(): Ir {
    return this.ir.clone();
  }

  returnTo(snapshot: Ir): void {
    this.ir.restore(snapshot);
    this.lastRuns.clear();
    for (const hook of this.hooks) hook.restored?.(this.ir);
  }

  release(snapshot: Ir): void {
    snapshot.dispose();
  }

  runPass(step: PassStep): boolean {
    const { ir, hooks } = this;
    const { pass, argument } = resolveStep(step, this.settings.registry);
    const context: PassContext = {
      options: this.options,
      argument,
      warn: (code, message) => this.settings.onWarning?.({ severity: "warning", code, message }),
    };
    const run: PassRun = { ir, pass, step, position: ++this.position };
    if (pass.checkResult) this.unchecked.set(pass, run);
    for (const hook of hooks) hook.before?.(run);
    let changed: boolean;
    try {
      changed = (pass.scope === "module" || !this.isSettled(step)) && runPass(ir, pass, context);
    } catch (error) {
      throw passFailure(run, error);
    }
    for (let i = hooks.length - 1; i >= 0; i--) hooks[i].after?.(run, changed);
    return changed;
  }

  checkResult(): void {
    for (const [pass, run] of this.unchecked) {
      try {
        pass.checkResult?.(this.ir);
      } catch (error) {
        throw passFailure(run, error);
      }
    }
  }

  /** An unchanged function would not do: a pass may also look at its callees, and at the globals. */
  private isSettled(step: PassStep): boolean {
    const [key, now] = [keyOf(step), this.ir.history.clock];
    const isSettled = this.lastRuns.get(key) === now;
    this.lastRuns.set(key, now);
    return isSettled;
  }
}

/** The same for two steps that do the same. */
export function keyOf(step: PassStep): string {
  return step.argument === undefined ? step.name : flagOf(step);
}
