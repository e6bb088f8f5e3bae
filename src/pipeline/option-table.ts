import { fail } from "../spirv/diagnostic.js";
import { printable, quoted } from "../spirv/strings.js";
import { didYouMean } from "../spirv/suggest.js";

export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

/** One row of a command's options. The same rows drive parsing, `--help` and the docs. */
export interface OptionRow<Settings> {
  readonly flags: readonly string[];
  /** How help shows the value, which follows after `=` or as the next word. A switch has none. */
  readonly value?: string;
  /** Whether the value is itself flags, so that the next word counts even if it begins with a dash. */
  readonly takesFlags?: boolean;
  readonly summary: string;
  apply(settings: Settings, value: string, flag: string): void;
  /** The value that would make `apply` give these settings, or the values of a flag that is repeated. */
  read?(settings: Settings): unknown;
}

/** An option that turns one setting on. */
export function switchRow<Key extends string>(
  flag: string,
  key: Key,
  summary: string,
): OptionRow<{ [_ in Key]?: boolean }> {
  return {
    flags: [flag],
    summary,
    apply(settings) {
      settings[key] = true;
    },
    read: (settings) => settings[key],
  };
}

/** An option that sets one setting. `syntax` is its flags and then its value, as in "-o --output FILE". */
export function parsedRow<Key extends string, Value>(
  syntax: string,
  key: Key,
  summary: string,
  parse: (text: string, flag: string, earlier: Value | undefined) => Value,
): OptionRow<{ [_ in Key]?: Value }> {
  const words = syntax.split(" ");
  return {
    flags: words.slice(0, -1),
    value: words.at(-1),
    summary,
    apply(settings, text, flag) {
      settings[key] = parse(text, flag, settings[key]);
    },
    read: (settings) => settings[key],
  };
}

export function valueRow<Key extends string>(
  syntax: string,
  key: Key,
  summary: string,
): OptionRow<{ [_ in Key]?: string }> {
  return parsedRow(syntax, key, summary, (text) => text);
}

/** An option that may be repeated. */
export function listRow<Key extends string>(
  syntax: string,
  key: Key,
  summary: string,
): OptionRow<{ [_ in Key]?: readonly string[] }> {
  return parsedRow<Key, readonly string[]>(syntax, key, summary, (text, _, earlier = []) => [...earlier, text]);
}

export function choiceRow<Key extends string, Choice extends string>(
  flag: string,
  key: Key,
  choices: readonly Choice[],
  summary: string,
): OptionRow<{ [_ in Key]?: Choice }> {
  const listed = `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`;
  const parse = (text: string): Choice =>
    choices.find((choice) => choice === text) ?? fail("usage/argument", `${flag} takes ${listed}, not ${quoted(text)}`);
  return parsedRow(`${flag} ${choices.join("|")}`, key, summary, parse);
}

/** An option that sets one setting to a whole number. */
export function countRow<Key extends string>(
  flag: string,
  key: Key,
  least: number,
  summary: string,
  most?: number,
): OptionRow<{ [_ in Key]?: number }> {
  return parsedRow(`${flag} N`, key, summary, (text) => parseCount(flag, text, least, most));
}

export function parseCount(flag: string, text: string, least: number, most = 0xffffffff): number {
  const count = /^\s*(\+?\d+|0x[\da-f]+)\s*$/i.test(text) ? Number(text) : Number.NaN;
  if (count >= least && count <= most) return count;
  fail("usage/argument", `${flag} takes a whole number from ${least} to ${most}, not ${quoted(text)}`);
}

/** Steps through the words of a command line. */
export class ArgumentReader {
  /** The current word, and its parts before and after the first `=`. */
  word = "";
  flag = "";
  attached: string | undefined = undefined;
  private at = 0;
  private flagsEnded = false;

  constructor(private readonly words: readonly string[]) {}

  /** The index of the current word. */
  get index(): number {
    return this.at - 1;
  }

  /** Whether the current word is a file name, `-` included, as every word after `--` is. */
  get isOperand(): boolean {
    return this.flagsEnded || this.word === "-" || !this.word.startsWith("-");
  }

  advance(): boolean {
    if (!this.flagsEnded && this.words[this.at] === "--") {
      this.flagsEnded = true;
      this.at++;
    }
    if (this.at >= this.words.length) return false;
    this.word = this.words[this.at++];
    const equals = this.word.indexOf("=");
    this.flag = equals < 0 ? this.word : this.word.slice(0, equals);
    this.attached = equals < 0 ? undefined : this.word.slice(equals + 1);
    return true;
  }

  /** The value that the current flag must have: after its `=`, or else the next word. */
  value(syntax: string, takesFlags = false): string {
    const next = this.words[this.at] ?? "";
    const value = this.attached ?? (!takesFlags && /^-\D/.test(next) ? undefined : this.words[this.at++]);
    return value ?? fail("usage/argument", `${this.flag} needs an argument: ${this.flag}=${syntax}`);
  }

  refuseValue(): void {
    if (this.attached !== undefined) fail("usage/argument", `${this.flag} takes no argument`);
  }

  /** Applies the current flag if one of the rows has it. */
  applyRow<Settings>(rows: readonly OptionRow<Settings>[], settings: Settings): boolean {
    const row = rows.find(({ flags }) => flags.includes(this.flag));
    if (row && row.value === undefined) this.refuseValue();
    row?.apply(settings, row.value === undefined ? "" : this.value(row.value, row.takesFlags), this.flag);
    return row !== undefined;
  }

  refuseFlag(known: readonly string[]): never {
    fail("usage/unknown-flag", `unknown flag ${printable(this.flag.slice(0, 100))}${didYouMean(this.flag, known)}`);
  }
}

/** Applies options to `settings`, and returns the remaining operands. */
export function parseOptions<Settings>(
  words: readonly string[],
  rows: readonly OptionRow<Settings>[],
  settings: Settings,
): string[] {
  const reader = new ArgumentReader(words);
  const operands: string[] = [];
  while (reader.advance()) {
    if (reader.isOperand) operands.push(reader.word);
    else if (!reader.applyRow(rows, settings)) reader.refuseFlag(rows.flatMap(({ flags }) => flags));
  }
  return operands;
}
