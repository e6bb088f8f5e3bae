// The script of a report page. The build bundles it, with Graphviz, into report-viewer.js.
import { isEventful, isFaulty, type Report } from "../data.js";
import { find, onClick } from "./dom.js";
import { StepView } from "./step-view.js";

const report: Report = JSON.parse(find(document, "#report").textContent ?? "");
const view = new StepView(find(document, "#step"), report);
const eventful = report.steps.flatMap((step, index) => (isEventful(step) ? [index] : []));
let selected = 0;

function select(index: number): void {
  selected = index;
  for (const element of document.querySelectorAll("[data-step]")) {
    element.classList.toggle("selected", element.getAttribute("data-step") === String(index));
  }
  view.show(index);
}

onClick(document.body, "step", (index) => select(Number(index)));

document.addEventListener("keydown", ({ key, target }) => {
  if (target instanceof HTMLSelectElement || (key !== "ArrowLeft" && key !== "ArrowRight")) return;
  const next = eventful[eventful.indexOf(selected) + (key === "ArrowLeft" ? -1 : 1)];
  if (next !== undefined) select(next);
});

const firstFault = report.steps.findIndex(isFaulty);
select(firstFault >= 0 ? firstFault : (eventful[1] ?? 0));
