import { Optimizer, validate } from "../../api.js";
import { decode } from "../../format/decode.js";
import { encode } from "../../format/encode.js";
import { type ModuleInput, readModule } from "../../format/read-module.js";
import type { Effort } from "../../interpret/plan.js";
import type { Ir } from "../../ir/ir.js";
import { DEFAULT_PASS_OPTIONS, modulePass } from "../../passes/pass.js";
import { runPass } from "../../passes/run-pass.js";
import { OPTIMIZE_SHAPE } from "../../pipeline/optimize-options.js";
import { type PassStep, type Pipeline, passes } from "../../pipeline/pipeline.js";
import { fail, SpirvError } from "../../spirv/diagnostic.js";
import { pickOptions } from "../../spirv/shape.js";
import { VALIDATE_SHAPE } from "../../validate/options.js";
import { EDIT_FINDERS, type Edit, type EditFinder } from "./edits.js";
import { type Failure, type FailureOptions, findFailure, replayEffort } from "./failure.js";

export interface ReduceOptions extends FailureOptions {
  readonly pipeline?: Pipeline;
  /** Whether the failure is still there. By default: the same pass crashes, or makes the module invalid or different. */
  readonly test?: (module: Uint8Array, pipeline: Pipeline) => boolean;
  /** Called whenever the case has shrunk. */
  readonly onProgress?: (reduction: Reduction) => void;
}

export interface Reduction {
  readonly module: Uint8Array;
  readonly pipeline: Pipeline;
  /** How often the failure was looked for. */
  readonly tests: number;
  /** Unless a test was given, the failure as it is now. */
  readonly failure?: Failure;
}

/** Whole-module simplifications. Like any edit, each is kept only if the failure survives it. */
const SIMPLIFICATIONS = [
  "strip-debug",
  "strip-nonsemantic",
  "eliminate-dead-code-aggressive",
  "eliminate-dead-branches",
  "cfg-cleanup",
  "merge-blocks",
  "inline-entry-points-exhaustive",
  "ssa-rewrite",
];

/** Shrinks a valid module and a pipeline for as long as a failure persists. The module stays valid. */
export function reduce(input: ModuleInput, options: ReduceOptions = {}): Reduction {
  const { bytes } = readModule(input, options);
  const { valid, diagnostics } = validate(bytes, pickOptions(options, VALIDATE_SHAPE));
  if (!valid) throw new SpirvError(diagnostics);
  return new Reducer(bytes, options).run();
}

class Reducer {
  private pipeline: Pipeline;
  private failure: Failure | undefined = undefined;
  private tests = 0;
  /** Undefined for the optimizer's usual effort. */
  private effort: Effort | undefined = undefined;

  constructor(
    private module: Uint8Array,
    private readonly options: ReduceOptions,
  ) {
    this.pipeline = options.pipeline ?? [];
  }

  private get reduction(): Reduction {
    return { module: this.module, pipeline: this.pipeline, tests: this.tests, failure: this.failure };
  }

  run(): Reduction {
    if (!this.fails(this.module, this.pipeline)) fail("reduce/no-failure", "there is no failure to reduce");
    if (!this.shrinkHastily()) this.shrink();
    return this.reduction;
  }

  /** Shrinks a difference in behaviour on little effort. All is undone unless the usual effort sees it in the result. */
  private shrinkHastily(): boolean {
    const { module, pipeline, failure } = this;
    if (!failure?.reproducer.inputs) return false;
    this.effort = replayEffort(failure.reproducer);
    this.shrink();
    this.effort = undefined;
    if (this.module !== module && this.fails(this.module, this.pipeline)) return true;
    [this.module, this.pipeline, this.failure] = [module, pipeline, failure];
    return false;
  }

  private shrink(): void {
    if (this.failure) this.offer(this.failure.reproducer.module, [this.failure.reproducer.step]);
    this.shrinkPipeline();
    for (let size = Infinity; this.module.length < size; ) {
      size = this.module.length;
      for (const finder of EDIT_FINDERS) this.shrinkModule(finder);
      for (const step of passes(...SIMPLIFICATIONS)) this.offerSmaller(this.after([step]));
      this.shrinkPipeline();
    }
  }

