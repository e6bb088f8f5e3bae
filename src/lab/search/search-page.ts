import { COMPILE_TIME } from "../objectives.js";
import { Chart, responsive } from "../pages/chart.js";
import { copyButton } from "../pages/copy-button.js";
import { html, type Markup, tableMarkup } from "../pages/markup.js";
import { type Figures, page, percentChange } from "../pages/page.js";
import { quantile } from "../statistics.js";
import { formatNumber } from "../table.js";
import type { TrialPoint } from "./standings.js";
import { checkSummary, describeRejection, type SearchSummary, summaryTable } from "./summary.js";

const CHART_HEIGHT = 260;
const NAME_SIZE = { width: 30, height: 14 };
const MOST_DOTS = 2000;
/** A few wild orders would squash the rest into a corner, so the scatter leaves out what lies beyond this quantile. */
const SCATTER_QUANTILE = 0.95;

/** One page that works offline: how a search went, and what it found. `words` replay the best order. */
export function searchPage(
  title: string,
  summary: SearchSummary,
  points: readonly TrialPoint[],
  words: readonly string[],
): string {
  const figures = {
    [`best by ${summary.objective}`]: formatNumber(summary.best.score),
    ...gains(summary),
    [`trials, ${summary.strategy}`]: formatNumber(summary.trials),
    "running time": `${formatNumber(summary.seconds)} s`,
  };
  const [progress, scatter] = [progressChart, scatterChart].map((draw) =>
    responsive((width) => draw(summary, points, width)),
  );
  const rejections = summary.rejections.map((rejection) => html`<li>${describeRejection(rejection)}</li>`);
  return page(
    title,
    figures,
    html`<div class="row"><section class="card flags"><div class="toolbar"><h2>The best order, of ${summary.best.passes} ${summary.best.passes === 1 ? "pass" : "passes"}</h2>${copyButton("order")}</div>
<div id="order">${words.map((word) => html`<code>${word}</code> `)}</div>
<p class="note">${checkSummary(summary.check)}</p>${rejections.length > 0 && html`<ul class="faults">${rejections}</ul>`}</section></div>
<div class="row"><section class="card"><h2>Best result over time</h2>${progress}</section>
<section class="card"><h2>Size against compile time</h2>${scatter}</section></div>
<div class="row"><section class="card"><h2>Orders</h2>${tableMarkup(summaryTable(summary))}</section></div>`,
  );
}

function gains({ best, starts, baselines, objective }: SearchSummary): Figures {
  const figures: Record<string, string> = {};
  // The logs of a search that never ended have no baselines, but -Os may be among their starts.
  const known = baselines.length > 0 ? baselines : starts.filter(({ name }) => name === "-Os");
  for (const { name, score, bytes } of known) {
    // Leaving the input as it is takes no time.
    if (name === "input" && objective === COMPILE_TIME.name)
      figures["size against the input"] = percentChange(bytes, best.bytes);
    else figures[`against ${name === "input" ? "the input" : name}`] = percentChange(score, best.score);
  }
  const rival = Math.min(...starts.map(({ score }) => score));
  return Number.isFinite(rival) ? { ...figures, "against the best start": percentChange(rival, best.score) } : figures;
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
  const marks = named.map((order) => ({ name: order.name, x: chart.x(order.milliseconds), y: chart.y(order.bytes) }));
  const circles = marks.map(
    ({ x, y }, at) => html`<circle class="${named[at] === best ? "best" : "start"}" r="4.5" cx="${x}" cy="${y}"/>`,
  );
  return chart.render([...dots, ...circles, ...namesAbove(marks)]);
}

/** Each name goes above its point, and higher still where another is in its way. */
function namesAbove(marks: readonly { name: string; x: number; y: number }[]): Markup[] {
  const placed: { x: number; y: number }[] = [];
  return marks
    .toSorted((a, b) => b.y - a.y)
    .map(({ name, x, y }) => {
      const place = { x, y: y - 8 };
      const isInTheWay = (other: typeof place): boolean =>
        Math.abs(other.x - x) < NAME_SIZE.width && Math.abs(other.y - place.y) < NAME_SIZE.height;
      while (placed.some(isInTheWay)) place.y--;
      placed.push(place);
      return html`<text class="name" x="${x}" y="${place.y}" text-anchor="middle">${name}</text>`;
    });
}

function padded(values: readonly number[]): { min: number; max: number } {
  const [min, max] = [quantile(values, 0), quantile(values, 1)];
  const margin = (max - min) / 12 || 1;
  return { min: min - margin, max: max + margin };
}
