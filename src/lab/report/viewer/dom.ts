import { html, type Markup } from "../../pages/markup.js";

export function find<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found {
  const element = root.querySelector<Found>(selector);
  if (!element) throw new Error(`the page lacks ${selector}`);
  return element;
}

export function fill(element: Element, markup: Markup): void {
  element.innerHTML = markup.source;
}

/**
 * Runs `rebuild`, which replaces what is in `root`. If the focus was there, it goes to the new control with the same
 * `name`, or else to the nearest frame that can take it, and so never back to the top of the page.
 */
export function keepingFocus(root: HTMLElement, rebuild: () => void): void {
  const focused = root.contains(document.activeElement) ? document.activeElement : null;
  rebuild();
  if (!focused || focused.isConnected) return;
  const successor = root.querySelector<HTMLElement>(`[name="${CSS.escape(focused.getAttribute("name") ?? "")}"]`);
  (successor ?? root.closest<HTMLElement>("[tabindex]"))?.focus({ preventScroll: true });
}

/** The attributes of a button for `onClick`. Without a value it is off, but keeps the focus, as a disabled one would not. */
export function action(name: string, value: string | number | undefined): Markup {
  return value === undefined ? html`aria-disabled="true"` : html`data-${name}="${value}"`;
}

/** Calls `act` with the value of the `data-NAME` attribute of whatever is clicked within `root`. */
export function onClick(root: Element, name: string, act: (value: string) => void): void {
  root.addEventListener("click", ({ target }) => {
    const value = (target as Element).closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
    if (typeof value === "string") act(value);
  });
}

/** Scrolls a list, and not the page, so that an item is in it. The list must be the item's offset parent. */
export function revealInList(item: HTMLElement): void {
  const list = item.offsetParent;
  if (!list) return;
  const lowest = item.offsetTop + 2 * item.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), item.offsetTop - item.offsetHeight);
}
