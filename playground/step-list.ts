import { type Pipeline, type PipelineDraft, pipelineFlags } from "../src/index.js";
import { html } from "../src/lab/pages/markup.js";
import { fill, onClick } from "../src/lab/report/viewer/dom.js";

const STEP_TYPE = "application/x-pipeline-step";

export function showSteps(list: HTMLElement, pipeline: Pipeline): void {
  const items = pipeline.map(
    (step, index) => html`<li draggable="true" data-index="${index}"><span>${pipelineFlags([step]).join(" ")}</span>
<button data-up="${index}" aria-label="Move up" ${index === 0 && "disabled"}>↑</button>
<button data-down="${index}" aria-label="Move down" ${index === pipeline.length - 1 && "disabled"}>↓</button>
<button data-remove="${index}" aria-label="Remove">×</button></li>`,
  );
  fill(list, html`${items}`);
}

/** Turns clicks and drags in the list into edits of the pipeline. */
export function watchSteps(list: HTMLElement, edit: (change: (draft: PipelineDraft) => unknown) => void): void {
  const move = (from: number, to: number): void => edit((draft) => draft.splice(to, 0, ...draft.splice(from, 1)));
  const indexAt = ({ target }: Event): string | undefined => (target as Element).closest("li")?.dataset.index;
  onClick(list, "up", (index) => move(Number(index), Number(index) - 1));
  onClick(list, "down", (index) => move(Number(index), Number(index) + 1));
  onClick(list, "remove", (index) => edit((draft) => draft.splice(Number(index), 1)));
  list.addEventListener("dragstart", (event) => event.dataTransfer?.setData(STEP_TYPE, indexAt(event) ?? ""));
  list.addEventListener("drop", (event) => {
    const [from, to] = [event.dataTransfer?.getData(STEP_TYPE), indexAt(event)];
    if (from && to) move(Number(from), Number(to));
  });
}
