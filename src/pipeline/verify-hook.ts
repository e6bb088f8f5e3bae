import { type Comparison, compare, type Difference, describeDifference } from "../interpret/compare.js";
import { checkInputSpec } from "../interpret/input-spec.js";
import type { InputSpec } from "../interpret/inputs.js";
import { BRISK, type Coverage, type Effort, type Plan, planTrials } from "../interpret/plan.js";
import { checkInputsAreRead } from "../interpret/readable-inputs.js";
import { Subject } from "../interpret/subject.js";
import type { Ir } from "../ir/ir.js";
import { type Diagnostic, SpirvError } from "../spirv/diagnostic.js";
import { describeRun, type Hook, type PassRun } from "./runner.js";

/** A pass made the module behave differently. */
export class BehaviourError extends SpirvError {
  constructor(
    run: PassRun,
    readonly difference: Difference,
  ) {
    const message = `the module behaves differently after ${describeRun(run)}: ${describeDifference(difference)}`;
    super([{ severity: "error", code: "pipeline/different-after-pass", message }]);
  }
}

/** What became of the passes that changed a module. */
export interface Verification {
  /** How many were tested and showed no difference. */
  readonly checked: number;
  readonly notChecked: readonly { readonly pass: string; readonly reason: string }[];
  /** Of the module that the inputs were chosen for. */
  readonly coverage: Coverage | undefined;
}

export interface VerifierOptions {
  readonly strictFloat?: boolean;
  readonly skipValidation?: boolean;
  /** Inputs to try before the seeded ones. */
  readonly verifyInputs?: InputSpec;
}

/** For `--verify-after-all`: runs the module after each pass that changed it, and stops at the first difference. */
export class Verifier implements Hook {
  private hasBegun = false;
  private checked = 0;
  private readonly notChecked: { pass: string; reason: string }[] = [];
  private coverage: Coverage | undefined = undefined;
  /** A copy of the module as the last pass left it, with its outcomes. */
  private current: Subject<Ir> | undefined = undefined;
  private plan: Plan | undefined = undefined;

  constructor(
    private readonly options: VerifierOptions = {},
    private readonly effort: Effort = BRISK,
  ) {}

  get result(): Verification {
    return { checked: this.checked, notChecked: this.notChecked, coverage: this.coverage };
  }

  before({ ir }: PassRun): void {
    const { verifyInputs } = this.options;
    if (verifyInputs && !this.hasBegun) checkInputsAreRead([ir], checkInputSpec(verifyInputs));
    this.hasBegun = true;
    this.current ??= new Subject(ir.clone());
  }

  after(run: PassRun, changed: boolean): void {
    const before = this.current;
    if (!changed || !before) return;
    this.current = new Subject(run.ir.clone());
    const comparison = this.check(run, before, this.current);
    before.ir.dispose();
    if (comparison.verdict === "different") throw new BehaviourError(run, comparison.difference);
    if (comparison.verdict === "same") this.checked++;
    else this.notChecked.push({ pass: describeRun(run), reason: comparison.reason });
  }

  restored(): void {
    this.current?.ir.dispose();
    this.current = undefined;
  }

  private check({ pass }: PassRun, before: Subject, after: Subject): Comparison {
    if (pass.changesMeaning) {
      this.plan = undefined;
      return { verdict: "unknown", reason: "the pass is meant to change behaviour" };
    }
    try {
      this.plan ??= planTrials(before, this.effort, this.options.verifyInputs);
      this.coverage ??= this.plan.coverage;
      return compare(before, after, this.plan, this.options.strictFloat ?? false);
    } catch (error) {
      // The interpreter counts on a valid module.
      if (!this.options.skipValidation) throw error;
      return { verdict: "unknown", reason: "the module was not validated, and cannot be run" };
    }
  }
}

/** One warning for each reason that passes went unchecked. */
export function verificationWarnings({ notChecked }: Verification): Diagnostic[] {
  return [...new Set(notChecked.map(({ reason }) => reason))].map((reason) => {
    const [first, ...others] = notChecked.filter((each) => each.reason === reason);
    const which = others.length > 0 ? `${first.pass} and ${others.length} more` : first.pass;
    return { severity: "warning", code: "verify/not-checked", message: `not checked: ${which}: ${reason}` };
  });
}

export function verificationSummary({ checked, notChecked, coverage }: Verification): string {
  const changed = checked + notChecked.length;
  if (changed === 0) return "verification: no pass changed the module\n";
  const reach =
    checked > 0 && coverage ? `, on inputs that reach ${coverage.reached} of ${coverage.blocks} blocks` : "";
  const rest = notChecked.length > 0 ? `; ${notChecked.length} not checked` : "";
  return `verification: tested ${checked} of the ${changed} passes that changed the module${reach}${rest}\n`;
}
