import type { Ir } from "../ir/ir.js";
import type { Diagnostic } from "../spirv/diagnostic.js";
import type { ValidateOptions } from "./options.js";
import { validateIr } from "./validate.js";

/** Validates one module again and again while passes edit it. */
export class IncrementalValidator {
  private valid: { readonly ir: Ir; readonly clock: number } | undefined;

  constructor(private readonly options: ValidateOptions = {}) {}

  /** Every fault of the module; none if it is valid. */
  check(ir: Ir): Diagnostic[] {
    if (this.valid?.ir === ir && this.valid.clock === ir.clock) return [];
    const diagnostics = validateIr(ir, this.options);
    if (diagnostics.length === 0) this.assumeValid(ir);
    else this.reset();
    return diagnostics;
  }

  /** Starts from a module that has just been validated with the same options. */
  assumeValid(ir: Ir): void {
    this.valid = { ir, clock: ir.clock };
  }

  /** Forgets what was checked. Call it after `ir.restore`. */
  reset(): void {
    this.valid = undefined;
  }
}
