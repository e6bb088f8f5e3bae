import { html, type Markup } from "../../pages/markup.js";
import { sum } from "../../statistics.js";
import { formatNumber } from "../../table.js";
import type { Hunk } from "../diff.js";
import { fill, find, keepingFocus, onClick } from "./dom.js";

const CONTEXT_LINES = 3;
/** The page stays quick because a long diff is shown a part at a time. */
const FIRST_ROWS = 400;
const SIGNS = { same: " ", added: "+", removed: "-" } as const;

interface Cell {
  readonly kind: keyof typeof SIGNS;
  readonly text: string | undefined;
}

/** The cells of a line of the diff, or a count of unchanged lines that are left out. */
type Row = readonly Cell[] | number;

/** Shows a diff in one column, or with `isSplit` in two. */
export function showDiff(element: HTMLElement, hunks: readonly Hunk[], isSplit: boolean): void {
  const rows = hunks.flatMap((hunk, index) => {
    const all = rowsOf(hunk, isSplit);
    // With no change at all, as for the input, the diff is a plain listing.
    return hunk.isSame && hunks.length > 1 ? shortened(all, index > 0, index < hunks.length - 1) : all;
  });
  const count = (side: "before" | "after"): string =>
    formatNumber(sum(hunks.map((hunk) => (hunk.isSame ? 0 : hunk[side].length))));
  const render = (limit: number): void => {
    const rest = rows.length - limit;
    fill(
      element,
      html`<section><div class="toolbar"><h3>Assembly${isSplit && ": A on the left, B on the right"}</h3>
<span class="gain">+${count("after")}</span><span class="loss">−${count("before")}</span></div>
<div class="listing ${isSplit && "split"}">${rows.slice(0, limit).map(rowMarkup)}</div>
${rest > 0 && html`<button name="more" data-more>Show more (${formatNumber(rest)} lines left)</button>`}</section>`,
    );
    onClick(find(element, "section"), "more", () => keepingFocus(element, () => render(4 * limit)));
  };
  render(FIRST_ROWS);
}

function rowsOf({ isSame, before, after }: Hunk, isSplit: boolean): Row[] {
  const cells = (lines: readonly string[], kind: Cell["kind"]): Cell[] =>
    lines.map((text) => ({ kind: isSame ? "same" : kind, text }));
  const [left, right] = [cells(before, "removed"), cells(after, "added")];
  if (!isSplit) return (isSame ? right : [...left, ...right]).map((cell) => [cell]);
  const blank: Cell = { kind: "same", text: undefined };
  return Array.from({ length: Math.max(left.length, right.length) }, (_, at) => [
    left[at] ?? blank,
    right[at] ?? blank,
  ]);
}

function shortened(rows: Row[], followsChange: boolean, precedesChange: boolean): Row[] {
  const [start, end] = [followsChange ? CONTEXT_LINES : 0, rows.length - (precedesChange ? CONTEXT_LINES : 0)];
  return end - start > 1 ? [...rows.slice(0, start), end - start, ...rows.slice(end)] : rows;
}

function rowMarkup(row: Row): Markup {
  if (typeof row === "number") return html`<div><div class="gap">⋯ ${formatNumber(row)} unchanged</div></div>`;
  return html`<div>${row.map(({ kind, text }) => html`<div class="${kind}">${SIGNS[kind]} ${text}</div>`)}</div>`;
}
