import type { BlockMark } from "../../graph/dot.js";
import { faultMarks } from "../../graph/faults.js";
import { codeOf, type FunctionGraph, GRAPH_KINDS, type GraphBlock, type GraphKind } from "../../graph/model.js";
import { html, type Markup } from "../../pages/markup.js";
import { formatNumber } from "../../table.js";
import type { Change, Report, ReportStep } from "../data.js";
import { diffLines } from "../diff.js";
import { showDiff } from "./diff-view.js";
import { fill, find, onClick } from "./dom.js";
import { type GraphSide, GraphView } from "./graph-view.js";

const KIND_TITLES: Readonly<Record<GraphKind, string>> = {
  cfg: "Control flow",
  dominators: "Dominators",
  "post-dominators": "Post-dominators",
  "structural-dominators": "Structural dominators",
  "structural-post-dominators": "Structural post-dominators",
};

const LEGEND = html`<div class="toolbar legend">
${["added", "removed", "changed", "fault"].map((mark) => html`<span><i class="swatch ${mark}"></i>${mark}</span>`)}
<span><i style="border-top: 2px dashed #0969da"></i>merge</span>
<span><i style="border-top: 2px dotted #bc4c00"></i>continue</span>
<span><i class="swatch" style="border-style: dashed; background: #eaeef2"></i>unreachable</span>
<span>Click a block for its code.</span></div>`;

/** Shows what one step did to one function at a time. */
export class StepView {
  private stepIndex = 0;
  private changeIndex = 0;
  private kind: GraphKind = "cfg";
  private showsCode = false;

  constructor(
    private readonly element: HTMLElement,
    private readonly report: Report,
  ) {
    onClick(element, "kind", (kind) => {
      this.kind = kind as GraphKind;
      this.render();
    });
    element.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLSelectElement) this.changeIndex = target.selectedIndex;
      else if (target instanceof HTMLInputElement) this.showsCode = target.checked;
      this.render();
    });
  }

  /** Opens a step at a function with a fault, or else at the largest one that it left. */
  show(stepIndex: number): void {
    this.stepIndex = stepIndex;
    const interest = this.step.changes.map((change) => {
      const { id, blocks } = this.versionOf(change);
      if (this.step.faults.some((fault) => fault.function === id)) return Number.POSITIVE_INFINITY;
      return change.after === undefined ? 0.5 : blocks.length;
    });
    this.changeIndex = interest.indexOf(interest.reduce((most, each) => Math.max(most, each), 0));
    this.render();
  }

  private get step(): ReportStep {
    return this.report.steps[this.stepIndex];
  }

  private versionOf({ before, after }: Change): FunctionGraph {
    return this.report.versions[after ?? before ?? 0];
  }

  private render(): void {
    const { element, report, step } = this;
    const change: Change = step.changes[this.changeIndex] ?? {};
    const [before, after] = [change.before, change.after].map((at) => (at === undefined ? at : report.versions[at]));
    const sides = this.sides(before, after);
    const graphs = html`${this.kindButtons()}<div class="sides">${sides.map(() => html`<div></div>`)}</div>${LEGEND}`;
    fill(
      element,
      html`${this.heading()}${this.faults()}${sides.length > 0 && graphs}
<div class="listing" id="block"></div><div id="diff"></div>`,
    );
    const options = { kind: this.kind, lines: this.showsCode ? report.lines : undefined };
    element.querySelectorAll<HTMLElement>(".sides > div").forEach((frame, index) => {
      new GraphView(frame, sides[index], options, (block) => this.showBlock(block));
    });
    const code = after ? codeOf(after) : [];
    const earlierCode = before ? codeOf(before) : this.stepIndex === 0 ? code : [];
    if (before || after) showDiff(find(element, "#diff"), diffLines(earlierCode, code), report.lines);
  }

  private sides(before: FunctionGraph | undefined, after: FunctionGraph | undefined): GraphSide[] {
    const { report, stepIndex } = this;
    const sides: GraphSide[] = [];
    if (before) sides.push({ title: "Before", graph: before, marks: changeMarks(before, after, "removed") });
    if (after) {
      const changes = stepIndex === 0 ? [] : changeMarks(after, before, "added");
      const marks = new Map([...changes, ...faultMarks(after, this.step.faults, report.lines)]);
      sides.push({ title: stepIndex === 0 ? "Input" : "After", graph: after, marks });
    }
    return sides.filter(({ graph }) => graph.blocks.length > 0);
  }

  private heading(): Markup {
    const { step, stepIndex } = this;
    const choices = step.changes.map((change, index) => {
      const fate = change.after === undefined ? " (removed)" : change.before === undefined && stepIndex > 0 && " (new)";
      return html`<option ${index === this.changeIndex && "selected"}>${this.versionOf(change).name}${fate}</option>`;
    });
    return html`<div class="toolbar"><h2>${stepIndex}. ${step.label}</h2>
<span class="note">${formatNumber(step.bytes)} bytes${stepIndex > 0 && `, ${formatNumber(step.milliseconds)} ms`}</span>
${choices.length > 0 && html`<select aria-label="Function">${choices}</select>`}</div>`;
  }

  private faults(): Markup {
    const { faults, error } = this.step;
    const items = faults.map(
      ({ message, code, instruction }) =>
        html`<li>${message.replaceAll("\n", " ")} [${code}]${instruction && html`<br><code>${instruction}</code>`}</li>`,
    );
    if (error !== undefined) items.push(html`<li>The pass failed: ${error}</li>`);
    return html`${items.length > 0 && html`<ul class="faults">${items}</ul>`}`;
  }

  private kindButtons(): Markup {
    const buttons = GRAPH_KINDS.map(
      (kind) =>
        html`<button data-kind="${kind}" class="${kind === this.kind && "selected"}">${KIND_TITLES[kind]}</button>`,
    );
    return html`<div class="toolbar">${buttons}
<label><input type="checkbox" ${this.showsCode && "checked"}> Instructions</label></div>`;
  }

  private showBlock({ code }: GraphBlock): void {
    fill(find(this.element, "#block"), html`${code.map((line) => html`<div>${this.report.lines[line]}</div>`)}`);
  }
}

/** Marks the blocks of `graph` that `other` lacks, or has with different code. */
function changeMarks(
  graph: FunctionGraph,
  other: FunctionGraph | undefined,
  lacking: BlockMark,
): Map<number, BlockMark> {
  const otherCode = new Map(other?.blocks.map(({ id, code }) => [id, code.join()]));
  const marks = new Map<number, BlockMark>();
  for (const { id, code } of graph.blocks) {
    if (otherCode.get(id) !== code.join()) marks.set(id, otherCode.has(id) ? "changed" : lacking);
  }
  return marks;
}
