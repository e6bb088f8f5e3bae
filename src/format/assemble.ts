import { HEADER_WORDS } from "../ir/traversal.js";
import { BOOLEAN, checkOptions, type Shape, STRING } from "../spirv/shape.js";
import { targetEnv } from "../spirv/target-env.js";
import { parseVersion, Version } from "../spirv/version.js";
import { AssemblyParser, type IdSymbol } from "./assembly-parser.js";
import { MAGIC, wordsToBytes } from "./binary.js";

export interface AssembleOptions {
  /** Chooses the SPIR-V version. Without it, a leading `; Version: 1.3` comment does, or else it is 1.6. */
  readonly targetEnv?: string;
  /** Keep ids such as `%12`, and let the others fill the gaps. Otherwise ids are numbered in order of appearance. */
  readonly preserveNumericIds?: boolean;
}

export const ASSEMBLE_SHAPE: Shape<AssembleOptions> = { targetEnv: STRING, preserveNumericIds: BOOLEAN };

/** A module assembled from text, and what ties it to that text. */
export interface Assembly {
  readonly words: Int32Array;
  /** The ids that were spelled as names, such as `%entry`. */
  readonly names: ReadonlyMap<number, string>;
  /** The line of the instruction that holds a word. */
  lineOf(word: number): number;
}

/** The id of a tool that is not in Khronos's registry of generators. */
const GENERATOR = 0;
const MAX_ID = 0xfffffffe;

/** Assembles the syntax of spirv-as. It checks spelling and operand counts, and leaves the rest to the validator. */
export function assemble(text: string, options: AssembleOptions = {}): Uint8Array {
  STRING(text, "assemble: the text");
  checkOptions("assemble", options, ASSEMBLE_SHAPE);
  const version = options.targetEnv === undefined ? statedVersion(text) : targetEnv(options.targetEnv).spirvVersion;
  return wordsToBytes(assembleText(text, version ?? Version.V1_6, options.preserveNumericIds ?? false).words);
}

/** The version in the comments that a disassembler puts first. */
export function statedVersion(text: string): Version | undefined {
  const stated = headerComment(text, /; *Version: *(1\.[0-6])\b/);
  return stated === undefined ? undefined : parseVersion(stated);
}

function headerComment(text: string, field: RegExp): string | undefined {
  const start = text.slice(0, 4096);
  const end = start.search(/^[ \t]*[^\s;]/m);
  return field.exec(end < 0 ? start : start.slice(0, end))?.[1];
}

export function assembleText(text: string, version: Version, preserveNumericIds: boolean): Assembly {
  const parser = new AssemblyParser(text);
  parser.parse();
  const { starts, lines } = parser;
  const symbols = [...parser.symbols.values()];
  const ids = numberSymbols(symbols, preserveNumericIds);
  let bound = ids.reduce((highest, id) => Math.max(highest, id), 0) + 1;
  // Raw words may define ids that the text does not show.
  if (parser.hasRawWords) bound = Math.max(bound, Number(headerComment(text, /; *Bound: *(\d{1,9})\b/) ?? 0));
  const words = new Int32Array(HEADER_WORDS + parser.words.length);
  words.set([MAGIC, version, GENERATOR, bound, 0]);
  words.set(parser.words, HEADER_WORDS);
  for (const at of parser.idPositions) words[HEADER_WORDS + at] = ids[parser.words[at]];
  const named = symbols.filter(({ name }) => numericId(name) === 0);
  return {
    words,
    names: new Map(named.map(({ index, name }) => [ids[index], name])),
    lineOf: (word) => lines[starts.findLastIndex((start) => HEADER_WORDS + start <= word)] ?? 1,
  };
}

function numericId(name: string): number {
  return /^[1-9]\d{0,9}$/.test(name) && Number(name) <= MAX_ID ? Number(name) : 0;
}

function numberSymbols(symbols: readonly IdSymbol[], preserveNumericIds: boolean): number[] {
  const ids = symbols.map(({ name }) => (preserveNumericIds ? numericId(name) : 0));
  const taken = new Set(ids);
  let next = 1;
  return ids.map((id) => {
    if (id !== 0) return id;
    while (taken.has(next)) next++;
    return next++;
  });
}
