import { html, Markup } from "./markup.js";

/** Where the clipboard is closed to pages, as on plain HTTP, the text is selected for the reader to copy. */
const SCRIPT = `const button = document.currentScript.previousElementSibling;
button.addEventListener("click", async () => {
  const source = document.getElementById(button.dataset.copies);
  try {
    await navigator.clipboard.writeText(source.textContent.trim());
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(source);
    button.textContent = "Selected: copy it now";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
});`;

/** A button that copies the text of the element with this id. */
export function copyButton(id: string): Markup {
  return html`<button data-copies="${id}" aria-live="polite">Copy</button><script>{${new Markup(SCRIPT)}}</script>`;
}
