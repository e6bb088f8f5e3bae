import type { Markup } from "../../pages/markup.js";

export function find<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found {
  const element = root.querySelector<Found>(selector);
  if (!element) throw new Error(`the page lacks ${selector}`);
  return element;
}

export function fill(element: Element, markup: Markup): void {
  element.innerHTML = markup.source;
}

/** Calls `act` with the value of the `data-NAME` attribute of whatever is clicked within `root`. */
export function onClick(root: Element, name: string, act: (value: string) => void): void {
  root.addEventListener("click", ({ target }) => {
    const value = (target as Element).closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
    if (typeof value === "string") act(value);
  });
}
