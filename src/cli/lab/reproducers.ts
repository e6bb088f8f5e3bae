import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { CheckSettings } from "../../lab/order-checker.js";
import { type Mutable, type OptionRow, switchRow, valueRow } from "../../pipeline/option-table.js";
import type { Reproducer } from "../../pipeline/reproducer.js";
import type { OptimizeSettings } from "../../pipeline/settings.js";
import { attempt, checkWritable, makeFolder } from "../files.js";
import { diagnosticsOf, printableLines, printDiagnostics, printError } from "../messages.js";
import { readInputSpec, saveReproducer } from "../reproducer.js";
import type { Experiment } from "./experiment.js";
import { type ExperimentFlags, VERIFY_INPUTS_ROW } from "./options.js";

export interface CheckFlags extends ExperimentFlags {
  readonly verifyAfterAll?: boolean;
  readonly validateAfterAll?: boolean;
  readonly verifyInputs?: string;
  readonly reproducer?: string;
}

/** For a sub-command that verifies what it reports. `what` is what gets the whole check at the user's wish. */
export function checkRows(what: string): OptionRow<Mutable<CheckFlags>>[] {
  return [
    switchRow(
      "--verify-after-all",
      "verifyAfterAll",
      `Validate and verify ${what} after every pass, not only after those of --load-pass.`,
    ),
    switchRow("--validate-after-all", "validateAfterAll", "The same."),
    VERIFY_INPUTS_ROW,
    valueRow(
      "--reproducer DIR",
      "reproducer",
      "Save what repeats a failure there. The default is a new temporary folder.",
    ),
  ];
}

export function checkSettingsOf(
  flags: CheckFlags,
  { options, validation }: Experiment,
): Omit<CheckSettings, "registry"> {
  const verifyInputs = flags.verifyInputs === undefined ? undefined : readInputSpec(flags.verifyInputs);
  return { options, validation, verifyInputs, verifyAfterAll: flags.verifyAfterAll || flags.validateAfterAll };
}

/** Where a sub-command saves the failures that its checks find. */
export class Reproducers {
  private folder: string | undefined;

  constructor(private readonly flags: CheckFlags) {
    this.folder = flags.reproducer;
    if (this.folder === undefined) return;
    makeFolder(this.folder);
    checkWritable(join(this.folder, "reproducer"));
  }

  /** Prints the command that repeats the failure. If it cannot be saved, the work goes on. */
  save(module: string, reproducer: Reproducer, settings: OptimizeSettings): void {
    const name = module.replace(/^[./\\]+|\.spv(asm)?$/gi, "").replace(/[/\\:]/g, "-") || "module";
    try {
      this.folder ??= attempt("write", tmpdir(), () => mkdtempSync(join(tmpdir(), "spirv-ts-reproducers-")));
      const checked = { ...settings, verifyAfterAll: true };
      const command = saveReproducer(this.folder, name, reproducer, checked, this.flags.loadPass ?? []);
      printError(printableLines(`To repeat the failure: ${command}\n`));
    } catch (error) {
      printDiagnostics(diagnosticsOf(error));
      process.exitCode = 1;
    }
  }
}
