import { html, Markup } from "./markup.js";
import { STYLE } from "./style.js";

/** The page may load nothing at all. Graphviz is WebAssembly. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'wasm-unsafe-eval'";

/** Headline numbers, by their captions. */
export type Figures = Readonly<Record<string, string>>;

/** A whole page that needs no other file. */
export function page(title: string, figures: Figures, body: Markup): string {
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${new Markup(STYLE)}</style></head>
<body><header><h1><small>spirv-ts-lab</small>${title}</h1>${figuresMarkup(figures)}</header>
${body}</body></html>
`.source;
}

export function figuresMarkup(figures: Figures): Markup {
  const items = Object.entries(figures).map(([caption, value]) => html`<div><b>${value}</b>${caption}</div>`);
  return html`<div class="figures">${items}</div>`;
}

/** Data for a script to read. With `<` escaped, no text in it can end the element. */
export function dataElement(id: string, data: unknown): Markup {
  const json = JSON.stringify(data).replaceAll("<", "\\u003c");
  return html`<script type="application/json" id="${id}">${new Markup(json)}</script>`;
}

export function percentChange(from: number, to: number): string {
  const percent = from === 0 ? 0 : (100 * (to - from)) / Math.abs(from);
  return `${percent > 0 ? "+" : ""}${percent.toFixed(1)}%`;
}
