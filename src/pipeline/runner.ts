import type { Fn } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { wordsOfCode } from "../passes/debug/code-only.js";
import { fitDebugInfo } from "../passes/debug/fit.js";
import { liftDebugInfo } from "../passes/debug/lift.js";
import { DEFAULT_PASS_OPTIONS, type Pass, type PassContext, type PassOptions } from "../passes/pass.js";
import { builtInPasses, type PassRegistry } from "../passes/registry.js";
import { runPass } from "../passes/run-pass.js";
import { type Diagnostic, fail, SpirvError } from "../spirv/diagnostic.js";
import { outputWords } from "./output.js";
import { type ConvergeStep, flagOf, type PassStep, type Pipeline, type Step } from "./pipeline.js";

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
  if (pipeline.length > 0) liftDebugInfo(ir);
  return new Runner(ir, settings).runAll(pipeline);
}

/** The pass of a step, and its parsed argument. Throws a usage error that names the flag. */
export function resolveStep(step: PassStep, registry: PassRegistry = builtInPasses): { pass: Pass; argument: unknown } {
  const pass = registry.get(step.name);
  if (!pass) fail("usage/unknown-pass", `there is no pass called --${step.name}`);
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

class Runner {
  private position = 0;
  private isConverging = false;
  private readonly options: PassOptions;
  private readonly hooks: readonly Hook[];
  /** For each function pass, the stamp at which it last left each function unchanged. Module passes void it. */
  private readonly settled = new Map<string, Map<Fn, number>>();

  constructor(
    private readonly ir: Ir,
    private readonly settings: RunSettings,
  ) {
    this.options = { ...DEFAULT_PASS_OPTIONS, ...settings.options };
    this.hooks = settings.hooks ?? [];
  }

  runAll(steps: Pipeline): boolean {
    let changed = false;
    for (const step of steps) changed = (!this.isStopped && this.run(step)) || changed;
    return changed;
  }

  private get isStopped(): boolean {
    return this.position >= (this.settings.passLimit ?? Number.POSITIVE_INFINITY);
  }

  private run(step: Step): boolean {
    if (step.kind === "pass") return this.runOne(step);
    if (step.kind === "converge") return this.converge(step);
    // Once a round changes nothing no later one would, so this serves both kinds of repetition.
    const rounds = step.kind === "repeat" ? step.times : step.limit;
    let round = 0;
    while (round < rounds && this.runAll(step.steps)) round++;
    return round > 0;
  }

  /** Rounds are judged by their code, so debug information has a say only if the whole module would grow. */
  private converge(step: ConvergeStep): boolean {
    if (this.isConverging) return this.shrinkCode(step);
    const { ir } = this;
    const [original, words] = [ir.clone(), outputWords(ir)];
    this.isConverging = true;
    const changed = this.shrinkCode(step);
    this.isConverging = false;
    const hasGrown = changed && !this.isStopped && !fitDebugInfo(ir, () => outputWords(ir) <= words);
    if (hasGrown) this.restore(original);
    original.dispose();
    return changed && !hasGrown;
  }

  private shrinkCode({ steps, limit }: ConvergeStep): boolean {
    const { ir } = this;
    let changed = false;
    let size = wordsOfCode(ir);
    for (let round = 0; round < limit; round++) {
      const [snapshot, sizeBefore] = [ir.clone(), size];
      const edited = this.runAll(steps);
      size = edited ? wordsOfCode(ir) : size;
      // A pass limit shows the module as that pass left it.
      if (size > sizeBefore && !this.isStopped) this.restore(snapshot);
      else changed ||= edited;
      snapshot.dispose();
      if (size >= sizeBefore) break;
    }
    return changed;
  }

  private restore(snapshot: Ir): void {
    this.ir.restore(snapshot);
    this.settled.clear();
    for (const hook of this.hooks) hook.restored?.(this.ir);
  }

  private runOne(step: PassStep): boolean {
    const { ir, hooks } = this;
    const { pass, argument } = resolveStep(step, this.settings.registry);
    const context: PassContext = {
      options: this.options,
      argument,
      warn: (code, message) => this.settings.onWarning?.({ severity: "warning", code, message }),
    };
    const run: PassRun = { ir, pass, step, position: ++this.position };
    for (const hook of hooks) hook.before?.(run);
    let changed: boolean;
    try {
      changed = pass.scope === "module" ? runPass(ir, pass, context) : this.runOnUnsettled(step, pass, context);
    } catch (error) {
      throw passFailure(run, error);
    }
    if (changed && pass.scope === "module") this.settled.clear();
    for (let i = hooks.length - 1; i >= 0; i--) hooks[i].after?.(run, changed);
    return changed;
  }

  private runOnUnsettled(step: PassStep, pass: Pass, context: PassContext): boolean {
    const { ir } = this;
    // A function's stamp at the start of a run is its stamp at the next one only if nothing has edited it since.
    const key = step.argument === undefined ? step.name : flagOf(step);
    const stamps = this.settled.get(key) ?? new Map<Fn, number>();
    this.settled.set(key, stamps);
    return runPass(ir, pass, context, (fn) => {
      const isSettled = stamps.get(fn) === ir.stamp(fn);
      stamps.set(fn, ir.stamp(fn));
      return !isSettled;
    });
  }
}
