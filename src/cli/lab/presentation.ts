import { formatCsv, formatTable, type Table } from "../../lab/table.js";
import type { Diagnostic } from "../../spirv/diagnostic.js";
import { writeOutput } from "../files.js";
import { printDiagnostics } from "../messages.js";

export interface FormatFlags {
  readonly json?: boolean;
  readonly csv?: boolean;
}

export interface Presentation {
  readonly json: unknown;
  readonly csv: Table;
  /** Tables and paragraphs. By default, the table of `csv`. */
  readonly text?: readonly (Table | string)[];
}

export function printResult(flags: FormatFlags, { json, csv, text = [csv] }: Presentation): void {
  const readable = (part: Table | string): string => (typeof part === "string" ? `${part}\n` : formatTable(part));
  writeOutput(
    "-",
    flags.json ? `${JSON.stringify(json)}\n` : flags.csv ? formatCsv(csv) : text.map(readable).join("\n"),
  );
}

/** Tables with the same columns as one, each row led by its table's title. */
export function joinTables(heading: string, tables: readonly Table[]): Table {
  return {
    columns: [heading, ...(tables[0]?.columns ?? [])],
    rows: tables.flatMap(({ title, rows }) => rows.map((row) => [title, ...row])),
  };
}

/** A picture of a fault is a success, so the fault is only a warning. */
export function printAsWarnings(faults: readonly Diagnostic[], path: string): void {
  const warnings = faults.map((fault): Diagnostic => ({ ...fault, severity: "warning" }));
  printDiagnostics(warnings, path);
}

export function warn(code: string, message: string): void {
  printDiagnostics([{ severity: "warning", code, message }]);
}
