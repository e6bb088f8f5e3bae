import {
  applyPipelinePatches,
  editPipeline,
  formatDiagnostic,
  loadModule,
  outputBytes,
  PASS_GROUPS,
  type Patch,
  type Pipeline,
  type PipelineDraft,
  parseFlags,
  passes,
  pipelineFlags,
  RECIPES,
  recordReport,
  reportPage,
  SpirvError,
} from "../src/index.js";
import { html } from "../src/lab/pages/markup.js";
import { isFaulty } from "../src/lab/report/data.js";
import { fill, find, onClick } from "../src/lab/report/viewer/dom.js";
import { optimizingRecipes } from "../src/lab/space.js";
import { fail } from "../src/spirv/diagnostic.js";
import { showSteps, watchSteps } from "./step-list.js";

// The build defines these, so that the page fetches nothing and also works from a file.
declare const VIEWER_SCRIPT: string;
declare const SAMPLE_BASE64: string;

const flagsBox = find<HTMLTextAreaElement>(document, "#flags");
const passMenu = find<HTMLSelectElement>(document, "#add");
const errorBox = find(document, "#error");
const button = (id: string): HTMLButtonElement => find(document, id);

let input = { name: "lighting.frag.spv", bytes: Uint8Array.from(atob(SAMPLE_BASE64), (char) => char.charCodeAt(0)) };
let pipeline: Pipeline = RECIPES[0].pipeline;
let results: { page?: string; module?: Uint8Array } = {};
const undoStack: (readonly Patch[])[] = [];

function showingErrors(work: () => void, file?: string): void {
  errorBox.hidden = true;
  try {
    work();
  } catch (error) {
    const lines =
      error instanceof SpirvError ? error.diagnostics.map((each) => formatDiagnostic(each, { file })) : [error];
    errorBox.textContent = lines.join("\n");
    errorBox.hidden = false;
  }
}

function update(): void {
  showSteps(find(document, "#steps"), pipeline);
  flagsBox.value = pipelineFlags(pipeline).join(" ");
  results = {};
  showingErrors(() => {
    const ir = loadModule(input.bytes);
    const report = recordReport(ir, pipeline, { title: input.name });
    results = {
      page: reportPage(report, VIEWER_SCRIPT),
      module: report.steps.some(isFaulty) ? undefined : outputBytes(ir),
    };
  }, input.name);
  find<HTMLIFrameElement>(document, "#report").srcdoc = results.page ?? "";
  button("#undo").disabled = undoStack.length === 0;
  button("#save-module").disabled = !results.module;
  button("#save-report").disabled = !results.page;
}

function edit(change: (draft: PipelineDraft) => unknown): void {
  const edited = editPipeline(pipeline, change);
  pipeline = edited.pipeline;
  undoStack.push(edited.inversePatches);
  update();
}

function useFlags(text: string): void {
  const parsed = parseFlags(text);
  if (Object.keys(parsed.settings).length > 0) fail("usage/argument", "the playground takes only passes and groups");
  edit((draft) => draft.splice(0, draft.length, ...(parsed.pipeline as PipelineDraft)));
}

async function open(file: File | undefined): Promise<void> {
  if (!file) return;
  input = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
  update();
}

function save(name: string, content: string | Uint8Array = ""): void {
  const href = URL.createObjectURL(new Blob([typeof content === "string" ? content : new Uint8Array(content)]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function offerPasses(): void {
  const groups = PASS_GROUPS.map(({ title, passes }) => {
    const options = passes.map(
      ({ name, argument, summary }) =>
        html`<option title="${summary}">${name}${argument?.required && `=${argument.example}`}</option>`,
    );
    return html`<optgroup label="${title}">${options}</optgroup>`;
  });
  fill(passMenu, html`<option value="">Add a pass…</option>${groups}`);
  const recipes = ["", ...optimizingRecipes().map(({ name }) => name)];
  const buttons = recipes.map((flag) => html`<button data-flags="${flag}">${flag || "No passes"}</button>`);
  fill(find(document, "#recipes"), html`${buttons}`);
}

offerPasses();
watchSteps(find(document, "#steps"), edit);
onClick(find(document, "#recipes"), "flags", useFlags);
flagsBox.addEventListener("change", () => showingErrors(() => useFlags(flagsBox.value)));
passMenu.addEventListener("change", () => {
  edit((draft) => draft.push(...passes(passMenu.value)));
  passMenu.value = "";
});
button("#undo").addEventListener("click", () => {
  pipeline = applyPipelinePatches(pipeline, undoStack.pop() ?? []);
  update();
});
button("#save-module").addEventListener("click", () => save(`${input.name}.opt.spv`, results.module));
button("#save-report").addEventListener("click", () => save(`${input.name}.html`, results.page));
find(document, "#file").addEventListener("change", ({ target }) => open((target as HTMLInputElement).files?.[0]));
// A frame would swallow the drop.
document.addEventListener("dragenter", () => document.body.classList.add("dragging"));
document.addEventListener("pointermove", () => document.body.classList.remove("dragging"));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  void open(event.dataTransfer?.files[0]);
});
update();
