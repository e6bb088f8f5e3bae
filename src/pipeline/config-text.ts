import { fail } from "../spirv/diagnostic.js";
import { listOf, STRING } from "../spirv/shape.js";
import type { Pipeline, Step } from "./pipeline.js";
import { PIPELINE } from "./shapes.js";

const FORMAT_VERSION = 1;
const FORMAT_COMMENT = "# spirv-ts-opt pipeline, format ";

/** One flag or value of a configuration file. */
export interface ConfigWord {
  readonly text: string;
  readonly line: number;
}

/** Splits `-Oconfig` text at blanks. Quotes keep blanks in a word, and a `#` that begins a word begins a comment. */
export function splitConfig(text: string): ConfigWord[] {
  const words: ConfigWord[] = [];
  text.split(/\r\n?|\n/).forEach((content, index) => {
    const line = index + 1;
    const trimmed = content.trim();
    if (trimmed.startsWith(FORMAT_COMMENT) && Number(trimmed.slice(FORMAT_COMMENT.length)) > FORMAT_VERSION) {
      fail("usage/config", `this pipeline is in a format newer than ${FORMAT_VERSION}; upgrade spirv-ts-opt`, { line });
    }
    let word: string | undefined;
    for (const [piece] of `${trimmed} `.matchAll(/\s+|"[^"]*"|'[^']*'|[^\s"']+|["']/g)) {
      if (word === undefined && piece[0] === "#") break;
      if (piece === '"' || piece === "'") fail("usage/config", "a quote is not closed on its line", { line });
      if (/\S/.test(piece[0])) word = (word ?? "") + (/["']/.test(piece[0]) ? piece.slice(1, -1) : piece);
      else if (word !== undefined) {
        words.push({ text: word, line });
        word = undefined;
      }
    }
  });
  return words;
}

/** The flags that `parseFlags` turns back into this pipeline. */
export function pipelineFlags(pipeline: Pipeline): string[] {
  PIPELINE(pipeline, "pipelineFlags: pipeline");
  return pipeline.flatMap((step) => {
    const flag = openingFlag(step, (argument) => argument);
    return step.kind === "pass" ? [flag] : [flag, ...pipelineFlags(step.steps), "--end"];
  });
}

/** A pipeline as a file for `-Oconfig`, with any `comments` at its top. */
export function configText(pipeline: Pipeline, comments: readonly string[] = []): string {
  PIPELINE(pipeline, "configText: pipeline");
  listOf(STRING)(comments, "configText: comments");
  const head = comments.flatMap((comment) => comment.split(/\r\n?|\n/)).map((line) => `# ${line}`.trimEnd());
  return [FORMAT_COMMENT + FORMAT_VERSION, ...head, ...configLines(pipeline), ""].join("\n");
}

/** One flag a line, quoted where it must be, and indented within groups. */
export function configLines(pipeline: Pipeline): string[] {
  return pipeline.flatMap((step) => {
    const flag = openingFlag(step, quoteIfNeeded);
    return step.kind === "pass" ? [flag] : [flag, ...configLines(step.steps).map((line) => `  ${line}`), "--end"];
  });
}

function quoteIfNeeded(argument: string): string {
  return /[\s"']/.test(argument) ? `"${argument.replace(/[\r\n]/g, " ").replaceAll('"', `"'"'"`)}"` : argument;
}

function openingFlag(step: Step, quote: (argument: string) => string): string {
  switch (step.kind) {
    case "pass":
      return step.argument === undefined ? `--${step.name}` : `--${step.name}=${quote(step.argument)}`;
    case "repeat":
      return `--repeat=${step.times}`;
    case "fixed-point":
      return `--fixed-point=${step.limit}`;
    case "converge":
      return `--while-shrinking=${step.limit}`;
  }
}
