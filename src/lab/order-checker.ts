// No figure of an experiment is worth anything if the module behind it is wrong.
import { decode } from "../format/decode.js";
import { type Comparison, compare, describeDifference } from "../interpret/compare.js";
import type { InputSpec } from "../interpret/inputs.js";
import { BRISK, type Coverage, type Effort, type Plan, planTrials, THOROUGH } from "../interpret/plan.js";
import { Subject as Runnable } from "../interpret/subject.js";
import type { Ir } from "../ir/ir.js";
import type { Pass } from "../passes/pass.js";
import { validateAfterEach } from "../pipeline/hooks.js";
import { outputBytes } from "../pipeline/output.js";
import { type Pipeline, passStepsOf } from "../pipeline/pipeline.js";
import { type Reproducer, ReproducerHook } from "../pipeline/reproducer.js";
import { type Hook, keyOf, type PassRun, resolveStep, runPipeline } from "../pipeline/runner.js";
import { Verifier } from "../pipeline/verify-hook.js";
import { type Diagnostic, messageOf, SpirvError } from "../spirv/diagnostic.js";
import { IncrementalValidator } from "../validate/incremental.js";
import type { ValidateOptions } from "../validate/options.js";
import { validateIr } from "../validate/validate.js";
import type { ExperimentSettings, Subject } from "./evaluator.js";
import { fingerprint } from "./sharing/fingerprint.js";
import { isOwnPass } from "./space.js";

export interface CheckSettings extends Pick<ExperimentSettings, "options" | "registry"> {
  /** The rules that inputs and outputs are held to. By default, those of the target in `options`. */
  readonly validation?: ValidateOptions;
  /** Check the module after every pass, not only after your own and at the end. */
  readonly verifyAfterAll?: boolean;
  /** Inputs to try before the seeded ones. */
  readonly verifyInputs?: InputSpec;
}

export interface OrderFault {
  readonly verdict: "failed";
  readonly reason: string;
  /** Absent if no single pass is at fault. */
  readonly reproducer?: Reproducer;
}

/** Whether an order's output is valid and behaves as its input. "same" is the result of testing, not a proof. */
export type OrderVerdict =
  | { readonly verdict: "same"; readonly coverage?: Coverage }
  | { readonly verdict: "unknown"; readonly reason: string }
  | OrderFault;

/** Runs orders on one module afresh, as the optimizer would, and judges what they give. */
export class OrderChecker {
  private readonly validation: ValidateOptions;
  /** An input that only relaxed rules let in says nothing about the passes. */
  private readonly inputFault: Diagnostic | undefined;
  private readonly plans = new Map<Effort, Plan>();
  private original: Runnable | undefined = undefined;
  /** The runs of passes that have shown no fault, each by its step and the module that it was given. */
  private readonly cleared = new Set<string>();

  constructor(
    private readonly subject: Subject,
    private readonly settings: CheckSettings,
  ) {
    this.validation = { targetEnv: settings.options?.targetEnv?.name, ...settings.validation };
    const input = decode(subject.bytes);
    this.inputFault = this.firstFault(input);
    input.dispose();
  }

  /** The quick check: only the passes that are watched, each where it runs. */
  screen(pipeline: Pipeline): OrderFault | undefined {
    const result = orWhyNot(() => this.run(pipeline, (pass) => isWatched(pass, this.settings)));
    return result instanceof Uint8Array || result.verdict !== "failed" ? undefined : result;
  }

  /** The whole check: the output against the input too. */
  check(pipeline: Pipeline): OrderVerdict {
    return orWhyNot(() => this.judge(pipeline));
  }

  private judge(pipeline: Pipeline): OrderVerdict {
    const used = passesOf(pipeline, this.settings);
    const exempt = used.find((pass) => pass.changesMeaning);
    const output = this.run(pipeline, (pass) => exempt !== undefined || isWatched(pass, this.settings));
    if (!(output instanceof Uint8Array)) return output;
    if (this.inputFault) return { verdict: "unknown", reason: `the input is invalid: ${this.inputFault.message}` };
    const ir = decode(output);
    try {
      const fault = this.firstFault(ir);
      if (fault) return this.blame(pipeline, `the output is invalid: ${fault.message}`);
      if (exempt) return { verdict: "unknown", reason: `--${exempt.name} is meant to change behaviour` };
      if (isSame(output, this.subject.bytes)) return { verdict: "same" };
      const comparison = this.compareWithInput(ir, used.some(isOwnPass) ? THOROUGH : BRISK);
      if (comparison.verdict !== "different") return comparison;
      const { difference } = comparison;
      return this.blame(
        pipeline,
        `the output behaves differently: ${describeDifference(difference)}`,
        difference.inputs,
      );
    } finally {
      ir.dispose();
    }
  }

