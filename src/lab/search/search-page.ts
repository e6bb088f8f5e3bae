import { Chart, responsive } from "../pages/chart.js";
import { html, type Markup, tableMarkup } from "../pages/markup.js";
import { page, percentChange } from "../pages/page.js";
import { quantile } from "../statistics.js";
import { formatNumber } from "../table.js";
import type { TrialPoint } from "./standings.js";
import { type SearchSummary, summaryTable } from "./summary.js";

const CHART_HEIGHT = 260;
const MOST_DOTS = 2000;
/** A few wild orders would squash the rest into a corner, so the scatter leaves out what lies beyond this quantile. */
const SCATTER_QUANTILE = 0.95;

/** One page that works offline, with no script: how a search went, and what it found. */
export function searchPage(title: string, summary: SearchSummary, points: readonly TrialPoint[]): string {
  const { best, starts, objective } = summary;
  const figures = {
    [`best by ${objective}`]: formatNumber(best.score),
    "against the best start": percentChange(Math.min(...starts.map(({ score }) => score)), best.score),
    [`trials, ${summary.strategy}`]: formatNumber(summary.trials),
    "running time": `${formatNumber(summary.seconds)} s`,
  };
  return page(
    title,
    figures,
    html`<div class="row">
<section class="card"><h2>Best result over time</h2>${responsive((width) => progressChart(summary, points, width))}</section>
<section class="card"><h2>Size against compile time</h2>${responsive((width) => scatterChart(summary, points, width))}</section></div>
<div class="row"><section class="card"><h2>Orders</h2>${tableMarkup(summaryTable(summary))}</section>
<section class="card flags"><h2>The best order</h2>${best.flags.map((flag) => html`<code>${flag}</code> `)}</section></div>`,
  );
}

function progressChart(
  { objective, seconds, starts }: SearchSummary,
  points: readonly TrialPoint[],
  width: number,
): Markup {
  const records: [number, number][] = [];
  const isStart = (point: TrialPoint): boolean => point.index < starts.length;
  for (const point of points.toSorted((a, b) => a.seconds - b.seconds)) {
    if (!(point.score < (records.at(-1)?.[1] ?? Number.POSITIVE_INFINITY))) continue;
    // The line begins at the best start.
    if (isStart(point)) records.length = 0;
    records.push([isStart(point) ? 0 : point.seconds, point.score]);
  }
  const chart = new Chart(
    { min: 0, max: seconds, title: "seconds" },
    {
      ...padded(records.map(([, score]) => score)),
      title: objective,
      isDiscrete: records.every(([, score]) => Number.isInteger(score)),
    },
    CHART_HEIGHT,
    width,
  );
  return chart.render([chart.stairs(records)]);
}

function scatterChart({ best, starts }: SearchSummary, points: readonly TrialPoint[], width: number): Markup {
  const named = [...starts, best].filter(({ score }) => Number.isFinite(score));
  const range = (key: "bytes" | "milliseconds"): { min: number; max: number } => {
    const values = points.map((point) => point[key]);
    return padded([quantile(values, 0), quantile(values, SCATTER_QUANTILE), ...named.map((order) => order[key])]);
  };
  const [times, sizes] = [range("milliseconds"), range("bytes")];
  const chart = new Chart(
    { ...times, title: "compile time, ms" },
    { ...sizes, title: "bytes", isDiscrete: true },
    CHART_HEIGHT,
    width,
  );
  const visible = points.filter(({ bytes, milliseconds }) => bytes <= sizes.max && milliseconds <= times.max);
  const stride = Math.ceil(visible.length / MOST_DOTS);
  const dots = visible
    .filter((_, index) => index % stride === 0)
    .map((point) => html`<circle class="dot" r="2" cx="${chart.x(point.milliseconds)}" cy="${chart.y(point.bytes)}"/>`);
  const marks = named.map((order) => {
    const [x, y] = [chart.x(order.milliseconds), chart.y(order.bytes)];
    return html`<circle class="${order === best ? "best" : "start"}" r="4.5" cx="${x}" cy="${y}"/>
<text x="${x}" y="${order === best ? y + 15 : y - 8}" text-anchor="middle">${order.name}</text>`;
  });
  return chart.render([...dots, ...marks]);
}

function padded(values: readonly number[]): { min: number; max: number } {
  const [min, max] = [quantile(values, 0), quantile(values, 1)];
  const margin = (max - min) / 12 || 1;
  return { min: min - margin, max: max + margin };
}
