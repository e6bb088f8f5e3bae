import { Chart, responsive } from "../pages/chart.js";
import { html, type Markup } from "../pages/markup.js";
import { type Figures, percentChange } from "../pages/page.js";
import { quantile, sum } from "../statistics.js";
import { formatNumber } from "../table.js";
import {
  growthAt,
  isEventful,
  isFaulty,
  lastStep,
  ORDER_NAMES,
  RESULTS_KEY,
  type Report,
  type ReportStep,
  type Reports,
  stepKey,
} from "./data.js";

const CHART_HEIGHT = 140;

export function reportFigures([report, against]: Reports): Figures {
  const [first, last] = [report.steps[0], lastStep(report)];
  if (against) {
    const { bytes } = lastStep(against);
    return {
      "bytes in the input": formatNumber(first.bytes),
      [`after A, ${percentChange(first.bytes, last.bytes)}`]: formatNumber(last.bytes),
      [`after B, ${percentChange(first.bytes, bytes)}`]: formatNumber(bytes),
      "B against A": percentChange(last.bytes, bytes),
    };
  }
  const passes = report.steps.slice(1);
  return {
    bytes: `${formatNumber(first.bytes)} → ${formatNumber(last.bytes)}`,
    "change in size": percentChange(first.bytes, last.bytes),
    instructions: `${formatNumber(first.instructions)} → ${formatNumber(last.instructions)}`,
    "passes made a change": `${passes.filter(isEventful).length} of ${passes.length}`,
    "in passes": `${formatNumber(totalTime(report))} ms`,
  };
}

/** All of a report that needs no script: charts, the lists of passes, and the frame that the viewer fills. */
export function overview(reports: Reports): Markup {
  const [report, against] = reports;
  const sizes = responsive((width) => (against ? twoSizesChart(reports, width) : sizeChart(report.steps, width)));
  const second = against
    ? html`<h2>Results</h2>${resultsTable(report, against)}`
    : html`<h2>Time of each pass</h2>${responsive((width) => timeChart(report.steps, width))}`;
  const lists = reports.map(
    ({ order, steps }, at) => html`<div><h3 title="${order}">${against && tag(at)} ${order || "No passes"}</h3>
<div class="passes">${steps.map((_, index) => stepButton(steps, index, at))}</div></div>`,
  );
  const source = reports.some(({ hasSourceText }) => hasSourceText)
    ? "and any source text and comments that it carries"
    : "but not its source text or comments";
  return html`<div class="row"><section class="card"><h2>Size along the pipeline</h2>${sizes}</section>
<section class="card">${second}</section></div>
<div class="workspace ${against && "two"}"><nav class="card" aria-label="Passes"><div class="orders">${lists}</div>
${against && html`<button data-step="${RESULTS_KEY}">Compare the results of A and B</button>`}</nav>
<section class="card" id="step" tabindex="-1"><noscript>The graphs and diffs need JavaScript.</noscript></section></div>
<footer>This report holds the module's instructions, names and file names, ${source}.</footer>`;
}

function tag(order: number): Markup {
  return html`<span class="tag ${ORDER_NAMES[order]}">${ORDER_NAMES[order]}</span>`;
}

function totalTime({ steps }: Report): number {
  return sum(steps.map((step) => step.milliseconds));
}

function signed(change: number): Markup {
  if (change === 0) return html`<span></span>`;
  return html`<span class="${change < 0 ? "gain" : "loss"}">${change > 0 && "+"}${formatNumber(change)}</span>`;
}

function resultsTable(a: Report, b: Report): Markup {
  const row = (title: string, input: number | undefined, of: (report: Report) => number): Markup =>
    html`<tr><td>${title}</td><td class="number">${input !== undefined && formatNumber(input)}</td>
${[a, b].map((report) => html`<td class="number">${formatNumber(of(report))}</td>`)}
<td class="number">${signed(of(b) - of(a))}</td></tr>`;
  const sizes = (["bytes", "instructions", "blocks", "functions"] as const).map((key) =>
    row(key, a.steps[0][key], (report) => lastStep(report)[key]),
  );
  const heads = ["input", tag(0), tag(1), "B − A"].map((head) => html`<th class="number">${head}</th>`);
  return html`<div class="table"><table class="results"><thead><tr><td></td>${heads}</tr></thead>
<tbody>${sizes}${row("ms in passes", undefined, totalTime)}</tbody></table></div>`;
}

function stepButton(steps: readonly ReportStep[], index: number, order: number): Markup {
  const step = steps[index];
  const action = isEventful(step) ? html`data-step="${stepKey(order, index)}"` : html`disabled`;
  return html`<button ${action} class="${isFaulty(step) && "faulty"}" title="${step.label}">
<span class="note">${index}</span><span>${step.label.replace(/^--/, "")}</span>
${isFaulty(step) ? html`<span>fault</span>` : signed(growthAt(steps, index))}</button>`;
}

function chartOf(count: number, title: string, max: number, width: number, height = CHART_HEIGHT): Chart {
  return new Chart(
    { min: -0.5, max: count - 0.5, title: "step", isDiscrete: true },
    { min: 0, max, title },
    height,
    width,
  );
}

function stepChart(steps: readonly ReportStep[], title: string, values: readonly number[], width: number) {
  const max = quantile(values, 1);
  const chart = chartOf(steps.length, title, max, width);
  const box = (index: number, inset: number, top: number): Markup =>
    html`x="${chart.x(index - 0.5 + inset)}" width="${chart.x(1 - 2 * inset) - chart.x(0)}"
y="${chart.y(top)}" height="${chart.y(0) - chart.y(top)}"`;
  const columns = steps.map(
    (step, index) => html`<rect class="column" ${isEventful(step) && html`data-step="${stepKey(0, index)}"`}
${box(index, 0, max)}><title>${index}. ${step.label}: ${formatNumber(values[index])} ${title}</title></rect>`,
  );
  return { chart, box, columns };
}

function sizeLine(chart: Chart, steps: readonly ReportStep[], order: number): Markup {
  return chart.stairs(
    steps.map(({ bytes }, index) => [index - 0.5, bytes]),
    ORDER_NAMES[order],
  );
}

function sizeChart(steps: readonly ReportStep[], width: number): Markup {
  const sizes = steps.map((step) => step.bytes);
  const { chart, columns } = stepChart(steps, "bytes", sizes, width);
  return chart.render([...columns, sizeLine(chart, steps, 0)]);
}

function twoSizesChart(reports: Reports, width: number): Markup {
  const sizes = reports.flatMap(({ steps }) => steps.map((step) => step.bytes));
  const count = Math.max(...reports.map(({ steps }) => steps.length));
  const chart = chartOf(count, "bytes", quantile(sizes, 1), width, 1.3 * CHART_HEIGHT);
  return chart.render(reports.map(({ steps }, order) => sizeLine(chart, steps, order)));
}

function timeChart(steps: readonly ReportStep[], width: number): Markup {
  const times = steps.map((step) => step.milliseconds);
  const { chart, box, columns } = stepChart(steps, "ms", times, width);
  const bars = steps.map(
    (step, index) => html`<rect class="bar ${isEventful(step) && "eventful"}" ${box(index, 0.12, times[index])}/>`,
  );
  return chart.render([...bars, ...columns]);
}
