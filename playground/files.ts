/** Calls `open` with each file that is chosen in `chooser`, or dropped anywhere on the page. */
export function watchFiles(chooser: HTMLInputElement, open: (file: File) => void): void {
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    // Choosing the file that the field already holds would not count as a change.
    chooser.value = "";
    if (file) open(file);
  });
  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes("Files") ?? false;
  const highlight = (isOn: boolean): boolean => document.body.classList.toggle("dragging", isOn);
  document.addEventListener("dragover", (event) => highlight(hasFiles(event)) && event.preventDefault());
  document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || highlight(false));
  document.addEventListener("drop", (event) => {
    highlight(false);
    if (!hasFiles(event)) return;
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    if (file) open(file);
  });
}

export function download(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([typeof content === "string" ? content : new Uint8Array(content)]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
