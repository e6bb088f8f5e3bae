import { match, ok, strictEqual } from "node:assert";
import { SAMPLE_PATH } from "../../../test/support/lab.js";
import { type BrowserCheck, openLabPage } from "./session.js";

const charts: BrowserCheck = {
  name: "search",
  async run(page, folder) {
    await openLabPage(page, folder, ["search", SAMPLE_PATH, "--trials", "200"]);
    ok((await page.locator(".chart:visible .dot").count()) > 100);
    strictEqual(await page.locator(".chart:visible .best").count(), 1);
    match((await page.locator(".chart:visible .line").getAttribute("d")) ?? "", /^M[\d. HV]+$/);
    ok((await page.locator(".flags code").count()) > 5);
  },
};

export const SEARCH_CHECKS = [charts];
