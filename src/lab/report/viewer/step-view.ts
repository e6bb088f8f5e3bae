import { GRAPH_KINDS, type GraphBlock, type GraphKind } from "../../graph/model.js";
import { html, type Markup } from "../../pages/markup.js";
import { diffLines } from "../diff.js";
import { blockMarks, listingOf, type Pair, type Scene } from "../scene.js";
import { showDiff } from "./diff-view.js";
import { action, fill, find, keepingFocus, onClick } from "./dom.js";
import { type GraphSide, GraphView } from "./graph-view.js";

const KIND_TITLES: Readonly<Record<GraphKind, string>> = {
  cfg: "Control flow",
  dominators: "Dominators",
  "post-dominators": "Post-dominators",
  "structural-dominators": "Structural dominators",
  "structural-post-dominators": "Structural post-dominators",
};

const SIDE_TITLES = { input: ["", "Input"], step: ["Before", "After"], results: ["A", "B"] } as const;

/** How the reader wants graphs drawn, at every step. */
export interface Look {
  kind: GraphKind;
  showsCode: boolean;
}

/** Whether there is a step to go to, in each direction. */
export interface Neighbours {
  readonly previous: boolean;
  readonly next: boolean;
}

/** Shows a scene, one function at a time. */
export class StepView {
  private render: () => void = () => {};
  private pairIndex = 0;

  constructor(
    private readonly element: HTMLElement,
    private readonly look: Look,
  ) {
    onClick(element, "kind", (kind) => {
      look.kind = kind as GraphKind;
      this.render();
    });
    element.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLSelectElement) this.pairIndex = target.selectedIndex;
      else if (target instanceof HTMLInputElement) look.showsCode = target.checked;
      this.render();
    });
  }

  /** Opens a scene at a function with a fault, or else at the largest one that it left. */
  show(scene: Scene, neighbours: Neighbours): void {
    const interest = scene.pairs.map(({ after }) => {
      if (!after) return 0.5;
      const hasFault = scene.faults.some((fault) => fault.function === after.graph.id);
      return hasFault ? Number.POSITIVE_INFINITY : after.graph.blocks.length;
    });
    this.pairIndex = interest.indexOf(interest.reduce((most, each) => Math.max(most, each), 0));
    this.render = () => keepingFocus(this.element, () => this.draw(scene, neighbours));
    this.render();
  }

  private draw(scene: Scene, neighbours: Neighbours): void {
    const { element, look } = this;
    const pair: Pair | undefined = scene.pairs[this.pairIndex];
    const sides = pair ? sidesOf(scene, pair) : [];
    const frames = html`<div class="sides">${sides.map(() => html`<div></div>`)}</div>`;
    fill(
      element,
      html`${this.heading(scene, neighbours)}${faultList(scene)}
${sides.length > 0 && [this.kindButtons(), frames, legend(scene)]}<div class="listing" id="block"></div><div id="diff"></div>`,
    );
    element.querySelectorAll<HTMLElement>(".sides > div").forEach((frame, index) => {
      const { lines } = sides[index];
      const options = { kind: look.kind, lines: look.showsCode ? lines : undefined };
      new GraphView(frame, sides[index], options, (block) => this.showBlock(block, lines));
    });
    if (!pair) return;
    const after = listingOf(pair.after);
    const hunks = diffLines(scene.kind === "input" ? after : listingOf(pair.before), after, scene.keyOf);
    showDiff(find(element, "#diff"), hunks, scene.kind === "results");
  }

  private heading({ kind, heading, note, pairs }: Scene, { previous, next }: Neighbours): Markup {
    const choices = pairs.map(({ name }, at) => html`<option ${at === this.pairIndex && "selected"}>${name}</option>`);
    const arrows = html`<button name="previous" ${action("go", previous ? -1 : undefined)}>← Previous</button>
<button name="next" ${action("go", next ? 1 : undefined)}>Next →</button>`;
    return html`<div class="toolbar">${kind !== "results" && arrows}<h2>${heading}</h2><span class="note">${note}</span>
${choices.length > 0 && html`<select name="function" aria-label="Function">${choices}</select>`}</div>`;
  }

  private kindButtons(): Markup {
    const buttons = GRAPH_KINDS.map(
      (kind) => html`<button name="${kind}" data-kind="${kind}"
aria-pressed="${String(kind === this.look.kind)}">${KIND_TITLES[kind]}</button>`,
    );
    return html`<div class="toolbar">${buttons}
<label><input name="instructions" type="checkbox" ${this.look.showsCode && "checked"}> Instructions</label></div>`;
  }

  private showBlock({ code }: GraphBlock, lines: readonly string[]): void {
    fill(find(this.element, "#block"), html`${code.map((line) => html`<div><div>${lines[line]}</div></div>`)}`);
  }
}

function sidesOf(scene: Scene, { before, after }: Pair): GraphSide[] {
  const titles = SIDE_TITLES[scene.kind];
  const sides: GraphSide[] = [];
  if (before) sides.push({ ...before, title: titles[0], marks: blockMarks(scene, before, after, "removed") });
  if (after) sides.push({ ...after, title: titles[1], marks: blockMarks(scene, after, before, "added") });
  return sides.filter(({ graph }) => graph.blocks.length > 0);
}

function faultList({ faults, error }: Scene): Markup {
  const items = faults.map(
    ({ message, code, instruction }) =>
      html`<li>${message.replaceAll("\n", " ")} [${code}]${instruction && html`<br><code>${instruction}</code>`}</li>`,
  );
  if (error !== undefined) items.push(html`<li>This step failed: ${error}</li>`);
  return html`${items.length > 0 && html`<ul class="faults">${items}</ul>`}`;
}

function legend({ kind }: Scene): Markup {
  const [added, removed] = kind === "results" ? ["only in B", "only in A"] : ["added", "removed"];
  const marks = Object.entries({
    added,
    removed,
    changed: kind === "results" ? "different" : "changed",
    fault: "fault",
  });
  return html`<div class="toolbar legend">
${marks.map(([mark, text]) => html`<span><i class="swatch ${mark}"></i>${text}</span>`)}
<span><i style="border-top: 2px dashed var(--blue)"></i>merge</span>
<span><i style="border-top: 2px dotted var(--orange)"></i>continue</span>
<span><i class="swatch" style="border-style: dashed; background: var(--grid)"></i>unreachable</span>
<span>Click a block for its code.</span></div>`;
}
