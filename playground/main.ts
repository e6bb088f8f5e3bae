import { html } from "../src/lab/pages/markup.js";
import { ORDER_NAMES } from "../src/lab/report/data.js";
import { reportPage } from "../src/lab/report/report-page.js";
import { fill, find, onClick } from "../src/lab/report/viewer/dom.js";
import { RECIPES } from "../src/pipeline/recipes.js";
import { messageOf } from "../src/spirv/diagnostic.js";
import { watchAddPass } from "./add-pass.js";
import { download, watchFiles } from "./files.js";
import type { InputFile, Outcome } from "./job.js";
import { showOptions, watchOptions } from "./options.js";
import { flagsOf, NO_PASSES, type Order, withPasses, withSetting, withText } from "./order.js";
import { Results, reportsOf } from "./results.js";
import { type EditOrder, StepList } from "./step-list.js";

// The build defines these, so that the page fetches nothing and also works from a file.
declare const VIEWER_SCRIPT: string;
declare const SAMPLE_BASE64: string;

/** What Undo brings back: one order or two, and which of them the controls edit. */
interface State {
  readonly orders: readonly Order[];
  readonly active: number;
}

const byId = <Found extends HTMLElement>(id: string): Found => find<Found>(document, `#${id}`);
const flagsBox = byId<HTMLTextAreaElement>("flags");
const sourceTextBox = byId<HTMLInputElement>("source-text");

const sample = Uint8Array.from(atob(SAMPLE_BASE64), (char) => char.charCodeAt(0));
/** The module, or why there is none. */
let input: InputFile | string = { name: "lighting.frag.spv", bytes: sample };
let lastChosen: File | undefined;
let state: State = { orders: [withText(NO_PASSES, "-O")], active: 0 };
let outcomes: readonly Outcome[] | undefined;
const history: State[] = [];

const editOrder: EditOrder = (change) =>
  commit({ ...state, orders: state.orders.with(state.active, change(state.orders[state.active])) });
const steps = new StepList(byId("steps"), editOrder);
const results = new Results((latest) => {
  outcomes = latest;
  showSaveButtons();
});

function commit(next: State): void {
  const texts = ({ orders }: State): string => JSON.stringify(orders.map(({ text }) => text));
  const isEdit = texts(next) !== texts(state);
  if (isEdit) history.push(state);
  state = next;
  showControls();
  if (isEdit) run();
}

function run(): void {
  const [file, { orders }] = [input, state];
  const broken = orders.findIndex(({ error }) => error !== undefined);
  const whose = orders.length > 1 ? ` of ${ORDER_NAMES[broken]}` : "";
  if (typeof file === "string") results.halt(file);
  else if (broken >= 0) results.halt(`Not run, because of the flags${whose}: ${orders[broken].error}`);
  else results.run(orders.map(({ text }) => ({ input: file, flags: text, sourceText: sourceTextBox.checked })));
}

function showControls(): void {
  const { orders, active } = state;
  const order = orders[active];
  flagsBox.value = order.text;
  flagsBox.ariaInvalid = String(order.error !== undefined);
  Object.assign(byId("flags-error"), { textContent: order.error ?? "", hidden: order.error === undefined });
  steps.show(order);
  showOptions(byId("options"), order.settings);
  const passes = flagsOf(order).join(" ");
  for (const button of byId("recipes").querySelectorAll("button"))
    button.ariaPressed = String(flagsOf(withText(NO_PASSES, button.dataset.flags ?? "")).join(" ") === passes);
  ORDER_NAMES.forEach((name, at) => {
    Object.assign(byId(`order-${name}`), { hidden: orders.length < 2, ariaPressed: String(at === active) });
  });
  byId("compare").textContent = orders.length < 2 ? "Compare two orders" : `Keep only ${ORDER_NAMES[active]}`;
  byId("undo").ariaDisabled = String(history.length === 0);
  showSaveButtons();
}

/** While the passes run, or the flags hold something new, a click is taken and waits for the result. */
function showSaveButtons(): void {
  const known = flagsBox.value === state.orders[state.active].text ? outcomes : undefined;
  const label = state.orders.length < 2 ? "Save module" : `Save module ${ORDER_NAMES[state.active]}`;
  if (byId("save-module").textContent !== label) byId("save-module").textContent = label;
  byId<HTMLButtonElement>("save-module").disabled = known !== undefined && !known[state.active]?.module;
  byId<HTMLButtonElement>("save-report").disabled = known !== undefined && !reportsOf(known);
}

function applyFlags(): void {
  if (flagsBox.value !== state.orders[state.active].text) editOrder((order) => withText(order, flagsBox.value));
}

async function open(file: File): Promise<void> {
  lastChosen = file;
  byId("name").textContent = file.name;
  input = `Reading ${file.name}…`;
  run();
  const read = await file.arrayBuffer().then(
    (buffer) => ({ name: file.name, bytes: new Uint8Array(buffer) }),
    (error) => `${file.name} cannot be read; is it a folder? ${messageOf(error)}`,
  );
  if (file !== lastChosen) return;
  input = read;
  run();
}

async function save(what: "module" | "report"): Promise<void> {
  applyFlags();
  const [file, { active, orders }] = [input, state];
  const done = await results.outcomes;
  if (typeof file === "string") return;
  const [module, reports] = [done[active]?.module, reportsOf(done)];
  const stem = file.name.replace(/\.spv(asm)?$/i, "");
  if (what === "module" && module) download(`${stem}.${orders.length > 1 ? ORDER_NAMES[active] : "opt"}.spv`, module);
  if (what === "report" && reports) download(`${stem}.html`, reportPage(reports[0], VIEWER_SCRIPT, reports[1]));
}

function toggleComparison(): void {
  const { orders, active } = state;
  commit(orders.length < 2 ? { orders: [orders[0], orders[0]], active: 1 } : { orders: [orders[active]], active: 0 });
}

function undo(): void {
  if (history.length === 0) return;
  state = history.pop() ?? state;
  showControls();
  run();
}

const recipes = ["", ...RECIPES.map(({ flags }) => flags[0])];
fill(byId("recipes"), html`${recipes.map((flag) => html`<button data-flags="${flag}">${flag || "None"}</button>`)}`);
onClick(byId("recipes"), "flags", (flag) => editOrder((order) => withPasses(order, [flag])));
onClick(document.body, "order", (at) => commit({ ...state, active: Number(at) }));
watchAddPass(byId("add-form"), (flag) => {
  editOrder((order) => withPasses(order, [...flagsOf(order), flag]));
  steps.showLast();
});
watchOptions(byId("options"), (flag, value, isAboutInput) => {
  if (isAboutInput) commit({ ...state, orders: state.orders.map((order) => withSetting(order, flag, value)) });
  else editOrder((order) => withSetting(order, flag, value));
});
watchFiles(byId("file"), open);
flagsBox.addEventListener("input", showSaveButtons);
flagsBox.addEventListener("change", applyFlags);
flagsBox.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  applyFlags();
});
sourceTextBox.addEventListener("change", run);
byId("open").addEventListener("click", () => byId("file").click());
byId("compare").addEventListener("click", toggleComparison);
byId("undo").addEventListener("click", undo);
byId("save-module").addEventListener("click", () => save("module"));
byId("save-report").addEventListener("click", () => save("report"));

byId("name").textContent = input.name;
// A browser may restore the box on reload, and the source must not come back unasked.
sourceTextBox.checked = false;
showControls();
run();
