import { deepStrictEqual, doesNotMatch, match, ok, strictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { optimize } from "../../../src/api.js";
import { formatNumber } from "../../../src/lab/table.js";
import { configLines } from "../../../src/pipeline/config-text.js";
import { SMALLEST } from "../../../src/pipeline/size-recipe.js";
import { bundled, SAMPLE_PATH, SHADER_WITH_SOURCE } from "../../../test/support/lab.js";
import { BRANCHING_SHADER } from "../../../test/support/modules.js";
import {
  type BrowserCheck,
  expectSideBySide,
  finished,
  focusedName,
  graphsDrawn,
  largeShader,
  openPlayground,
  saved,
  useFlags,
} from "./session.js";

const SAMPLE = readFileSync(SAMPLE_PATH);

function check(name: string, run: BrowserCheck["run"]): BrowserCheck {
  return { name: `playground: ${name}`, run: (page, folder) => openPlayground(page).then(() => run(page, folder)) };
}

async function choose(page: Page, path: string): Promise<void> {
  await page.locator("#file").setInputFiles(path);
}

function shownFlags(page: Page): Promise<string> {
  return page.locator("#flags").inputValue();
}

async function save(page: Page, what: "module" | "report"): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator(`#save-${what}`).click()]);
  return readFileSync(await download.path());
}

async function expectSaved(page: Page, input: Uint8Array | string, flags: string): Promise<void> {
  ok((await save(page, "module")).equals(optimize(input, { flags })), `the saved module is not that of ${flags}`);
}

/** As a file comes from the desktop: straight to one point of the page. */
async function drop(page: Page, selector: string, path: string): Promise<void> {
  const { x = 0, y = 0 } = (await page.locator(selector).boundingBox()) ?? {};
  const devTools = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await devTools.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data });
  }
}

const files = check("a file dropped on the report, and the same file chosen again", async (page, folder) => {
  await drop(page, "#step", saved(folder, "shader.frag", "#version 450\nvoid main() {}\n"));
  await page.locator("#error", { hasText: /shader\.frag.*GLSL/ }).waitFor();
  strictEqual(await page.locator("#save-module").isDisabled(), true);

  for (const { bytes } of [bundled("skinning.vert"), bundled("particles.comp")]) {
    await choose(page, saved(folder, "edited.spv", bytes));
    await page.locator(".figures", { hasText: `${formatNumber(bytes.length)} →` }).waitFor();
    await expectSaved(page, bytes, "-O");
    // A browser reports no change if the field still holds the file.
    strictEqual(await page.locator("#file").inputValue(), "");
  }
});

const flags = check("Enter applies the flags, and Save never gives an earlier output", async (page) => {
  await useFlags(page, "--ssa-rewrite --merge-blocks");
  deepStrictEqual(await page.locator("#steps .flag").allInnerTexts(), ["ssa-rewrite", "merge-blocks"]);
  strictEqual(await shownFlags(page), "--ssa-rewrite --merge-blocks");
  await page.locator("#step h2", { hasText: "1. --ssa-rewrite" }).waitFor();

  let downloads = 0;
  page.on("download", () => downloads++);
  await page.locator("#flags").fill("--ssa-rewrit");
  await page.locator("#save-module").click();
  match(await page.locator("#flags-error").innerText(), /did you mean --ssa-rewrite/);
  for (const id of ["#save-module", "#save-report"]) strictEqual(await page.locator(id).isDisabled(), true);

  await page.locator("#flags").fill("-Os");
  await expectSaved(page, SAMPLE, "-Os");
  strictEqual(downloads, 1);
});

const editing = check("typing adds one pass, and the list can be rearranged", async (page) => {
  await useFlags(page, "--merge-blocks --ssa-rewrite --merge-return");
  await page.locator("#add").pressSequentially("cfg-cleanup");
  strictEqual(await page.locator("#steps li").count(), 3);
  await page.keyboard.press("Enter");
  await page.locator("#add").fill("cpp");
  await page.keyboard.press("Enter");
  match(await page.locator("#add-hint").innerText(), /unknown flag --cpp/);

  await page.locator('[data-down="0"]').press("Enter");
  await page.keyboard.press("Enter");
  strictEqual(await shownFlags(page), "--ssa-rewrite --merge-return --merge-blocks --cfg-cleanup");
  await page.locator("#steps li").nth(1).dragTo(page.locator("#steps li").first());
  await page.locator('[data-remove="0"]').press("Enter");
  strictEqual(await focusedName(page), "remove");
  await page.locator("#undo").click();
  const expected = "--merge-return --ssa-rewrite --merge-blocks --cfg-cleanup";
  strictEqual(await shownFlags(page), expected);
  await expectSaved(page, SAMPLE, expected);
});

