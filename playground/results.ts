import { html } from "../src/lab/pages/markup.js";
import { figuresMarkup } from "../src/lab/pages/page.js";
import { ORDER_NAMES, type Reports } from "../src/lab/report/data.js";
import { overview, reportFigures } from "../src/lab/report/overview.js";
import { fill, find } from "../src/lab/report/viewer/dom.js";
import { Viewer } from "../src/lab/report/viewer/viewer.js";
import type { Job, Outcome } from "./job.js";
import { Runner } from "./runner.js";

/** `--print-all` can give more text than a page can lay out. */
const MOST_CHARACTERS = 200_000;

export function reportsOf(outcomes: readonly Outcome[]): Reports | undefined {
  const [first, second] = outcomes.flatMap(({ report }) => report ?? []);
  return second ? [first, second] : first && [first];
}

/** Runs the orders, and shows their progress, errors and report. A report that is out of date is greyed out. */
export class Results {
  /** One for each order, or none if they were not all run. */
  outcomes: Promise<readonly Outcome[]> = Promise.resolve([]);
  private readonly runner = new Runner();
  private readonly frame = find(document, "#report");
  private readonly viewer = new Viewer(this.frame);
  private readonly bar = find<HTMLProgressElement>(document, "#status progress");
  private readonly button = find(document, "#cancel");
  private jobs: readonly Job[] = [];
  private isRunning = false;
  private lastError: string | null = "";
  /** Goes up whenever work is dropped, so that a run can tell that it is no longer wanted. */
  private generation = 0;

  /** `onChange` gets the outcomes, or undefined while they are on their way. */
  constructor(private readonly onChange: (outcomes: readonly Outcome[] | undefined) => void) {
    this.button.addEventListener("click", () => (this.isRunning ? this.halt("Cancelled.", true) : this.run(this.jobs)));
  }

  run(jobs: readonly Job[]): void {
    this.jobs = jobs;
    this.clear();
    this.isRunning = true;
    this.showStatus("Reading the module…", "Cancel");
    this.onChange(undefined);
    this.outcomes = this.outcomesOf(jobs);
  }

  /** Stops any work, and leaves nothing to save. */
  halt(reason: string, canResume = false): void {
    this.clear();
    this.showStatus(reason, canResume ? "Run again" : undefined);
    this.outcomes = Promise.resolve([]);
    this.onChange([]);
  }

  private clear(): void {
    this.generation++;
    this.runner.stop();
    this.isRunning = false;
    this.frame.inert = true;
    for (const id of ["#error", "#messages"]) showText(id, []);
  }

  private async outcomesOf(jobs: readonly Job[]): Promise<readonly Outcome[]> {
    const prefix = (at: number): string => (jobs.length > 1 ? `${ORDER_NAMES[at]}: ` : "");
    const { generation } = this;
    const outcomes: Outcome[] = [];
    for (const [at, job] of jobs.entries()) {
      const outcome = await this.runner.run(job, ({ text, fraction }) =>
        this.showStatus(prefix(at) + text, "Cancel", fraction),
      );
      if (!outcome || generation !== this.generation) return [];
      outcomes.push(outcome);
    }
    this.isRunning = false;
    find(document, "#status").hidden = true;
    for (const [id, key] of [
      ["#error", "errors"],
      ["#messages", "messages"],
    ] as const) {
      showText(
        id,
        outcomes.flatMap((outcome, at) => outcome[key].map((line) => prefix(at) + line)),
      );
    }
    this.showReports(reportsOf(outcomes));
    this.revealNewError();
    this.onChange(outcomes);
    return outcomes;
  }

  /** On a phone the error is below the controls, where it would be missed. */
  private revealNewError(): void {
    const box = find(document, "#error");
    if (box.textContent !== this.lastError) box.scrollIntoView({ block: "nearest" });
    this.lastError = box.textContent;
  }

  private showReports(reports: Reports | undefined): void {
    this.frame.inert = false;
    fill(
      this.frame,
      html`${reports && html`<div class="card">${figuresMarkup(reportFigures(reports))}</div>${overview(reports)}`}`,
    );
    if (reports) this.viewer.show(reports);
  }

  private showStatus(text: string, action: string | undefined, fraction?: number): void {
    find(document, "#status").hidden = false;
    find(document, "#status-text").textContent = text;
    this.button.hidden = action === undefined;
    // A click is lost if the text under it is replaced between the press and the release.
    if (action && this.button.textContent !== action) this.button.textContent = action;
    this.bar.hidden = !this.isRunning;
    if (fraction === undefined) this.bar.removeAttribute("value");
    else this.bar.value = fraction;
  }
}

function showText(selector: string, lines: readonly string[]): void {
  const [box, text] = [find(document, selector), lines.join("\n")];
  box.textContent = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}\n(the rest is left out)` : text;
  box.hidden = text === "";
}
