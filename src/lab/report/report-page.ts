import { Chart } from "../pages/chart.js";
import { html, Markup } from "../pages/markup.js";
import { dataElement, page, percentChange } from "../pages/page.js";
import { quantile, sum } from "../statistics.js";
import { formatNumber, type Table } from "../table.js";
import { isEventful, isFaulty, type Report, type ReportStep } from "./data.js";

const CHART_HEIGHT = 130;

/** One page that works offline. `viewerScript` is the text of the package's `report-viewer.js`. */
export function reportPage(report: Report, viewerScript: string): string {
  const { steps } = report;
  const [first, last] = [steps[0], steps[steps.length - 1]];
  const passes = steps.slice(1);
  const figures = {
    bytes: `${formatNumber(first.bytes)} → ${formatNumber(last.bytes)}`,
    "change in size": percentChange(first.bytes, last.bytes),
    instructions: `${formatNumber(first.instructions)} → ${formatNumber(last.instructions)}`,
    "passes made a change": `${passes.filter(isEventful).length} of ${passes.length}`,
    "in passes": `${formatNumber(sum(steps.map((step) => step.milliseconds)))} ms`,
  };
  const script = new Markup(viewerScript.replace(/<(?=\/script|!--)/gi, "\\x3c"));
  const body = html`<div class="row">
<section class="card"><h2>Size along the pipeline</h2>${sizeChart(steps)}</section>
<section class="card"><h2>Time of each pass</h2>${timeChart(steps)}</section></div>
<div class="workspace"><nav class="card" aria-label="Passes">${steps.map((_, index) => stepButton(steps, index))}</nav>
<main class="card" id="step"><noscript>The graphs and diffs need JavaScript.</noscript></main></div>
${dataElement("report", report)}<script type="module">${script}</script>`;
  return page(report.title, figures, body);
}

export function reportTable({ steps }: Report): Table {
  return {
    columns: ["step", "pass", "ms", "bytes", "change", "instructions", "blocks", "functions", "faults"],
    rows: steps.map((step, index) => [
      index,
      step.label.replace(/^--/, ""),
      step.milliseconds,
      step.bytes,
      growth(steps, index),
      step.instructions,
      step.blocks,
      step.functions,
      step.faults.length,
    ]),
  };
}

function growth(steps: readonly ReportStep[], index: number): number {
  return index === 0 ? 0 : steps[index].bytes - steps[index - 1].bytes;
}

function stepButton(steps: readonly ReportStep[], index: number): Markup {
  const step = steps[index];
  const change = growth(steps, index);
  const figure = isFaulty(step) ? "fault" : change !== 0 && `${change > 0 ? "+" : ""}${formatNumber(change)}`;
  return html`<button ${isEventful(step) ? html`data-step="${index}"` : html`disabled`} class="${isFaulty(step) && "faulty"}">
<span class="note">${index}</span><span>${step.label.replace(/^--/, "")}</span>
<span class="${change < 0 && !isFaulty(step) ? "gain" : "loss"}">${figure}</span></button>`;
}

function stepChart(steps: readonly ReportStep[], title: string, values: readonly number[]) {
  const max = quantile(values, 1);
  const chart = new Chart(
    { min: -0.5, max: steps.length - 0.5, title: "step", isDiscrete: true },
    { min: 0, max, title },
    CHART_HEIGHT,
  );
  const box = (index: number, inset: number, top: number): Markup =>
    html`x="${chart.x(index - 0.5 + inset)}" width="${chart.x(1 - 2 * inset) - chart.x(0)}"
y="${chart.y(top)}" height="${chart.y(0) - chart.y(top)}"`;
  const columns = steps.map(
    (step, index) => html`<rect class="column" ${isEventful(step) && html`data-step="${index}"`} ${box(index, 0, max)}>
<title>${index}. ${step.label}: ${formatNumber(values[index])} ${title}</title></rect>`,
  );
  return { chart, box, columns };
}

function sizeChart(steps: readonly ReportStep[]): Markup {
  const sizes = steps.map((step) => step.bytes);
  const { chart, columns } = stepChart(steps, "bytes", sizes);
  return chart.render([...columns, chart.stairs(sizes.map((bytes, index) => [index - 0.5, bytes]))]);
}

function timeChart(steps: readonly ReportStep[]): Markup {
  const times = steps.map((step) => step.milliseconds);
  const { chart, box, columns } = stepChart(steps, "ms", times);
  const bars = steps.map(
    (step, index) => html`<rect class="bar ${isEventful(step) && "eventful"}" ${box(index, 0.12, times[index])}/>`,
  );
  return chart.render([...bars, ...columns]);
}
