import type { Diagnostic } from "../spirv/diagnostic.js";
import { BOOLEAN, checkOptions, STRING } from "../spirv/shape.js";
import { printable } from "../spirv/strings.js";

export interface RenderOptions {
  /** The input that the diagnostic is about. */
  readonly file?: string;
  /** Use ANSI colours. The caller decides, since only it knows about terminals and NO_COLOR. */
  readonly colour?: boolean;
}

enum Style {
  Strong = "1",
  Faint = "2",
  Error = "1;31",
  Warning = "1;33",
}

/** A diagnostic as text for a person, without a final newline. Nothing in it can drive a terminal. */
export function formatDiagnostic(diagnostic: Diagnostic, options: RenderOptions = {}): string {
  checkOptions("formatDiagnostic", options, { file: STRING, colour: BOOLEAN });
  const { file, colour = false } = options;
  const paint = (style: Style, text: string): string =>
    colour ? `\x1b[${style}m${printable(text)}\x1b[0m` : printable(text);
  const { severity, code, vuid, source, instruction, before = [], after = [] } = diagnostic;
  const accent = severity === "error" ? Style.Error : Style.Warning;
  const place = placeOf(diagnostic, file);
  const message = diagnostic.message.split("\n").map(printable).join("\n  ");
  const tags = paint(Style.Faint, vuid ? `[${code}] [${vuid}]` : `[${code}]`);
  const lines = [
    `${place && `${paint(Style.Strong, `${place}:`)} `}${paint(accent, `${severity}:`)} ${message} ${tags}`,
  ];
  if (source) lines.push(`  from ${paint(Style.Strong, joinPlace(source.file, source.line, source.column))}`);
  for (const line of before) lines.push(`    ${paint(Style.Faint, line)}`);
  if (instruction !== undefined) lines.push(`  ${paint(accent, ">")} ${paint(Style.Strong, instruction)}`);
  for (const line of after) lines.push(`    ${paint(Style.Faint, line)}`);
  return lines.join("\n");
}

function placeOf({ line, column, word }: Diagnostic, file: string | undefined): string {
  if (line !== undefined) return joinPlace(file, line, column);
  if (word === undefined) return file ?? "";
  return file === undefined ? `word ${word}` : `${file}: word ${word}`;
}

function joinPlace(file: string | undefined, line: number, column: number | undefined): string {
  return [file, line, column].filter((part) => part !== undefined).join(":");
}
