import type { ReadonlyIr } from "../ir/ir.js";
import { withTables } from "../ir/tables.js";
import type { Diagnostic } from "../spirv/diagnostic.js";
import { Changes } from "./changes.js";
import { Validation } from "./context.js";
import { diagnosticsOf, warningsOf } from "./diagnostics.js";
import type { ValidateOptions } from "./options.js";
import { walkModule } from "./walk.js";

/** Every fault of a module; none if it is valid. */
export function validateIr(ir: ReadonlyIr, options: ValidateOptions = {}): Diagnostic[] {
  return [...ir.readFaults, ...diagnosticsOf(walked(ir, options))];
}

/** Every fault of a module, and then the warnings, which leave it valid. */
export function diagnoseIr(ir: ReadonlyIr, options: ValidateOptions = {}): Diagnostic[] {
  const v = walked(ir, options);
  return [...ir.readFaults, ...diagnosticsOf(v), ...warningsOf(v)];
}

function walked(ir: ReadonlyIr, options: ValidateOptions): Validation {
  const v = new Validation(ir, options);
  withTables(() => walkModule(v, new Changes(ir)));
  return v;
}