/** Before SPIR-V 1.4 an entry point does not list its Private variables. */
const OLD_ASSEMBLY = BRANCHING_SHADER.replace(
  "%main = OpFunction",
  "%pointer = OpTypePointer Private %bool\n%flag = OpVariable %pointer Private\n%main = OpFunction",
).replace("OpReturn", "OpStore %flag %true\nOpReturn");

const options = check("the target environment and other options", async (page, folder) => {
  await page.getByText("Options of the passes").click();
  await page.locator('[name="--strict-float"]').check();
  await page.locator('[data-flags="-Os"]').click();
  await page.locator('[name="--pass-limit"]').fill("5");
  await expectSaved(page, SAMPLE, "--strict-float --pass-limit=5 -Os");
  strictEqual(await shownFlags(page), "--strict-float --pass-limit=5 -Os");
  strictEqual(await page.locator(".passes button").count(), 6);

  await useFlags(page, "-O --verify-after-all");
  strictEqual(await page.locator('[name="--strict-float"]').isChecked(), false);
  await choose(page, saved(folder, "old.spvasm", OLD_ASSEMBLY));
  await page.locator("#error", { hasText: /old\.spvasm:\d+.*interface/ }).waitFor();
  await page.locator('[name="--target-env"]').selectOption("vulkan1.1");
  await expectSaved(page, OLD_ASSEMBLY, "-O --target-env=vulkan1.1");
  match(await page.locator("#messages").innerText(), /^verification: tested/);
});

const worker = check("a large module shows progress, and can be cancelled", async (page, folder) => {
  const path = largeShader(folder);
  await choose(page, path);
  await page.locator("#name", { hasText: "large.spv" }).waitFor();
  await page.locator("#status", { hasText: /pass \d+.*: --/ }).waitFor();
  const [busy] = page.workers().slice(-1);
  await Promise.all([busy.waitForEvent("close"), page.locator("#cancel").click()]);
  match(await page.locator("#status").innerText(), /Cancelled.*Run again/s);
  strictEqual(await page.locator("#save-module").isDisabled(), true);

  const passes = "--ssa-rewrite --merge-blocks";
  const progress = page.waitForFunction(
    () =>
      (document.querySelector("progress")?.position ?? 0) > 0 && document.querySelector("#status-text")?.textContent,
  );
  await useFlags(page, passes);
  match(String(await progress), /(Recording|Timing) pass \d of 2/);
  await expectSaved(page, readFileSync(path), passes);
});

const smallest = check("-Oz step by step", async (page) => {
  await page.locator('[data-flags="-Oz"]').click();
  const rows = configLines(SMALLEST).map((line) => line.trim());
  deepStrictEqual(
    await page.locator("#steps .flag").allInnerTexts(),
    rows.map((flag) => flag.slice(2)),
  );
  const inner = rows.findLastIndex((flag) => flag.startsWith("--while-shrinking")) + 1;
  await page.locator(`[data-remove="${inner}"]`).click();
  await expectSaved(page, SAMPLE, rows.toSpliced(inner, 1).join(" "));
  ok((await page.locator(".passes button").count()) > 50);
});

const comparing = check("two orders side by side", async (page, folder) => {
  await page.locator("#compare").click();
  await page.locator("#step", { hasText: "No other difference" }).waitFor();
  await page.locator('[data-flags="-Os"]').click();
  await expectSaved(page, SAMPLE, "-Os");
  deepStrictEqual(await page.locator(".orders h3").allInnerTexts(), ["A -O", "B -Os"]);
  await expectSideBySide(page.locator(".passes"));
  await page.locator("#order-A").click();
  await expectSaved(page, SAMPLE, "-O");

  await page.goto(pathToFileURL(saved(folder, "saved.html", await save(page, "report"))).href);
  await graphsDrawn(page);
  await expectSideBySide(page.locator(".drawing"));
});

const source = check("a saved report has source text only on request", async (page, folder) => {
  await choose(page, saved(folder, "source.spvasm", SHADER_WITH_SOURCE));
  await page.locator("#name", { hasText: "source.spvasm" }).waitFor();
  await finished(page);
  const data = async (): Promise<string> =>
    /id="report">.*?<\/script>/s.exec(String(await save(page, "report")))?.[0] ?? "";
  const plain = await data();
  match(plain, /shown\.comp/);
  doesNotMatch(plain, /secret/i);
  await page.locator("#source-text").check();
  match(await data(), /secret one/);
});

export const PLAYGROUND_CHECKS = [files, flags, editing, options, smallest, source, worker, comparing];
