import type { InputSpec } from "../interpret/inputs.js";
import type { Pass } from "../passes/pass.js";
import type { Diagnostic } from "../spirv/diagnostic.js";
import { FUNCTION, listOf, OBJECT, type Shape } from "../spirv/shape.js";
import type { Pipeline } from "./pipeline.js";
import type { Reproducer } from "./reproducer.js";
import type { Hook } from "./runner.js";
import type { OptimizeSettings } from "./settings.js";
import { FLAGS, HOOK, PASS, PIPELINE, SETTINGS_SHAPE } from "./shapes.js";
import type { Verification } from "./verify-hook.js";

export interface OptimizeOptions extends OptimizeSettings {
  /** Flags as on the command line, or the text of a configuration file. They override the settings beside them. */
  readonly flags?: readonly string[] | string;
  /** Steps to run after those of `flags`. */
  readonly pipeline?: Pipeline;
  /** Passes of your own, which flags and steps can then name. */
  readonly passes?: readonly Pass[];
  readonly hooks?: readonly Hook[];
  readonly onWarning?: (warning: Diagnostic) => void;
  /** With `verifyAfterAll`, inputs to try before the seeded ones. */
  readonly verifyInputs?: InputSpec;
  /** With `verifyAfterAll`, gets what was and was not checked, in place of the printed summary. */
  readonly onVerified?: (verification: Verification) => void;
  /** Called when a pass, or a check after it, fails. The error is thrown afterwards. */
  readonly onFailure?: (reproducer: Reproducer) => void;
  /** Gets the text of `printAll`, `timeReport` and `verifyAfterAll`. The default is `console.error`. */
  readonly print?: (text: string) => void;
}

export const OPTIMIZE_SHAPE: Shape<OptimizeOptions> = {
  flags: FLAGS,
  pipeline: PIPELINE,
  passes: listOf(PASS),
  hooks: listOf(HOOK),
  ...SETTINGS_SHAPE,
  onWarning: FUNCTION,
  verifyInputs: OBJECT,
  onVerified: FUNCTION,
  onFailure: FUNCTION,
  print: FUNCTION,
};
