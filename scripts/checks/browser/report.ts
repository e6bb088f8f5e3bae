import { deepStrictEqual, match, notStrictEqual, ok, strictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { optimize } from "../../../src/api.js";
import { formatNumber } from "../../../src/lab/table.js";
import { HOSTILE_NAME, INVALID_SHADER, SAMPLE_PATH, shaderNamed } from "../../../test/support/lab.js";
import {
  type BrowserCheck,
  expectSideBySide,
  focusedName,
  graphsDrawn,
  largeShader,
  openLabPage,
  saved,
} from "./session.js";

/** Far above what a view takes, and far below what laying out a whole large function would. */
const MOST_SECONDS_PER_VIEW = 2;

const report: BrowserCheck = {
  name: "report",
  async run(page, folder) {
    await openLabPage(page, folder, ["report", "-O", SAMPLE_PATH]);
    strictEqual(await page.locator("svg.chart:visible").count(), 2);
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
      await timed(() => page.locator('[name="After On"]').press("Enter"));
      strictEqual(await focusedName(page), "After On");
      const slowest = Math.max(...seconds.slice(1));
      console.log(`large report, CPU time: opens in ${seconds[0].toFixed(2)} s, slowest step ${slowest.toFixed(2)} s`);
      ok(Math.min(...seconds) > 0 && Math.max(...seconds) < MOST_SECONDS_PER_VIEW, `the views took ${seconds} s`);
    },
  };
}

const keyboard: BrowserCheck = {
  name: "report keeps the keyboard's focus",
  async run(page, folder) {
    await openLabPage(page, folder, ["report", "-O", SAMPLE_PATH]);
    const heading = (): Promise<string> => page.locator("#step h2").innerText();
    await page.keyboard.press("Tab");
    for (const key of ["ArrowRight", "ArrowDown", "ArrowUp"]) {
      const before = await heading();
      await page.keyboard.press(key);
      notStrictEqual(await heading(), before);
      strictEqual(await page.locator("nav [aria-current]:focus").count(), 1);
    }
    await page.keyboard.press("Tab");
    strictEqual(await focusedName(page), "previous");
    for (const [name, key] of [
      ["dominators", "Enter"],
      ["instructions", "Space"],
      ["next", "Enter"],
      ["cfg", "ArrowLeft"],
    ]) {
      await page.locator(`[name=${name}]`).press(key);
      strictEqual(await focusedName(page), name);
    }
    await page.locator("nav [data-step]", { hasText: "inline-entry-points" }).click();
    await page.locator("[name=function]").press("ArrowDown");
    strictEqual(await focusedName(page), "function");

    // At the first step the button is off, and the focus stays.
    await page.locator("[name=previous]").focus();
    for (let presses = 0; presses < 6; presses++) await page.keyboard.press("Enter");
    deepStrictEqual([await heading(), await focusedName(page)], ["0. input", "previous"]);
  },
};

const twoOrders: BrowserCheck = {
  name: "report of two orders",
  async run(page, folder) {
    await openLabPage(page, folder, ["report", "-O", "--against", "-Oz", SAMPLE_PATH]);
    await graphsDrawn(page);
    const input = readFileSync(SAMPLE_PATH);
    const [a, b] = ["-O", "-Oz"].map((flags) => optimize(input, { flags }).length);
    const cells = await page.locator(".results tbody tr").first().locator(".number").allInnerTexts();
    deepStrictEqual(cells, [input.length, a, b, b - a].map(formatNumber));
    await expectSideBySide(page.locator(".passes"));
    await expectSideBySide(page.locator(".drawing"));
    await expectSideBySide(page.locator("#diff .split > div:has(.added):has(.removed)").first().locator("div"));
    await page.locator(".passes").last().locator("[data-step]", { hasText: "ssa-rewrite" }).first().click();
    match(await page.locator("#step h2").innerText(), /^B \d+\. --ssa-rewrite$/);
  },
};

export function reportChecks(largeInput: string | undefined): BrowserCheck[] {
  return [report, fault, names, keyboard, twoOrders, large(largeInput)];
}
