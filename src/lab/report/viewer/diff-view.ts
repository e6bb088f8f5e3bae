import { html, type Markup } from "../../pages/markup.js";
import { formatNumber } from "../../table.js";
import type { DiffLine } from "../diff.js";
import { fill, find, onClick } from "./dom.js";

const CONTEXT_LINES = 3;
/** The page stays quick because a long diff is shown a part at a time. */
const FIRST_ROWS = 400;
const SIGNS = { same: " ", added: "+", removed: "-" } as const;

/** A line of the diff, or a count of unchanged lines that are left out. */
type Row = DiffLine | number;

export function showDiff(element: HTMLElement, diff: readonly DiffLine[], lines: readonly string[]): void {
  const rows = withContext(diff);
  const count = (kind: DiffLine["kind"]): string => formatNumber(diff.filter((line) => line.kind === kind).length);
  const rowMarkup = (row: Row): Markup =>
    typeof row === "number"
      ? html`<div class="gap">⋯ ${formatNumber(row)} unchanged</div>`
      : html`<div class="${row.kind}">${SIGNS[row.kind]} ${lines[row.line]}</div>`;
  const render = (limit: number): void => {
    const rest = rows.length - limit;
    fill(
      element,
      html`<section><div class="toolbar"><h3>Assembly</h3>
<span class="gain">+${count("added")}</span><span class="loss">−${count("removed")}</span></div>
<div class="listing">${rows.slice(0, limit).map(rowMarkup)}</div>
${rest > 0 && html`<button data-more>Show more (${formatNumber(rest)} lines left)</button>`}</section>`,
    );
    onClick(find(element, "section"), "more", () => render(4 * limit));
  };
  render(FIRST_ROWS);
}

function withContext(diff: readonly DiffLine[]): Row[] {
  const isShown = new Uint8Array(diff.length);
  diff.forEach(({ kind }, index) => {
    if (kind !== "same") isShown.fill(1, Math.max(index - CONTEXT_LINES, 0), index + CONTEXT_LINES + 1);
  });
  // With no change at all, as for the input, the diff is a plain listing.
  if (!isShown.includes(1)) return [...diff];
  const rows: Row[] = [];
  diff.forEach((line, index) => {
    const last = rows[rows.length - 1];
    if (isShown[index]) rows.push(line);
    else if (typeof last === "number") rows[rows.length - 1] = last + 1;
    else rows.push(1);
  });
  return rows;
}
