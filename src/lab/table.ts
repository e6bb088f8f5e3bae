import { printable } from "../spirv/strings.js";

export type Cell = string | number | undefined;

export interface Table {
  readonly title?: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

/** Whole numbers in full with thousands separators, and others to three significant digits or so: a ratio near 1 gets a fourth. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return "-";
  const size = Math.abs(value);
  if (Number.isInteger(value) || size >= 100) return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
  return value.toFixed(size >= 10 ? 1 : size >= 2 ? 2 : 3);
}

export function formatCell(cell: Cell): string {
  return typeof cell === "number" ? formatNumber(cell) : printable(cell ?? "-");
}

export function isNumericColumn({ rows }: Table, column: number): boolean {
  return rows.every((row) => typeof row[column] !== "string");
}

/** Aligned columns for a terminal, with a final newline. */
export function formatTable(table: Table): string {
  const lines = [table.columns, ...table.rows].map((row) => row.map(formatCell));
  const pads = table.columns.map((_, column) => {
    const width = lines.reduce((widest, line) => Math.max(widest, line[column].length), 0);
    return isNumericColumn(table, column)
      ? (text: string) => text.padStart(width)
      : (text: string) => text.padEnd(width);
  });
  const body = lines.map(
    (line) =>
      `${line
        .map((text, column) => pads[column](text))
        .join("  ")
        .trimEnd()}\n`,
  );
  return (table.title ? `${printable(table.title)}\n` : "") + body.join("");
}

/** RFC 4180. Text that a spreadsheet would take for a formula gets a leading apostrophe. */
export function formatCsv({ columns, rows }: Table): string {
  return [columns, ...rows].map((row) => `${row.map(csvField).join(",")}\n`).join("");
}

function csvField(cell: Cell): string {
  if (typeof cell !== "string") return Number.isFinite(cell) ? String(cell) : "";
  const text = printable(cell).replace(/^(?=\s*[-=+@])/, "'");
  return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