  private fails(module: Uint8Array, pipeline: Pipeline): boolean {
    const { options } = this;
    this.tests++;
    if (options.test) return options.test(module, pipeline);
    const verifyInputs = this.failure?.reproducer.inputs ?? options.verifyInputs;
    // Running the module is needless once the failure is known to be of another kind.
    const verifyAfterAll = !this.failure || this.failure.reproducer.inputs !== undefined;
    const failure = findFailure(module, pipeline, { ...options, verifyInputs, verifyAfterAll }, this.effort);
    if (!failure || failure.kind !== (this.failure ?? failure).kind) return false;
    this.failure = failure;
    return true;
  }

  /** Takes a case if it is valid and still fails. */
  private offer(module: Uint8Array, pipeline: Pipeline): boolean {
    if (
      (module !== this.module && !validate(module, pickOptions(this.options, VALIDATE_SHAPE)).valid) ||
      !this.fails(module, pipeline)
    )
      return false;
    [this.module, this.pipeline] = [module, pipeline];
    this.options.onProgress?.(this.reduction);
    return true;
  }

  private offerSmaller(module: Uint8Array | undefined): boolean {
    return module !== undefined && module.length < this.module.length && this.offer(module, this.pipeline);
  }

  /** The module after some steps; undefined if they fail. */
  private after(pipeline: Pipeline, onStep?: (step: PassStep) => void): Uint8Array | undefined {
    const hooks = [{ before: ({ step }: { step: PassStep }) => onStep?.(step) }];
    const settings = {
      ...pickOptions(this.options, OPTIMIZE_SHAPE),
      verifyAfterAll: false,
      validateAfterAll: false,
      print() {},
    };
    try {
      return new Optimizer({ ...settings, pipeline, hooks }).run(this.module);
    } catch (error) {
      if (error instanceof SpirvError) return undefined;
      throw error;
    }
  }

  /** Spells out repetitions, drops steps, and then runs leading steps once and for all. */
  private shrinkPipeline(): void {
    if (this.pipeline.some((step) => step.kind !== "pass")) {
      const executed: PassStep[] = [];
      this.after(this.pipeline, (step) => executed.push(step));
      this.offer(this.module, executed);
    }
    inChunks(
      () => this.pipeline.length,
      (start, end) => this.offer(this.module, this.pipeline.toSpliced(start, end - start)),
    );
    while (this.pipeline.length > 1) {
      const advanced = this.after(this.pipeline.slice(0, 1));
      if (!advanced || !this.offer(advanced, this.pipeline.slice(1))) break;
    }
  }

  private shrinkModule(finder: EditFinder): void {
    let ir = decode(this.module);
    let edits = finder(ir);
    inChunks(
      () => edits.length,
      (start, end) => {
        if (!this.offerSmaller(applyEdits(ir, edits.slice(start, end)))) return false;
        ir.dispose();
        ir = decode(this.module);
        edits = finder(ir);
        return true;
      },
    );
    ir.dispose();
  }
}

/** Delta debugging: tries to take ever smaller ranges out of a list that shrinks with each success. */
function inChunks(length: () => number, tryWithout: (start: number, end: number) => boolean): void {
  for (let size = length(); size >= 1; size = size > 1 ? Math.ceil(size / 2) : 0) {
    for (let start = 0; start < length(); ) if (!tryWithout(start, start + size)) start += size;
  }
}

/** Undefined if the edits leave something that cannot even be encoded. */
function applyEdits(original: Ir, edits: readonly Edit[]): Uint8Array | undefined {
  const ir = original.clone();
  const pass = modulePass({ name: "reduce", summary: "" }, () => {
    for (const edit of edits) edit(ir);
  });
  try {
    runPass(ir, pass, { options: DEFAULT_PASS_OPTIONS, argument: undefined, warn() {} });
    return encode(ir);
  } catch (error) {
    if (error instanceof SpirvError) return undefined;
    throw error;
  } finally {
    ir.dispose();
  }
}
