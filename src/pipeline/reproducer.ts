import type { InputSpec } from "../interpret/inputs.js";
import type { Ir } from "../ir/ir.js";
import { outputBytes } from "./output.js";
import type { PassStep } from "./pipeline.js";
import type { Hook, PassRun } from "./runner.js";
import { BehaviourError } from "./verify-hook.js";

/** All that it takes to repeat a failure with one pass. */
export interface Reproducer {
  /** The module as that pass found it. */
  readonly module: Uint8Array;
  readonly step: PassStep;
  /** If the failure was a difference in behaviour, the inputs that show it. */
  readonly inputs?: InputSpec;
}

/** Keeps the module as the running pass found it. It must be the first hook, so as to see the others fail. */
export class ReproducerHook implements Hook {
  private snapshot: Ir | undefined = undefined;
  private running: PassStep | undefined = undefined;

  before({ ir, step }: PassRun): void {
    this.snapshot ??= ir.clone();
    this.running = step;
  }

  after(_run: PassRun, changed: boolean): void {
    this.running = undefined;
    if (changed) this.restored();
  }

  restored(): void {
    this.snapshot?.dispose();
    this.snapshot = undefined;
  }

  /** Undefined if the error did not come from a pass or the checks after it. */
  reproducerFor(error: unknown): Reproducer | undefined {
    if (!this.snapshot || !this.running) return undefined;
    const inputs = error instanceof BehaviourError ? { inputs: error.difference.inputs } : {};
    return { module: outputBytes(this.snapshot), step: this.running, ...inputs };
  }
}
