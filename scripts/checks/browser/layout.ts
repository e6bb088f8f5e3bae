import { deepStrictEqual, ok } from "node:assert";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { SAMPLE_PATH } from "../../../test/support/lab.js";
import { type BrowserCheck, graphsDrawn, openLabPage, openPlayground, SCREENS, SMALL_SHADER } from "./session.js";

/** WCAG's least contrast for text. */
const LEAST_CONTRAST = 4.5;

/** Whatever sticks out of the screen, is too small to read, or is too small for a finger. */
function phoneFaults(): string[] {
  const shown = (selector: string): Element[] =>
    [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const heightOf = (element: Element): number => element.getBoundingClientRect().height;
  const faults = [
    ...shown("header, aside, .card, textarea").filter((each) => each.getBoundingClientRect().right > innerWidth),
    ...shown("aside, .card, .drawing").filter((each) => each.getBoundingClientRect().width < 0.8 * innerWidth),
    ...shown(".chart .tick").filter((each) => heightOf(each) < 10),
    ...shown("button, select").filter((each) => heightOf(each) < 32),
  ].map((each) => each.outerHTML.slice(0, 80));
  return document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways", ...faults] : faults;
}

/** For each kind of text on the page, the luminance of its colour and of what lies behind it. */
function luminances(): { what: string; ink: number; paper: number }[] {
  const luminance = (colour: string): number =>
    (colour.match(/[\d.]+/g) ?? []).slice(0, 3).reduce((total, channel, at) => {
      const value = Number(channel) / 255;
      return (
        total + [0.2126, 0.7152, 0.0722][at] * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
      );
    }, 0);
  const paperOf = (element: Element): string => {
    const shape = element.closest(".node")?.querySelector("path");
    if (shape) return getComputedStyle(shape).fill;
    const colour = getComputedStyle(element).backgroundColor;
    return colour.endsWith(", 0)") && element.parentElement ? paperOf(element.parentElement) : colour;
  };
  const kinds =
    "h2, h3, td, code, textarea, .flag, .note, .gain, .listing div div, .tick, .drawing text, [aria-pressed]";
  return [...document.querySelectorAll(kinds)]
    .filter((each) => each.checkVisibility())
    .map((each) => {
      const { color, fill } = getComputedStyle(each);
      const ink = luminance(each instanceof SVGElement ? fill : color);
      return { what: each.outerHTML.slice(0, 80), ink, paper: luminance(paperOf(each)) };
    });
}

function layoutCheck(name: string, open: (page: Page, folder: string) => Promise<unknown>): BrowserCheck {
  return {
    name: `${name} on a phone and in the dark`,
    async run(page, folder) {
      await page.setViewportSize(SCREENS.phone);
      await open(page, folder);
      deepStrictEqual(await page.evaluate(phoneFaults), []);
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        const texts = await page.evaluate(luminances);
        const faults = texts.filter(({ ink, paper }) => {
          const [darker, lighter] = colorScheme === "dark" ? [paper, ink] : [ink, paper];
          return (lighter + 0.05) / (darker + 0.05) < LEAST_CONTRAST;
        });
        ok(texts.length > 20);
        deepStrictEqual(faults.slice(0, 3), []);
        if (process.env.SCREENSHOTS) await takePictures(page, join(process.env.SCREENSHOTS, `${name} ${colorScheme}`));
      }
    },
  };
}

async function takePictures(page: Page, stem: string): Promise<void> {
  for (const screen of ["desktop", "phone"] as const) {
    await page.setViewportSize(SCREENS[screen]);
    await page.screenshot({ path: `${stem} ${screen}.png`, fullPage: screen === "phone" });
  }
}

export const PAGE_LAYOUT_CHECKS = [
  layoutCheck("report", async (page, folder) => {
    await openLabPage(page, folder, ["report", "-O", SAMPLE_PATH]);
    await graphsDrawn(page);
  }),
  layoutCheck("search", (page, folder) => openLabPage(page, folder, ["search", SMALL_SHADER, "--trials", "3"])),
  layoutCheck("compare", (page, folder) => openLabPage(page, folder, ["compare", SMALL_SHADER])),
];

export const PLAYGROUND_LAYOUT_CHECK = layoutCheck("playground", async (page) => {
  await openPlayground(page);
  await page.locator("#compare").click();
  await page.locator('[data-flags="-Oz"]').click();
  await page.locator(".orders h3", { hasText: "-Oz" }).waitFor();
  await graphsDrawn(page);
});
