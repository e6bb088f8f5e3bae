import { deepStrictEqual, match, ok, strictEqual } from "node:assert";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadModule } from "../../../src/format/read-module.js";
import { enlarge } from "../../../src/lab/cost/enlarge.js";
import { outputBytes } from "../../../src/pipeline/output.js";
import { HOSTILE_NAME, INVALID_SHADER, SAMPLE_PATH, shaderNamed } from "../../../test/support/lab.js";
import { type BrowserCheck, graphsDrawn, openLabPage } from "./session.js";

const LARGE_BYTES = 250_000;
/** Far above what a view takes, and far below what laying out a whole large function would. */
const MOST_SECONDS_PER_VIEW = 2;

function saved(folder: string, name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

function largeShader(folder: string): string {
  const ir = loadModule(readFileSync(SAMPLE_PATH));
  enlarge(ir, Math.ceil(1.3 * (LARGE_BYTES / statSync(SAMPLE_PATH).size)));
  return saved(folder, "large.spv", outputBytes(ir));
}

const report: BrowserCheck = {
  name: "report",
  async run(page, folder) {
    await openLabPage(page, folder, ["report", "-O", SAMPLE_PATH]);
    strictEqual(await page.locator("svg.chart").count(), 2);
    await page.locator("nav [data-step]", { hasText: "inline-entry-points" }).first().click();
    await graphsDrawn(page);
    const [before, after] = [0, 1].map((side) => page.locator(".drawing").nth(side));
    const blocks = await before.locator(".node").count();
    const blocksAfter = await after.locator(".node").count();
    ok(blocksAfter > blocks, `inlining turned ${blocks} blocks into ${blocksAfter}`);
    for (const part of [".edge.merge", ".edge.continue", ".cluster", ".node.added"]) {
      ok((await after.locator(part).count()) > 0, `the graph has no ${part}`);
    }
    match(await page.locator("#diff .removed").allTextContents().then(String), /OpFunctionCall/);
    await before.locator(".node").first().click();
    match(await page.locator("#block").innerText(), /OpLabel/);

    for (const kind of ["dominators", "structural-post-dominators"]) {
      await page.locator(`[data-kind="${kind}"]`).click();
      await graphsDrawn(page);
      strictEqual(await before.locator(".node").count(), blocks);
      ok((await before.locator(".edge").count()) < blocks, "a tree has fewer edges than blocks");
    }
    await page.locator('[data-kind="cfg"]').click();
    await page.locator("nav [data-step]", { hasText: "merge-blocks" }).first().click();
    await graphsDrawn(page);
    ok((await before.locator(".node.removed").count()) > 0);
    await page.evaluate(() => scrollTo(0, 0));
  },
};

const fault: BrowserCheck = {
  name: "fault",
  async run(page, folder) {
    await openLabPage(page, folder, ["report", "-O", saved(folder, "invalid.spvasm", INVALID_SHADER)]);
    await graphsDrawn(page);
    match(await page.locator(".faults").innerText(), /dominat/);
    match(await page.locator(".node.fault").allTextContents().then(String), /merge/);
  },
};

const names: BrowserCheck = {
  name: "names",
  async run(page, folder) {
    const input = saved(folder, "<i>&amp;.spvasm", shaderNamed(HOSTILE_NAME));
    await openLabPage(page, folder, ["report", "--eliminate-dead-branches", input]);
    await page.locator("input[type=checkbox]").check();
    await graphsDrawn(page);
    strictEqual(await page.title(), "<i>&amp;.spvasm");
    strictEqual(await page.locator("option").first().textContent(), HOSTILE_NAME);
    match(await page.locator(".drawing .node").allTextContents().then(String), /<img src=x onerror=alert\(1\)>/);
    deepStrictEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 2]);
  },
};

function large(input: string | undefined): BrowserCheck {
  return {
    name: "large",
    async run(page, folder) {
      // The CPU time of the page's thread does not depend on what else the machine is doing.
      const devTools = await page.context().newCDPSession(page);
      await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
      const busySeconds = async (): Promise<number> =>
        (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0;
      const seconds: number[] = [];
      const timed = async (act: () => Promise<unknown>): Promise<void> => {
        const start = await busySeconds();
        await act();
        await graphsDrawn(page);
        seconds.push((await busySeconds()) - start);
      };
      await timed(() => openLabPage(page, folder, ["report", "-O", input ?? largeShader(folder)]));
      for (const step of await page.locator("nav [data-step]").all()) await timed(() => step.click());
      await timed(() => page.locator("[data-start]").last().click());
      const slowest = Math.max(...seconds.slice(1));
      console.log(`large report, CPU time: opens in ${seconds[0].toFixed(2)} s, slowest step ${slowest.toFixed(2)} s`);
      ok(Math.min(...seconds) > 0 && Math.max(...seconds) < MOST_SECONDS_PER_VIEW, `the views took ${seconds} s`);
    },
  };
}

const search: BrowserCheck = {
  name: "search",
  async run(page, folder) {
    await openLabPage(page, folder, ["search", SAMPLE_PATH, "--trials", "200"]);
    ok((await page.locator(".chart .dot").count()) > 100);
    strictEqual(await page.locator(".chart .best").count(), 1);
    match((await page.locator(".chart .line").getAttribute("d")) ?? "", /^M[\d. HV]+$/);
    ok((await page.locator(".flags code").count()) > 5);
  },
};

export function reportChecks(largeInput: string | undefined): BrowserCheck[] {
  return [report, fault, names, large(largeInput), search];
}
