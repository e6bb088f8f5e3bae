export const STYLE = `
:root { --ink: #1f2328; --faint: #656d76; --rule: #d8dee4; --blue: #0969da; --green: #1a7f37; --red: #cf222e;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace; }
* { box-sizing: border-box; }
body { margin: 0; background: #f6f8fa; color: var(--ink); font: 14px/1.45 system-ui, "Segoe UI", sans-serif; }
header { display: flex; flex-wrap: wrap; gap: 8px 32px; align-items: center; justify-content: space-between;
  padding: 10px 20px; background: #1f2937; color: #fff; }
h1 { margin: 0; font-size: 18px; overflow-wrap: anywhere; }
h1 small, .figures div { display: block; color: #aab4c0; font-size: 11px; font-weight: 400; }
h2 { margin: 0 0 6px; font-size: 14px; }
h3 { margin: 0; font-size: 12px; color: var(--faint); }
.figures { display: flex; flex-wrap: wrap; gap: 8px 28px; }
.figures b { display: block; color: #fff; font-size: 17px; }
.card { min-width: 0; padding: 10px 14px; background: #fff; border: 1px solid var(--rule); border-radius: 8px; }
.row { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr)); gap: 12px; margin: 12px; }
.workspace { display: grid; grid-template-columns: 330px minmax(0, 1fr); gap: 12px; margin: 12px; align-items: start; }
@media (max-width: 1100px) { .workspace { grid-template-columns: 240px minmax(0, 1fr); } }
@media (max-width: 700px) { .workspace { grid-template-columns: minmax(0, 1fr); } }
.note { color: var(--faint); }
.gain { color: var(--green); }
.loss { color: var(--red); }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 4px 8px; border-bottom: 1px solid var(--rule); text-align: left; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
code { font: 12px/1.8 var(--mono); }
.flags code { display: inline-block; margin: 2px; padding: 0 6px; background: #eef2f6; border-radius: 4px; }

.chart { display: block; width: 100%; }
.chart text { fill: var(--faint); font-size: 10px; }
.chart .grid { stroke: #eaeef2; }
.chart .line { fill: none; stroke: var(--blue); stroke-width: 2; pointer-events: none; }
.chart .bar { fill: #c3cbd4; }
.chart .bar.eventful { fill: #8250df; }
.chart .column { fill: transparent; }
.chart [data-step] { cursor: pointer; }
.chart .column[data-step]:hover, .chart .column.selected { fill: #0969da22; }
.chart .dot { fill: #8c959f66; }
.chart .start { fill: #bc4c00; }
.chart .best { fill: var(--green); }

nav.card { max-height: 88vh; overflow: auto; padding: 6px; }
nav button { display: grid; grid-template-columns: 24px minmax(0, 1fr) auto; gap: 6px; width: 100%; padding: 3px 6px;
  border: 0; background: none; font: 11.5px/1.5 var(--mono); text-align: left; }
nav button span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
nav button.faulty { color: var(--red); font-weight: 700; }
button, select { padding: 2px 9px; background: #fff; color: inherit; border: 1px solid var(--rule); border-radius: 6px;
  font: inherit; font-size: 12px; cursor: pointer; }
select { max-width: 340px; }
button:disabled { color: #a0a8b1; cursor: default; }
button:enabled:hover { background: #eef2f6; }
button.selected, button.selected:enabled:hover { background: #ddf4ff; }
.toolbar { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; margin: 6px 0; font-size: 12px; }
.toolbar h2, .toolbar h3 { margin: 0 auto 0 0; }
.faults { margin: 6px 0; padding: 8px 12px 8px 28px; background: #ffebe9; border-radius: 6px; color: #82071e; }
.sides { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: 12px; }
.drawing { max-height: 440px; overflow: auto; border: 1px solid var(--rule); border-radius: 6px; text-align: center; }
.drawing .node { cursor: pointer; }
.legend { gap: 14px; color: var(--faint); }
.legend i { display: inline-block; width: 16px; margin-right: 4px; vertical-align: middle; }
.legend .swatch { height: 10px; border: 1px solid #8c959f; border-radius: 3px; }
.listing { margin: 0 0 6px; overflow-x: auto; border: 1px solid var(--rule); border-radius: 6px; font: 12px/1.5 var(--mono); }
.listing:empty { display: none; }
.listing div { min-width: max-content; padding: 0 8px; white-space: pre; }
.listing .gap { background: #f0f5fb; color: var(--faint); }
.added { background: #d3f5dc; }
.removed { background: #ffe2df; }
.changed { background: #fff3c4; }
.swatch.fault { background: var(--red); }
`;
