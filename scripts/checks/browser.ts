// Tests the report, the search page, the playground and the library in headless Chromium, offline.
// usage: npm run build:playground && node scripts/run.mjs scripts/checks/browser.ts [LARGE.spv]
// LARGE.spv replaces the 250 KB shader that is made otherwise. ONLY=WORD runs the checks with WORD in their name.
// SCREENSHOTS=DIR saves pictures.
import { scratchFolder } from "../../bench/support/modules.js";
import { PAGE_LAYOUT_CHECKS, PLAYGROUND_LAYOUT_CHECK } from "./browser/layout.js";
import { LIBRARY_CHECK } from "./browser/library.js";
import { PLAYGROUND_CHECKS } from "./browser/playground.js";
import { reportChecks } from "./browser/report.js";
import { SEARCH_CHECKS } from "./browser/search.js";
import { launchChromium, runChecks } from "./browser/session.js";
import { checkEach } from "./support.js";

// Two tabs work at once, each through its own list.
const tabs = [
  [LIBRARY_CHECK, ...reportChecks(process.argv[2]), ...SEARCH_CHECKS, ...PAGE_LAYOUT_CHECKS],
  [...PLAYGROUND_CHECKS, PLAYGROUND_LAYOUT_CHECK],
].map((checks) => checks.filter(({ name }) => name.includes(process.env.ONLY ?? "")));
const browser = await launchChromium();
const failures = new Map((await Promise.all(tabs.map((checks) => runChecks(browser, checks, scratchFolder())))).flat());
await browser.close();
checkEach(
  tabs.flat().map(({ name }) => name),
  (name) => {
    if (failures.has(name)) throw failures.get(name);
  },
);
