// What the page and its worker say to each other.
import type { Report } from "../src/lab/report/data.js";

export interface InputFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Job {
  readonly input: InputFile;
  readonly flags: string;
  readonly sourceText: boolean;
}

export interface Progress {
  readonly text: string;
  /** From 0 to 1, once the number of passes is known. */
  readonly fraction?: number;
}

/** A fault can leave a report that shows it, but no module. */
export interface Outcome {
  readonly report?: Report;
  readonly module?: Uint8Array;
  readonly errors: readonly string[];
  /** Warnings, and whatever the flags asked to have printed. */
  readonly messages: readonly string[];
}

export type Reply = { readonly progress: Progress } | { readonly outcome: Outcome };
