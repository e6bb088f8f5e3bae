import { html } from "../src/lab/pages/markup.js";
import { fill, find } from "../src/lab/report/viewer/dom.js";
import { builtInPasses, PASS_GROUPS } from "../src/passes/registry.js";
import { NO_PASSES, withText } from "./order.js";

/** The field that suggests passes. Typing only describes one: Enter or the button adds it. */
export function watchAddPass(form: HTMLFormElement, add: (flag: string) => void): void {
  const [field, hint] = [find<HTMLInputElement>(form, "input"), find(form, "p")];
  const options = PASS_GROUPS.flatMap(({ title, passes }) =>
    passes.map(
      ({ name, argument }) =>
        html`<option value="${name}${argument?.required && `=${argument.example}`}">${title}</option>`,
    ),
  );
  fill(find(form, "datalist"), html`${options}`);
  const typed = (): string => field.value.trim().replace(/^-+/, "");
  const say = (text: string, style: "note" | "loss"): void => {
    hint.textContent = text;
    hint.className = style;
  };
  field.addEventListener("input", () => say(builtInPasses.get(typed().split("=")[0])?.summary ?? "", "note"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (typed() === "") return field.focus();
    const flag = `--${typed()}`;
    const { error, pipeline } = withText(NO_PASSES, flag);
    if (error !== undefined || pipeline.length === 0) return say(error ?? `${flag} is an option, not a pass`, "loss");
    field.value = "";
    say("", "note");
    add(flag);
  });
}
