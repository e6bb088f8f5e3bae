import { html, type Markup } from "../src/lab/pages/markup.js";
import { action, fill, onClick, revealInList } from "../src/lab/report/viewer/dom.js";
import { type Order, type Row, rowsOf, withoutRow, withRowMoved } from "./order.js";

const ROW_TYPE = "application/x-pipeline-row";

export type EditOrder = (change: (order: Order) => Order) => void;

/** The passes of an order, one to a row, which buttons and dragging rearrange. */
export class StepList {
  private rows: readonly Row[] = [];

  constructor(
    private readonly list: HTMLElement,
    private readonly edit: EditOrder,
  ) {
    onClick(list, "up", (index) => this.move(Number(index), Number(index) - 1, "up"));
    onClick(list, "down", (index) => this.move(Number(index), Number(index) + 1, "down"));
    onClick(list, "remove", (index) => {
      edit((order) => withoutRow(order, Number(index)));
      this.focus(Number(index), "remove");
    });
    const indexAt = ({ target }: Event): string => (target as Element).closest("li")?.dataset.index ?? "";
    list.addEventListener("dragstart", (event) => event.dataTransfer?.setData(ROW_TYPE, indexAt(event)));
    list.addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes(ROW_TYPE) && event.preventDefault(),
    );
    list.addEventListener("drop", (event) => {
      const [from, to] = [event.dataTransfer?.getData(ROW_TYPE), indexAt(event)];
      if (from && to) this.drop(Number(from), Number(to));
    });
  }

  show(order: Order): void {
    this.rows = rowsOf(order);
    const items = this.rows.map((row, index) => this.item(row, index));
    fill(this.list, items.length > 0 ? html`${items}` : html`<li class="note">No passes</li>`);
  }

  showLast(): void {
    this.list.scrollTop = this.list.scrollHeight;
  }

  private item({ flag, depth, span }: Row, index: number): Markup {
    const button = (name: string, sign: string, label: string, isOn: boolean): Markup =>
      html`<button name="${name}" ${action(name, isOn ? index : undefined)} aria-label="${label}" title="${label}">${sign}</button>`;
    const buttons = [
      button("up", "↑", `Move ${flag} up`, index > 0),
      button("down", "↓", `Move ${flag} down`, index + span < this.rows.length),
      button("remove", "×", span > 1 ? `Remove ${flag}, and keep its passes` : `Remove ${flag}`, true),
    ];
    return html`<li draggable="${String(span > 0)}" data-index="${index}" class="${span !== 1 && "group"}"
style="--depth: ${depth}"><span class="flag">${flag.slice(2)}</span>${span > 0 && buttons}</li>`;
  }

  private drop(from: number, onto: number): void {
    const last = from + this.rows[from].span - 1;
    if (onto < from || onto > last) this.move(from, onto < from ? onto : from + onto - last, "up");
  }

  private move(from: number, to: number, button: string): void {
    this.edit((order) => withRowMoved(order, from, to));
    this.focus(to, button);
  }

  /** The focus follows a row that moves, so that Enter moves it again, and passes on from one that goes. */
  private focus(index: number, name: string): void {
    const buttons = [...this.list.querySelectorAll<HTMLElement>(`[name="${name}"]`)];
    const button = buttons.find((each) => Number(each.closest("li")?.dataset.index) >= index) ?? buttons.at(-1);
    (button ?? this.list).focus({ preventScroll: true });
    if (button) revealInList(button);
  }
}
