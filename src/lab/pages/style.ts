const LIGHT = `--ink: #1f2328; --faint: #59636e; --muted: #8c959f; --page: #f6f8fa; --card: #fff; --chip: #eef2f6;
  --rule: #d8dee4; --grid: #eaeef2; --band: #1f2937; --chosen: #ddf4ff; --blue: #0969da; --green: #1a7f37;
  --red: #cf222e; --orange: #bc4c00; --purple: #8250df; --teal: #1b7c83; --yellow: #9a6700;
  --added: #d3f5dc; --removed: #ffe2df; --changed: #fff3c4; --alarm: #82071e;`;

const DARK = `--ink: #e6edf3; --faint: #9ea7b3; --muted: #6e7681; --page: #0d1117; --card: #161b22; --chip: #262c36;
  --rule: #363d47; --grid: #262c36; --band: #1c2533; --chosen: #17365d; --blue: #58a6ff; --green: #56d364;
  --red: #ff7b72; --orange: #f0883e; --purple: #bc8cff; --teal: #39c5cf; --yellow: #d29922;
  --added: #14391f; --removed: #4a1c1f; --changed: #3d3112; --alarm: #ffc1ba;`;

const FRAME = `
:root { ${LIGHT} color-scheme: light dark; -webkit-text-size-adjust: 100%;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace; }
@media (prefers-color-scheme: dark) { :root { ${DARK} } }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: -1px; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.45 system-ui, "Segoe UI", sans-serif; }
header { display: flex; flex-wrap: wrap; gap: 8px 32px; align-items: center; justify-content: space-between;
  padding: 10px 16px; background: var(--band); color: #fff; }
h1 { margin: 0; font-size: 18px; overflow-wrap: anywhere; }
h1 small { display: block; }
h1 small, .figures div { color: var(--faint); font-size: 11px; font-weight: 400; }
header h1 small, header .figures div { color: #aab4c0; }
h2 { margin: 0 0 6px; font-size: 14px; overflow-wrap: anywhere; }
h3 { margin: 0; font-size: 12px; color: var(--faint); }
.figures { display: flex; flex-wrap: wrap; gap: 6px 28px; }
.figures b { display: block; color: var(--ink); font-size: 17px; }
header .figures b { color: #fff; }
.card { min-width: 0; padding: 10px 14px; background: var(--card); border: 1px solid var(--rule); border-radius: 8px; }
.row { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr)); gap: 12px; margin: 12px; }
.note { color: var(--faint); }
.gain { color: var(--green); }
.loss { color: var(--red); }
footer { margin: 12px; color: var(--faint); font-size: 12px; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 4px 8px; border-bottom: 1px solid var(--rule); text-align: left; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
code { font: 12px/1.8 var(--mono); overflow-wrap: anywhere; }
.flags p { margin: 6px 0 0; overflow-wrap: anywhere; }
/* The last row is cut in half, which shows that there is more. */
.flags #order { max-height: 192px; overflow: auto; }
.flags code { display: inline-block; margin: 2px 0; padding: 0 6px; background: var(--chip); border-radius: 4px; }
button, select { padding: 3px 9px; background: var(--card); color: var(--ink); border: 1px solid var(--rule);
  border-radius: 6px; font: inherit; font-size: 12px; cursor: pointer; }
select { max-width: min(340px, 100%); }
button:hover { background: var(--chip); }
button:disabled, button[aria-disabled="true"] { background: var(--card); color: var(--muted); cursor: default; }
button[aria-pressed="true"], button[aria-current] { background: var(--chosen); }
.toolbar { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; margin: 6px 0; font-size: 12px; }
.toolbar h2, .toolbar h3 { margin: 0 auto 0 0; }
.toolbar label { display: flex; gap: 2px; align-items: center; }
`;

const CHARTS = `
.charts { container-type: inline-size; }
@container (width > 400px) { .charts .narrow { display: none; } }
@container (width <= 400px) or (width > 600px) { .charts .medium { display: none; } }
@container (width <= 600px) { .charts .wide { display: none; } }
.chart { display: block; width: 100%; overflow: visible; }
.chart text { fill: var(--faint); font-size: 11px; }
.chart text.name { fill: var(--ink); paint-order: stroke; stroke: var(--card); stroke-width: 3; }
.chart .grid { stroke: var(--grid); }
.chart .line { fill: none; stroke: var(--blue); stroke-width: 2; pointer-events: none; }
.chart .line.B { stroke: var(--orange); }
.chart .bar { fill: var(--muted); opacity: 0.5; }
.chart .bar.eventful { fill: var(--purple); opacity: 1; }
.chart .column { fill: transparent; }
.chart [data-step] { cursor: pointer; }
.chart .column[data-step]:hover, .chart .column[aria-current] { fill: var(--blue); opacity: 0.16; }
.chart .dot { fill: var(--muted); opacity: 0.45; }
.chart .start { fill: var(--orange); }
.chart .best { fill: var(--green); }
`;

