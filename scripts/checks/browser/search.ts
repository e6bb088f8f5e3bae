import { deepStrictEqual, match, ok, strictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { optimize } from "../../../src/api.js";
import { percentChange } from "../../../src/lab/pages/page.js";
import { formatNumber } from "../../../src/lab/table.js";
import { type BrowserCheck, openLabPage, SMALL_SHADER } from "./session.js";

function figure(page: Page, caption: string): Promise<string> {
  return page.locator(".figures div", { hasText: caption }).locator("b").innerText();
}

/** Since this search starts from other passes, the page cannot take the figure of -Os from a start. */
const order: BrowserCheck = {
  name: "search page: the order to copy, and its gains",
  async run(page, folder) {
    const settings = ["--strict-float", "--scalar-block-layout"];
    await openLabPage(page, folder, ["search", SMALL_SHADER, ...settings, "--ssa-rewrite", "--trials", "120"]);
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByText("Copied").waitFor();
    const flags = await page.evaluate(() => navigator.clipboard.readText());
    deepStrictEqual(flags.split(" ").slice(0, 2), settings);
    deepStrictEqual(flags.split(" "), await page.locator("#order code").allInnerTexts());

    const input = readFileSync(SMALL_SHADER);
    const [best, small] = [flags, "-Os --strict-float"].map((each) => optimize(input, { flags: each }).length);
    strictEqual(await figure(page, "best by bytes"), formatNumber(best));
    strictEqual(await figure(page, "against the input"), percentChange(input.length, best));
    strictEqual(await figure(page, "against -Os"), percentChange(small, best));
    ok((await page.locator(".chart:visible .dot").count()) > 60);
    strictEqual(await page.locator(".chart:visible .best").count(), 1);
    match((await page.locator(".chart:visible .line").getAttribute("d")) ?? "", /^M[\d. HV]+$/);
  },
};

/** With only the starts as trials, the best score never moves, and its axis spans two bytes. */
const labels: BrowserCheck = {
  name: "search page: labels neither repeat nor overlap",
  async run(page, folder) {
    await openLabPage(page, folder, ["search", SMALL_SHADER, "--trials", "3"]);
    for (const chart of await page.locator(".chart:visible").all()) {
      for (const axis of [".up", ".across"]) {
        const texts = await chart.locator(axis).allTextContents();
        ok(texts.length > 1 && new Set(texts).size === texts.length, `an axis reads ${texts.join(" ")}`);
      }
      const overlapping = await chart.locator("text").evaluateAll((texts) => {
        const boxes = texts.map((text) => text.getBoundingClientRect());
        const meet = (a: DOMRect, b: DOMRect): boolean =>
          a !== b && a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
        return texts.filter((_, at) => boxes.some((box) => meet(box, boxes[at]))).map((text) => text.textContent);
      });
      deepStrictEqual(overlapping, []);
    }
  },
};

export const SEARCH_CHECKS = [order, labels];
