import { deepStrictEqual, ok } from "node:assert";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { findOnPath, mustRun, ourCommand } from "../../../bench/support/processes.js";
import { loadModule } from "../../../src/format/read-module.js";
import { enlarge } from "../../../src/lab/cost/enlarge.js";
import { outputBytes } from "../../../src/pipeline/output.js";
import { SAMPLE_PATH } from "../../../test/support/lab.js";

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

/** Runs a check in an offline page. Any script error, dialog or request to the network fails it too. */
export async function runCheck(browser: Browser, check: BrowserCheck, folder: string): Promise<void> {
  const context = await browser.newContext({ offline: true, viewport: { width: 1280, height: 860 } });
  const page = await context.newPage();
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("dialog", (dialog) => void dialog.dismiss().finally(() => problems.push(`dialog: ${dialog.message()}`)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || problems.push(request.url()));
  try {
    await check.run(page, folder);
    deepStrictEqual(problems, []);
  } finally {
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${check.name}.png`) });
    await context.close();
  }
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

export async function openPlayground(page: Page): Promise<void> {
  await page.goto(pathToFileURL(resolve("playground/dist/index.html")).href);
}

export function focusedName(page: Page): Promise<string | null | undefined> {
  return page.evaluate(() => document.activeElement?.getAttribute("name"));
}

export async function expectSideBySide(two: Locator): Promise<void> {
  const [left, right] = [await two.nth(0).boundingBox(), await two.nth(1).boundingBox()];
  ok(left && right && left.y === right.y && left.x + left.width <= right.x + 1, `${two} are not side by side`);
}

/** Has spirv-ts-lab write a page, and opens it. */
export async function openLabPage(page: Page, folder: string, args: readonly string[]): Promise<void> {
  const path = join(folder, "page.html");
  mustRun([...ourCommand("spirv-ts-lab"), ...args, "-o", path]);
  await page.goto(pathToFileURL(path).href);
}

/** Waits until a report's step is shown and its graphs are laid out, and fails if one could not be. */
export async function graphsDrawn(report: Page): Promise<void> {
  await report.locator("#step h2").waitFor();
  await report.locator("[aria-busy]").first().waitFor({ state: "detached" });
  deepStrictEqual(await report.locator(".drawing > p").allTextContents(), []);
}
