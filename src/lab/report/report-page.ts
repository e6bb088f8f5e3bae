import { html, Markup } from "../pages/markup.js";
import { dataElement, page } from "../pages/page.js";
import type { Table } from "../table.js";
import { growthAt, type Report, type Reports } from "./data.js";
import { overview, reportFigures } from "./overview.js";

/**
 * One page that works offline. `viewerScript` is the text of the package's `report-viewer.js`.
 * `against` is the record of another order on the same module, which the page sets beside the first.
 */
export function reportPage(report: Report, viewerScript: string, against?: Report): string {
  const reports: Reports = against ? [report, against] : [report];
  const script = new Markup(viewerScript.replace(/<(?=\/script|!--)/gi, "\\x3c"));
  const body = html`<div class="report">${overview(reports)}</div>
${dataElement("report", reports)}<script type="module">${script}</script>`;
  return page(report.title, reportFigures(reports), body);
}

export function reportTable({ steps }: Report): Table {
  return {
    columns: ["step", "pass", "ms", "bytes", "change", "instructions", "blocks", "functions", "faults"],
    rows: steps.map((step, index) => [
      index,
      step.label.replace(/^--/, ""),
      step.milliseconds,
      step.bytes,
      growthAt(steps, index),
      step.instructions,
      step.blocks,
      step.functions,
      step.faults.length,
    ]),
  };
}
