// Tests the report, the search page, the playground and the library in headless Chromium, offline.
// usage: npm run build:playground && node scripts/run.mjs scripts/checks/browser.ts [LARGE.spv]
// LARGE.spv replaces the 250 KB shader that is made otherwise. ONLY=NAME runs one check. SCREENSHOTS=DIR saves pictures.
import { scratchFolder } from "../../bench/support/modules.js";
import { PLAYGROUND_CHECKS } from "./browser/playground.js";
import { reportChecks } from "./browser/report.js";
import { launchChromium, runCheck } from "./browser/session.js";
import { checkEach } from "./support.js";

const all = [...reportChecks(process.argv[2]), ...PLAYGROUND_CHECKS];
const checks = all.filter(({ name }) => name === (process.env.ONLY ?? name));
const browser = await launchChromium();
const failures = new Map<string, unknown>();
for (const check of checks)
  await runCheck(browser, check, scratchFolder()).catch((error) => failures.set(check.name, error));
await browser.close();
checkEach(
  checks.map(({ name }) => name),
  (name) => {
    if (failures.has(name)) throw failures.get(name);
  },
);
