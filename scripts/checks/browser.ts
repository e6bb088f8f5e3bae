// Tests the report, the search page, the playground and the library in headless Chromium, offline.
// usage: npm run build:playground && node scripts/run.mjs scripts/checks/browser.ts [LARGE.spv]
// LARGE.spv replaces the 250 KB shader that is made otherwise. ONLY=WORD runs the checks with WORD in their name.
// SCREENSHOTS=DIR saves pictures.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../bench/support/modules.js";
import { LAYOUT_CHECKS } from "./browser/layout.js";
import { LIBRARY_CHECK } from "./browser/library.js";
import { PLAYGROUND_CHECKS } from "./browser/playground.js";
import { reportChecks } from "./browser/report.js";
import { SEARCH_CHECKS } from "./browser/search.js";
import { launchChromium, runCheck } from "./browser/session.js";
import { checkEach } from "./support.js";

const all = [...reportChecks(process.argv[2]), ...SEARCH_CHECKS, ...PLAYGROUND_CHECKS, ...LAYOUT_CHECKS, LIBRARY_CHECK];
const checks = all.filter(({ name }) => name.includes(process.env.ONLY ?? ""));
const browser = await launchChromium();
const failures = new Map<string, unknown>();
const root = scratchFolder();
// A check spends much of its time waiting, so two run at once.
const waiting = [...checks];
async function runWaiting(): Promise<void> {
  for (let check = waiting.shift(); check; check = waiting.shift()) {
    const { name } = check;
    await runCheck(browser, check, mkdtempSync(join(root, "check-"))).catch((error) => failures.set(name, error));
  }
}
await Promise.all([runWaiting(), runWaiting()]);
await browser.close();
checkEach(
  checks.map(({ name }) => name),
  (name) => {
    if (failures.has(name)) throw failures.get(name);
  },
);
