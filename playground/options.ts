import { html, type Markup } from "../src/lab/pages/markup.js";
import { fill, find } from "../src/lab/report/viewer/dom.js";
import { OPTIMIZER_ROWS, type OptimizeSettings, TARGET_ENV_ROW, VALIDATOR_ROWS } from "../src/pipeline/settings.js";
import { TARGET_ENV_NAMES, targetEnv } from "../src/spirv/target-env.js";

type Row = (typeof OPTIMIZER_ROWS)[number];

/** The report and the list of passes do the job of these, so they get no control. They still work as flags. */
const WITHOUT_CONTROL = ["--validate-after-all", "--print-all", "--time-report", "--skip-pass"];

const PASS_ROWS = OPTIMIZER_ROWS.filter(({ flags }) => !WITHOUT_CONTROL.includes(flags[0]));

/** `isAboutInput` marks an option that says which modules are valid, and so holds for both orders. */
export type SetOption = (flag: string, value: string | boolean, isAboutInput: boolean) => void;

/** Makes a control for each option of the command line, from the same tables. */
export function watchOptions(panel: HTMLElement, set: SetOption): void {
  const environments = TARGET_ENV_NAMES.map((name) => html`<option>${name}</option>`);
  fill(
    panel,
    html`<label class="option"><span>Target environment</span><select name="${TARGET_ENV_ROW.flags[0]}">
<option value="">default (${targetEnv().name})</option>${environments}</select></label>
<details><summary>Options of the passes</summary>${PASS_ROWS.map(control)}</details>
<details><summary>Options of the validator</summary>${VALIDATOR_ROWS.filter((row) => row !== TARGET_ENV_ROW).map(control)}</details>`,
  );
  panel.addEventListener("change", ({ target }) => {
    const { name, type, checked, value } = target as HTMLInputElement;
    const isAboutInput = name === "--skip-validation" || VALIDATOR_ROWS.some(({ flags }) => flags[0] === name);
    set(name, type === "checkbox" ? checked : value.trim(), isAboutInput);
  });
}

export function showOptions(panel: HTMLElement, settings: OptimizeSettings): void {
  for (const row of [...PASS_ROWS, ...VALIDATOR_ROWS]) {
    const [field, value] = [find<HTMLInputElement>(panel, `[name="${row.flags[0]}"]`), row.read?.(settings)];
    if (field.type === "checkbox") field.checked = value === true;
    else field.value = String(value ?? "");
  }
}

function control({ flags: [flag], value, summary }: Row): Markup {
  const text = html`<span><code>${flag}</code><small>${summary}</small></span>`;
  return value === undefined
    ? html`<label class="option"><input type="checkbox" name="${flag}">${text}</label>`
    : html`<label class="option">${text}<input name="${flag}" placeholder="${value}" autocomplete="off"></label>`;
}
