import { printable } from "../../spirv/strings.js";
import { formatCell, isNumericColumn, type Table } from "../table.js";

/** HTML that is safe to insert. Never make one from text that a module or a user gave. */
export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | undefined | readonly Part[];

/** A template of HTML or SVG in which every string is inserted as text. */
export function html(template: TemplateStringsArray, ...parts: readonly Part[]): Markup {
  return new Markup(template.reduce((source, literal, index) => source + render(parts[index - 1]) + literal));
}

function render(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (typeof part === "string") return printable(part).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
  if (typeof part === "number") return String(Math.round(100 * part) / 100);
  return part ? part.map(render).join("") : "";
}

export function tableMarkup(table: Table): Markup {
  const classes = table.columns.map((_, column) => (isNumericColumn(table, column) ? "number" : ""));
  const head = table.columns.map((title, column) => html`<th class="${classes[column]}">${title}</th>`);
  const rows = table.rows.map(
    (row) => html`<tr>${row.map((cell, column) => html`<td class="${classes[column]}">${formatCell(cell)}</td>`)}</tr>`,
  );
  return html`<div class="table"><table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></div>`;
}
