import { countRow, listRow, type Mutable, type OptionRow, valueRow } from "../../pipeline/option-table.js";
import { fail } from "../../spirv/diagnostic.js";
import type { FormatFlags } from "./presentation.js";

export interface ExperimentFlags extends FormatFlags {
  readonly loadPass?: readonly string[];
}

export interface JobFlags {
  readonly jobs: number;
}

const MAX_JOBS = 64;

export const JOBS_ROW = countRow("--jobs", "jobs", 0, "Use N threads; 0 means one for each core.", MAX_JOBS);

export const LOAD_PASS_ROW = listRow(
  "--load-pass FILE",
  "loadPass",
  "Make each pass that the module FILE exports a flag.",
);

export const VERIFY_INPUTS_ROW = valueRow(
  "--verify-inputs FILE",
  "verifyInputs",
  "Try the inputs in a JSON file before the seeded ones.",
);

export const FORMAT_ROWS = (["json", "csv"] as const).map(
  (format): OptionRow<Mutable<FormatFlags>> => ({
    flags: [`--${format}`],
    summary: `Print the result as ${format.toUpperCase()}.`,
    apply(flags) {
      flags[format] = true;
      if (flags.json && flags.csv) fail("usage/argument", "--json and --csv cannot be used together");
    },
  }),
);

/** The options of `ExperimentFlags`. */
export const COMMON_ROWS: readonly OptionRow<Mutable<ExperimentFlags>>[] = [LOAD_PASS_ROW, ...FORMAT_ROWS];

/** For a sub-command that takes modules or folders, and any flags of spirv-ts-opt. */
export const EXPERIMENT = { usage: "[FLAG...] INPUT...", alsoTakes: "optimizer" } as const;
