import { type OptionRow, valueRow } from "../pipeline/option-table.js";
import { VERSION } from "../version.js";
import { writeOutput } from "./files.js";

/** `value` is in brackets if it is optional. */
export type HelpRow = Omit<OptionRow<never>, "apply">;

export interface HelpSection {
  readonly title: string;
  readonly rows: readonly HelpRow[];
}

export interface InfoRequest {
  info?: "help" | "version";
}

const WIDTH = 100;
const SUMMARY_COLUMN = 32;

function infoRow(flags: readonly string[], info: InfoRequest["info"], summary: string): OptionRow<InfoRequest> {
  return { flags, summary, apply: (settings) => Object.assign(settings, { info }) };
}

export const INFO_ROWS: readonly OptionRow<InfoRequest>[] = [
  infoRow(["-h", "--help"], "help", "Print this help."),
  infoRow(["--version"], "version", "Print the version."),
];

export function outputRow(summary: string): OptionRow<{ output?: string }> {
  return valueRow("-o FILE", "output", summary);
}

/** Answers `--help` or `--version`. */
export function printInfo({ info }: InfoRequest, command: string, usage: string, sections: readonly HelpSection[]): 0 {
  const listed = sections.filter(({ rows }) => rows.length > 0);
  const help = [usage, ...listed.map(({ title, rows }) => [`${title}:`, ...rows.map(rowText)].join("\n"))];
  writeOutput("-", `${info === "version" ? `${command} ${VERSION}` : help.join("\n\n")}\n`);
  return 0;
}

/** A row's flags as a user types them. */
export function rowSyntax({ flags, value }: HelpRow): string {
  const names = flags.join(", ");
  if (value === undefined) return names;
  if (value.startsWith("[") && value.endsWith("]")) return `${names}[=${value.slice(1)}`;
  return `${names}${names.length === 2 ? " " : "="}${value}`;
}

function rowText(row: HelpRow): string {
  const head = `  ${rowSyntax(row)}  `;
  const lines = row.summary.match(new RegExp(`\\S.{0,${WIDTH - SUMMARY_COLUMN - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
  const lineBreak = `\n${" ".repeat(SUMMARY_COLUMN)}`;
  const start = head.length > SUMMARY_COLUMN ? head.trimEnd() + lineBreak : head.padEnd(SUMMARY_COLUMN);
  return start + lines.join(lineBreak);
}
