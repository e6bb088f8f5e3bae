import { type AnalysisCount, analysisCounts } from "../analysis/cache.js";
import { disassemble } from "../format/disassemble.js";
import type { Ir } from "../ir/ir.js";
import { foldSpecConstants } from "../passes/specialization/fold-spec-constants.js";
import { freezeSpecConstants } from "../passes/specialization/freeze.js";
import { SpirvError } from "../spirv/diagnostic.js";
import type { IncrementalValidator } from "../validate/incremental.js";
import type { ValidateOptions } from "../validate/options.js";
import { validateIr } from "../validate/validate.js";
import { outputBytes, outputWords } from "./output.js";
import { flagOf } from "./pipeline.js";
import { describeRun, type Hook, type PassRun } from "./runner.js";

/** For `--validate-after-all`: stops at the first pass that leaves the module invalid. */
export function validateAfterEach(validator: IncrementalValidator): Hook {
  return {
    after(run) {
      const faults = validator.check(run.ir);
      if (!faults.some(({ severity }) => severity === "error")) return;
      const message = `the module is invalid after ${describeRun(run)}`;
      throw new SpirvError([{ severity: "error", code: "pipeline/invalid-after-pass", message }, ...faults]);
    },
    restored: () => validator.reset(),
  };
}

/** Default values can break rules that hold off while a constant is open, such as that an index is in range. */
export class SpecializationCheck implements Hook {
  private hasSpecialized = false;

  after({ pass }: PassRun, changed: boolean): void {
    this.hasSpecialized ||= changed && (pass === freezeSpecConstants || pass === foldSpecConstants);
  }

  /** Only the final module is judged, since later passes may remove the code at fault. */
  finish(ir: Ir, options: ValidateOptions): void {
    const faults = this.hasSpecialized ? validateIr(ir, options) : [];
    if (faults.length === 0) return;
    const message = "the values of the specialization constants make the module invalid";
    throw new SpirvError([{ severity: "error", code: "pipeline/invalid-specialization", message }, ...faults]);
  }
}

export function listing(title: string, ir: Ir): string {
  return `; IR ${title}\n${disassemble(outputBytes(ir))}`;
}

/** For `--print-all`: prints the module as each pass finds it. */
export function printBeforeEach(print: (text: string) => void): Hook {
  return { before: (run) => print(listing(`before ${describeRun(run)}`, run.ir)) };
}

/** What one run of a pass cost and did. Sizes are in words. */
export interface PassMeasurement {
  readonly position: number;
  readonly flag: string;
  readonly milliseconds: number;
  readonly changed: boolean;
  readonly wordsBefore: number;
  readonly wordsAfter: number;
  /** Only the analyses that the pass asked for. */
  readonly analyses: readonly AnalysisCount[];
}

/** For `--time-report`. It must be the last hook, so that it times nothing but the pass. */
export class PassTimer implements Hook {
  readonly measurements: PassMeasurement[] = [];
  private words: number | undefined = undefined;
  private counts: readonly AnalysisCount[] = [];
  private start = 0;

  before({ ir }: PassRun): void {
    this.words ??= outputWords(ir);
    this.counts = analysisCounts(ir);
    this.start = performance.now();
  }

  after({ ir, step, position }: PassRun, changed: boolean): void {
    const milliseconds = performance.now() - this.start;
    const analyses = analysisCounts(ir)
      .map(({ name, computed, reused }, slot) => ({
        name,
        computed: computed - (this.counts[slot]?.computed ?? 0),
        reused: reused - (this.counts[slot]?.reused ?? 0),
      }))
      .filter(({ computed, reused }) => computed + reused > 0);
    const wordsBefore = this.words ?? 0;
    const wordsAfter = changed ? outputWords(ir) : wordsBefore;
    this.words = wordsAfter;
    this.measurements.push({ position, flag: flagOf(step), milliseconds, changed, wordsBefore, wordsAfter, analyses });
  }

  restored(): void {
    this.words = undefined;
  }
}

export function timeReport(measurements: readonly PassMeasurement[]): string {
  const width = measurements.reduce((widest, { flag }) => Math.max(widest, flag.length), "total".length);
  const row = (position: string, flag: string, ms: string, changed: string, before: string, after: string, rest = "") =>
    `${position.padStart(4)}  ${flag.padEnd(width)} ${ms.padStart(9)}  ${changed.padEnd(7)} ${before.padStart(12)} ${after.padStart(12)}  ${rest}`.trimEnd();
  const bytes = (words: number | undefined): string => (words === undefined ? "" : String(4 * words));
  const lines = measurements.map(({ position, flag, milliseconds, changed, wordsBefore, wordsAfter, analyses }) => {
    const used = analyses.map(({ name, computed, reused }) => `${name} ${computed}/${reused}`).join(", ");
    const time = milliseconds.toFixed(2);
    return row(String(position), flag, time, changed ? "yes" : "no", bytes(wordsBefore), bytes(wordsAfter), used);
  });
  const total = measurements.reduce((sum, { milliseconds }) => sum + milliseconds, 0).toFixed(2);
  return [
    row("#", "pass", "time (ms)", "changed", "bytes before", "bytes after", "analyses computed/reused"),
    ...lines,
    row("", "total", total, "", bytes(measurements[0]?.wordsBefore), bytes(measurements.at(-1)?.wordsAfter)),
    "",
  ].join("\n");
}
