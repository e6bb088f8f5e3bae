import { messageOf } from "../../../spirv/diagnostic.js";
import { type BlockMark, type DrawOptions, toDot } from "../../graph/dot.js";
import { type FunctionGraph, type GraphBlock, inStructuredOrder } from "../../graph/model.js";
import { dotToSvg } from "../../graph/svg.js";
import { html, Markup } from "../../pages/markup.js";
import { action, fill, find, keepingFocus, onClick } from "./dom.js";

/** Layout takes more than linear time, so a large function is drawn this many blocks at a time. */
const WINDOW = 48;
/** How many blocks are shown before the one of interest. */
const LEAD = 4;
const PIXELS_PER_POINT = 0.85;

export interface GraphSide {
  readonly title: string;
  readonly graph: FunctionGraph;
  readonly lines: readonly string[];
  readonly marks: ReadonlyMap<number, BlockMark>;
}

/** One side of the comparison: a graph, with buttons to move through it. */
export class GraphView {
  private readonly blocks: readonly GraphBlock[];
  private start = 0;

  constructor(
    private readonly element: HTMLElement,
    private readonly side: GraphSide,
    private readonly options: DrawOptions,
    onBlock: (block: GraphBlock) => void,
  ) {
    this.blocks = inStructuredOrder(side.graph);
    onClick(element, "start", (start) => keepingFocus(element, () => this.show(Number(start))));
    element.addEventListener("click", ({ target }) => {
      const node = (target as Element).closest(".node");
      const block = node && this.blocks.find(({ id }) => node.classList.contains(`block-${id}`));
      if (block) onBlock(block);
    });
    const fault = this.blocks.findIndex(({ id }) => side.marks.get(id) === "fault");
    this.show((fault >= 0 ? fault : this.nextMarked(0)) - LEAD);
  }

  private nextMarked(from: number): number {
    return this.blocks.findIndex(({ id }, index) => index >= from && this.side.marks.has(id));
  }

  private show(wantedStart: number): void {
    const { element, side, blocks } = this;
    this.start = Math.max(0, Math.min(wantedStart, blocks.length - WINDOW));
    fill(element, html`<div class="toolbar">${this.toolbar()}</div><div class="drawing" aria-busy="true"></div>`);
    const shown = blocks.slice(this.start, this.start + WINDOW);
    void draw(find(element, ".drawing"), toDot(side.graph, { ...this.options, blocks: shown, marks: side.marks }));
  }

  private toolbar(): Markup {
    const { side, blocks, start } = this;
    const title = html`<h3>${side.title}: ${blocks.length} ${blocks.length === 1 ? "block" : "blocks"}</h3>`;
    if (blocks.length <= WINDOW) return title;
    const end = start + WINDOW;
    const marked = this.nextMarked(end);
    const button = (text: string, to: number, isEnabled: boolean): Markup =>
      html`<button name="${side.title} ${text}" ${action("start", isEnabled ? to : undefined)}>${text}</button>`;
    return html`${title}<span class="note">${start + 1}–${end}</span>${button("Back", start - WINDOW, start > 0)}
${button("On", end, end < blocks.length)}${button("Next change", marked - LEAD, marked >= 0)}`;
  }
}

async function draw(target: HTMLElement, dot: string): Promise<void> {
  // The rest of the step is painted first, and a graph that the user has already left is never laid out.
  await new Promise((resume) => setTimeout(resume));
  if (!target.isConnected) return;
  try {
    const svg = await dotToSvg(dot);
    fill(target, new Markup(svg.slice(svg.indexOf("<svg"))));
    fitToFrame(target);
  } catch (error) {
    fill(target, html`<p class="loss">${messageOf(error)}</p>`);
  }
  target.removeAttribute("aria-busy");
}

/** Draws both sides at the same scale, and scrolls to the first mark. */
function fitToFrame(frame: HTMLElement): void {
  const svg = find<SVGSVGElement>(frame, "svg");
  const { width } = svg.viewBox.baseVal;
  svg.style.width = `${width * PIXELS_PER_POINT}px`;
  svg.style.height = "auto";
  const marks = svg.querySelectorAll(svg.querySelector(".fault") ? ".fault" : ".added, .removed, .changed");
  const [inner] = [...marks].map((mark) => mark.getBoundingClientRect()).sort((a, b) => a.top - b.top);
  if (!inner) return;
  const outer = frame.getBoundingClientRect();
  frame.scrollBy(inner.left + inner.width / 2 - outer.left - outer.width / 2, inner.top - outer.top - outer.height / 4);
}
