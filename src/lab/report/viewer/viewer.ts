import { isEventful, isFaulty, ORDER_NAMES, RESULTS_KEY, type Reports, stepKey } from "../data.js";
import { resultsScene, type Scene, stepScene } from "../scene.js";
import { find, onClick, revealInList } from "./dom.js";
import { type Look, StepView } from "./step-view.js";

/** Something that the reader can choose. The arrow keys move among the stops of one `list`. */
interface Stop {
  readonly key: string;
  readonly list: number;
  readonly label: string;
  readonly isFaulty: boolean;
  scene(): Scene;
}

/** Arrow keys have a job of their own in these. */
const OWNS_ARROWS = "select, textarea, input:not([type=checkbox]), .drawing, .listing, .table";

/** Brings the markup of `overview` to life. */
export class Viewer {
  private readonly look: Look = { kind: "cfg", showsCode: false };
  private stops: readonly Stop[] = [];
  private selected: Stop | undefined = undefined;
  private view: StepView | undefined = undefined;

  constructor(private readonly root: HTMLElement) {
    onClick(root, "step", (key) => this.select(this.stops.find((stop) => stop.key === key)));
    onClick(root, "go", (by) => this.select(this.neighbour(Number(by))));
    document.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** Call it whenever the root has new markup. It opens a fault, or else stays at the same pass if it can. */
  show(reports: Reports): void {
    const { selected } = this;
    const hadResults = this.stops.some(({ key }) => key === RESULTS_KEY);
    const stops = stopsOf(reports);
    const results = stops.find(({ key }) => key === RESULTS_KEY);
    const same = stops.find(({ key, label }) => key === selected?.key && label === selected.label && label !== "input");
    this.stops = stops;
    this.view = new StepView(find(this.root, "#step"), this.look);
    for (const list of this.root.querySelectorAll(".passes")) list.firstElementChild?.setAttribute("tabindex", "0");
    const wanted = results && !hadResults ? results : same;
    this.select(stops.find((stop) => stop.isFaulty) ?? wanted ?? results ?? stops[1] ?? stops[0]);
  }

  private neighbour(by: number, from: Stop | undefined = this.selected): Stop | undefined {
    const next = from && this.stops[this.stops.indexOf(from) + by];
    return next?.list === from?.list ? next : undefined;
  }

  private onKey(event: KeyboardEvent): void {
    const target = event.target as Element;
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || target.closest(OWNS_ARROWS)) return;
    if (this.root.inert || (target !== document.body && !this.root.contains(target))) return;
    const focusedKey = target.closest(".passes [data-step]")?.getAttribute("data-step");
    const moves: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ...(focusedKey && { ArrowUp: -1, ArrowDown: 1 }),
    };
    if (!(event.key in moves) || !this.root.querySelector("#step")) return;
    event.preventDefault();
    const focused = this.stops.find(({ key }) => key === focusedKey);
    this.select(this.neighbour(moves[event.key], focused));
  }

  private select(stop: Stop | undefined): void {
    if (!stop) return;
    this.selected = stop;
    for (const element of this.root.querySelectorAll("[aria-current]")) element.removeAttribute("aria-current");
    for (const element of this.root.querySelectorAll(`[data-step="${stop.key}"]`)) {
      element.setAttribute("aria-current", "step");
    }
    const button = find(this.root, `nav [data-step="${stop.key}"]`);
    if (button.closest(".passes")) revealInList(button);
    this.moveTabStop(button);
    if (this.root.querySelector("nav:focus-within")) button.focus({ preventScroll: true });
    this.view?.show(stop.scene(), { previous: !!this.neighbour(-1), next: !!this.neighbour(1) });
  }

  /** A list of passes is one stop for the Tab key: the pass last chosen in it, or its first. */
  private moveTabStop(chosen: HTMLElement): void {
    for (const list of this.root.querySelectorAll(".passes")) {
      const stop = list.contains(chosen) ? chosen : list.querySelector('[tabindex="0"]');
      for (const button of list.querySelectorAll("button")) button.tabIndex = button === stop ? 0 : -1;
    }
  }
}

function stopsOf(reports: Reports): Stop[] {
  const [first, second] = reports;
  const stops = reports.flatMap((report, list) =>
    report.steps.flatMap((step, index): Stop[] => {
      const scene = (): Scene => stepScene(report, index, second && `${ORDER_NAMES[list]} `);
      const stop = { key: stepKey(list, index), list, label: step.label, isFaulty: isFaulty(step), scene };
      return isEventful(step) ? [stop] : [];
    }),
  );
  if (!second) return stops;
  return [
    ...stops,
    { key: RESULTS_KEY, list: -1, label: "", isFaulty: false, scene: () => resultsScene(first, second) },
  ];
}