/** Graphviz colours by attributes, which these rules override, so that graphs follow the page's scheme. */
const GRAPHS = `
.drawing { max-height: 440px; overflow: auto; border: 1px solid var(--rule); border-radius: 6px; text-align: center; }
.drawing[aria-busy] { height: 440px; }
.drawing text { fill: var(--ink); }
.drawing .node { cursor: pointer; --inside: var(--card); --edge: var(--muted); }
.drawing .node path { fill: var(--inside); stroke: var(--edge); }
.drawing .node.unreachable { --inside: var(--grid); }
.drawing .node.added { --inside: var(--added); --edge: var(--green); }
.drawing .node.removed { --inside: var(--removed); --edge: var(--red); }
.drawing .node.changed { --inside: var(--changed); --edge: var(--yellow); }
.drawing .node.fault { --inside: #cf222e; --edge: var(--alarm); --ink: #fff; }
.drawing .edge { color: var(--faint); }
.drawing .merge, .drawing .selection { color: var(--blue); }
.drawing .continue { color: var(--orange); }
.drawing .loop { color: var(--purple); }
.drawing .switch { color: var(--teal); }
.drawing :is(.edge, .cluster) :is(path, polygon) { stroke: currentColor; }
.drawing :is(.edge, .cluster) text, .drawing .edge polygon:not([fill="none"]) { fill: currentColor; }
.drawing .cluster path { fill: currentColor; fill-opacity: 0.06; stroke-opacity: 0.45; }
.legend { gap: 4px 14px; color: var(--faint); }
.legend i { display: inline-block; width: 16px; margin-right: 4px; vertical-align: middle; }
.legend .swatch { height: 10px; border: 1px solid var(--muted); border-radius: 3px; }
.swatch.fault { background: #cf222e; }
`;

const WRAPPED = "padding-left: 36px; text-indent: -28px; white-space: pre-wrap; overflow-wrap: anywhere;";

const REPORT = `
.report { container: report / inline-size; }
.workspace { display: grid; grid-template-columns: clamp(250px, 30%, 330px) minmax(0, 1fr); gap: 12px; margin: 12px;
  align-items: start; }
.workspace.two { grid-template-columns: minmax(0, 1fr); }
nav.card { padding: 6px; }
.orders { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 6px; }
.orders h3 { padding: 2px 6px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.tag { padding: 0 5px; border-radius: 4px; background: var(--blue); color: var(--card); font-weight: 700; }
.tag.B { background: var(--orange); }
.passes { position: relative; max-height: 80vh; overflow: auto; }
.two .passes { max-height: 232px; }
.passes button { display: grid; grid-template-columns: 24px minmax(0, 1fr) auto; gap: 4px; width: 100%;
  padding: 3px 6px; border: 0; font: 11.5px/1.5 var(--mono); text-align: left; }
.passes span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.passes .faulty { color: var(--red); font-weight: 700; }
nav > button { width: 100%; margin-top: 6px; }
.faults { margin: 6px 0; padding: 8px 12px 8px 28px; background: var(--removed); border-radius: 6px;
  color: var(--alarm); overflow-wrap: anywhere; }
.sides { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 0 12px; }
.listing { margin: 0 0 6px; overflow-x: auto; border: 1px solid var(--rule); border-radius: 6px;
  font: 12px/1.5 var(--mono); }
.listing:empty { display: none; }
.listing > div { display: grid; min-width: max-content; }
.listing > div > div { padding: 0 8px; white-space: pre; }
.listing.split > div { grid-template-columns: repeat(2, minmax(0, 1fr)); min-width: 0; }
.listing.split > div > div { ${WRAPPED} }
.listing .gap { grid-column: 1 / -1; background: var(--chip); color: var(--faint); }
.added { background: var(--added); }
.removed { background: var(--removed); }
.changed { background: var(--changed); }
@container report (min-width: 1400px) {
  .workspace.two { grid-template-columns: 560px minmax(0, 1fr); }
  .two .passes { max-height: 74vh; }
}
@container report (max-width: 700px) {
  .workspace { grid-template-columns: minmax(0, 1fr); }
  .passes, .two .passes { max-height: 210px; }
  .two .passes button { grid-template-columns: minmax(0, 1fr) auto; }
  .two .passes .note { display: none; }
  .sides { grid-auto-flow: row; }
  .drawing { max-height: 320px; }
  .listing { font-size: 11px; }
  .listing > div { min-width: 0; }
  .listing > div > div { ${WRAPPED} }
  .listing.split > div > div { padding-left: 16px; text-indent: -13px; }
}
`;

/** Fingers need larger targets, and a phone zooms in on a field whose text is under 16px. */
const PHONES = `
@media (max-width: 700px), (pointer: coarse) {
  button, select, .toolbar label { min-height: 36px; }
  .passes button { min-height: 32px; align-items: center; }
  select { font-size: 16px; }
}
@media (max-width: 700px) {
  .row, .workspace { gap: 8px; margin: 8px; }
  .card { padding: 8px 10px; }
  .figures { gap: 4px 18px; }
  .figures b { font-size: 15px; }
  th, td { padding: 4px 5px; font-size: 13px; }
}
`;

export const STYLE = FRAME + CHARTS + GRAPHS + REPORT + PHONES;
