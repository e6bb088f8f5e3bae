import { deepStrictEqual, ok } from "node:assert";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { findOnPath, ourCommand } from "../../../bench/support/processes.js";
import { loadModule } from "../../../src/format/read-module.js";
import { enlarge } from "../../../src/lab/cost/enlarge.js";
import { outputBytes } from "../../../src/pipeline/output.js";
import { SAMPLE_PATH } from "../../../test/support/lab.js";

export const SCREENS = { phone: { width: 390, height: 844 }, desktop: { width: 1280, height: 860 } };
export const SMALL_SHADER = "bench/shaders/skinning.vert.spv";
const LARGE_BYTES = 250_000;

export interface BrowserCheck {
  readonly name: string;
  /** `folder` is for the files that the check makes. */
  run(page: Page, folder: string): Promise<void>;
}

export function launchChromium(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? findOnPath("chromium") ?? findOnPath("chromium-browser");
  if (!executablePath) throw new Error("chromium is not on PATH; set CHROMIUM to the browser's path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Runs checks in turn in one offline tab, and gives the failures. A script error, dialog or request is one too. */
export async function runChecks(
  browser: Browser,
  checks: readonly BrowserCheck[],
  folder: string,
): Promise<[name: string, error: unknown][]> {
  const context = await browser.newContext({ offline: true });
  const page = await context.newPage();
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("dialog", (dialog) => void dialog.dismiss().finally(() => problems.push(`dialog: ${dialog.message()}`)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || problems.push(request.url()));
  const failures: [string, unknown][] = [];
  for (const { name, run } of checks) {
    await page.setViewportSize(SCREENS.desktop);
    await page.emulateMedia({ colorScheme: "light" });
    problems.length = 0;
    await run(page, folder)
      .then(() => deepStrictEqual(problems, []))
      .catch((error) => failures.push([name, error]));
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    if (failures.at(-1)?.[0] === name) await page.goto("about:blank");
  }
  await context.close();
  return failures;
}

export function saved(folder: string, name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export function largeShader(folder: string): string {
  const ir = loadModule(readFileSync(SAMPLE_PATH));
  enlarge(ir, Math.ceil(1.3 * (LARGE_BYTES / statSync(SAMPLE_PATH).size)));
  return saved(folder, "large.spv", outputBytes(ir));
}

/** Opens the playground at -O on its sample. One that is open is put back to that, since a fresh worker starts slowly. */
export async function openPlayground(page: Page): Promise<void> {
  const { href } = pathToFileURL(resolve("playground/dist/index.html"));
  if (page.url() !== href) await page.goto(href);
  else {
    await page.locator("#file").setInputFiles(SAMPLE_PATH);
    await useFlags(page, "-O");
  }
  await finished(page);
}

export function finished(page: Page): Promise<void> {
  return page.locator("#status").waitFor({ state: "hidden" });
}

export async function useFlags(page: Page, flags: string): Promise<void> {
  await page.locator("#flags").fill(flags);
  await page.keyboard.press("Enter");
}

export function focusedName(page: Page): Promise<string | null | undefined> {
  return page.evaluate(() => document.activeElement?.getAttribute("name"));
}

export async function expectSideBySide(two: Locator): Promise<void> {
  const [left, right] = [await two.nth(0).boundingBox(), await two.nth(1).boundingBox()];
  ok(left && right && left.y === right.y && left.x + left.width <= right.x + 1, `${two} are not side by side`);
}

/** Has spirv-ts-lab write a page, unless an earlier check had it write the same, and opens it. */
export async function openLabPage(page: Page, folder: string, args: readonly string[]): Promise<void> {
  const path = join(folder, `${createHash("sha1").update(args.join("\n")).digest("hex")}.html`);
  const [program, ...words] = [...ourCommand("spirv-ts-lab"), ...args, "-o", path];
  // A synchronous run would hold up the other tab.
  if (!existsSync(path)) await promisify(execFile)(program, words);
  await page.goto(pathToFileURL(path).href);
}

/** Waits until a report's step is shown and its graphs are laid out, and fails if one could not be. */
export async function graphsDrawn(report: Page): Promise<void> {
  await report.locator("#step h2").waitFor();
  await report.locator("[aria-busy]").first().waitFor({ state: "detached" });
  deepStrictEqual(await report.locator(".drawing > p").allTextContents(), []);
}
