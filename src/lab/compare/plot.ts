import { html, type Markup, tableMarkup } from "../pages/markup.js";
import { page, percentChange } from "../pages/page.js";
import { formatNumber, type Table } from "../table.js";
import {
  baselineRatios,
  METRICS,
  type Metric,
  meanTable,
  moduleTable,
  type PipelineComparison,
  regressionTable,
} from "./summary.js";

const TITLES: Readonly<Record<Metric, string>> = {
  bytes: "Size",
  executed: "Executed instructions",
  milliseconds: "CPU time in passes",
};

const WIDTH = 420;
const SIDE = 18;
const HEADING = 24;
const ROW = 58;
const AXIS = 24;
const MOST_TICKS = 7;
/** A ratio axis is logarithmic, so each tick has its reciprocal for a partner. From fine to coarse. */
const TICK_SETS = [
  [1.01, 1.02, 1.03, 1.04, 1.05, 1.06],
  [1.05, 1.1, 1.15, 1.2, 1.25, 1.3],
  [1.25, 1.5, 2, 2.5, 3, 4],
  [2, 4, 8, 16, 32, 64],
  [10, 100, 1e3, 1e4, 1e5, 1e6],
];

interface Panel {
  readonly height: number;
  readonly marks: Markup;
}

/** A row for each pipeline: a dot for each module's ratio to the baseline, and the mean with its interval. */
function panelOf({ baseline, pipelines, modules }: PipelineComparison, metric: Metric): Panel | undefined {
  const rows = pipelines.flatMap(({ name, againstBaseline }, index) => {
    const mean = againstBaseline[metric];
    return mean ? [{ name, mean, points: baselineRatios(modules, index, metric) }] : [];
  });
  if (rows.length === 0) return undefined;
  const ratios = rows.flatMap(({ points }) => points.map(({ ratio }) => ratio));
  const [least, most] = [ratios.reduce((a, b) => Math.min(a, b), 0.99), ratios.reduce((a, b) => Math.max(a, b), 1.01)];
  const x = (ratio: number): number => {
    const fraction = Math.log(ratio / least) / Math.log(most / least);
    return SIDE + Math.min(Math.max(fraction, 0), 1) * (WIDTH - 2 * SIDE);
  };
  const bottom = HEADING + rows.length * ROW;
  const grid = ticksWithin(least, most).map(
    (
      tick,
    ) => html`<path d="M${x(tick)} ${HEADING}V${bottom}" stroke="currentColor" opacity="${tick === 1 ? 0.7 : 0.15}"/>
<text x="${x(tick)}" y="${bottom + 14}" text-anchor="middle">${String(Number(tick.toPrecision(3)))}</text>`,
  );
  const strips = rows.map(({ name, mean, points }, row) => {
    const middle = HEADING + row * ROW + 36;
    // The golden ratio spreads the dots evenly over the strip.
    const dots = points.map(
      (
        { module, ratio },
        index,
      ) => html`<circle cx="${x(ratio)}" cy="${middle - 13 + 26 * ((0.5 + 0.618 * index) % 1)}" r="2.5"
 fill="${ratio > 1 ? "#e0662b" : "#2f81d6"}" opacity="0.55"><title>${module}: ${ratio.toFixed(3)}</title></circle>`,
    );
    const [low, high] = [mean.low ?? mean.value, mean.high ?? mean.value].map(x);
    return html`${dots}<path d="M${low} ${middle}H${high}M${x(mean.value)} ${middle - 15}v30" stroke="currentColor" stroke-width="2"/>
<text x="${SIDE + 3}" y="${middle - 21}">${name}: ${mean.value.toFixed(3)}</text>`;
  });
  const heading = html`<text x="${SIDE}" y="15" font-weight="bold">${TITLES[metric]}, as a ratio to ${baseline}</text>`;
  return { height: bottom + AXIS, marks: html`${heading}${grid}${strips}` };
}

function ticksWithin(least: number, most: number): number[] {
  const within = (set: readonly number[]): number[] =>
    [1, ...set, ...set.map((tick) => 1 / tick)].filter((tick) => tick >= least && tick <= most);
  const covers = (set: readonly number[]): boolean => Math.max(most, 1 / least) <= set[set.length - 1];
  return (
    TICK_SETS.filter(covers)
      .map(within)
      .find(({ length }) => length <= MOST_TICKS) ?? [1]
  );
}

function drawing(panels: readonly Panel[], background: Markup = html``): Markup {
  let height = 0;
  const groups = panels.map((panel) => {
    height += panel.height;
    return html`<g transform="translate(0 ${height - panel.height})">${panel.marks}</g>`;
  });
  return html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" role="img" fill="currentColor"
 aria-label="The ratio of each module to the baseline" font-family="sans-serif" font-size="11">${background}${groups}</svg>`;
}

function panelsOf(comparison: PipelineComparison): Panel[] {
  return METRICS.flatMap((metric) => panelOf(comparison, metric) ?? []);
}

/** An SVG file that needs no style sheet. */
export function comparisonPlot(comparison: PipelineComparison): string {
  return `${drawing(panelsOf(comparison), html`<rect width="100%" height="100%" fill="#fff"/>`).source}\n`;
}

/** One page that works offline, with the plot and every table. */
export function comparisonPage(title: string, comparison: PipelineComparison, worst: number): string {
  const figures: Record<string, string> = { modules: formatNumber(comparison.modules.length) };
  for (const { name, againstBaseline } of comparison.pipelines) {
    const { bytes } = againstBaseline;
    if (bytes) figures[`size of ${name} against ${comparison.baseline}`] = percentChange(1, bytes.value);
  }
  const card = (table: Table): Markup =>
    html`<div class="row"><section class="card" style="overflow-x: auto"><h2>${table.title}</h2>${tableMarkup(table)}</section></div>`;
  const tables = [
    meanTable(comparison),
    regressionTable(comparison, worst),
    { ...moduleTable(comparison), title: "Modules" },
  ];
  const plots = panelsOf(comparison).map((panel) => html`<section class="card">${drawing([panel])}</section>`);
  return page(title, figures, html`<div class="row">${plots}</div>${tables.map(card)}`);
}