  private firstFault(ir: Ir): Diagnostic | undefined {
    return validateIr(ir, this.validation).find(({ severity }) => severity === "error");
  }

  private compareWithInput(output: Ir, effort: Effort): Comparison {
    this.original ??= new Runnable(decode(this.subject.bytes));
    const plan = this.plans.get(effort) ?? planTrials(this.original, effort, this.settings.verifyInputs);
    this.plans.set(effort, plan);
    return compare(this.original, new Runnable(output), plan, this.settings.options?.strictFloat ?? false);
  }

  /** Looks for the pass behind a fault of the output. */
  private blame(pipeline: Pipeline, reason: string, inputs?: InputSpec): OrderFault {
    this.cleared.clear();
    const result = this.run(pipeline, () => true, inputs);
    return result instanceof Uint8Array ? { verdict: "failed", reason } : result;
  }

  private run(pipeline: Pipeline, watches: (pass: Pass) => boolean, inputs?: InputSpec): Uint8Array | OrderFault {
    const { options, registry, verifyInputs } = this.settings;
    const [ir, keeper] = [decode(this.subject.bytes), new ReproducerHook()];
    const validator = validateAfterEach(new IncrementalValidator(this.validation));
    const verifier = new Verifier({ strictFloat: options?.strictFloat, verifyInputs: inputs ?? verifyInputs });
    const checks = this.inputFault ? [] : [this.around(watches, validator, verifier)];
    try {
      runPipeline(ir, pipeline, { options, registry, hooks: [keeper, ...checks] });
      return outputBytes(ir, options?.maxIdBound);
    } catch (error) {
      if (!(error instanceof SpirvError)) throw error;
      const messages = error.diagnostics.slice(0, 2).map(({ message }) => message);
      return { verdict: "failed", reason: messages.join(": "), reproducer: keeper.reproducerFor(error) };
    } finally {
      keeper.restored();
      verifier.restored();
      ir.dispose();
    }
  }

  /** Applies both checks to the watched runs that are not cleared yet. */
  private around(watches: (pass: Pass) => boolean, validator: Hook, verifier: Verifier): Hook {
    let pending: string | undefined;
    return {
      before: (run: PassRun) => {
        const key = watches(run.pass) ? `${fingerprint(run.ir)} ${keyOf(run.step)}` : undefined;
        pending = key === undefined || this.cleared.has(key) ? undefined : key;
        if (pending === undefined) verifier.restored();
        else verifier.before(run);
      },
      after: (run, changed) => {
        if (pending === undefined) return;
        if (changed) validator.after?.(run, changed);
        verifier.after(run, changed);
        this.cleared.add(pending);
      },
      restored(ir) {
        validator.restored?.(ir);
        verifier.restored();
      },
    };
  }
}

/** A defect in the checks themselves must not cost a long run its result. */
function orWhyNot<Result>(check: () => Result): Result | OrderVerdict {
  try {
    return check();
  } catch (error) {
    return { verdict: "unknown", reason: `the check failed: ${messageOf(error)}` };
  }
}

function passesOf(pipeline: Pipeline, { registry }: CheckSettings): Pass[] {
  return passStepsOf(pipeline).map((step) => resolveStep(step, registry).pass);
}

function isWatched(pass: Pass, { verifyAfterAll = false }: CheckSettings): boolean {
  return verifyAfterAll || isOwnPass(pass);
}

/** Whether `screen` has anything to look at. */
export function hasWatchedPass(pipeline: Pipeline, settings: CheckSettings): boolean {
  return passesOf(pipeline, settings).some((pass) => isWatched(pass, settings));
}

function isSame(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}
