import { deepStrictEqual, match, strictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import type { Page } from "playwright-core";
import * as library from "../../../src/index.js";
import { SAMPLE_PATH } from "../../../test/support/lab.js";
import { type BrowserCheck, graphsDrawn } from "./session.js";

async function drop(page: Page, name: string, bytes: Uint8Array): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ({ name, content }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], name));
      return transfer;
    },
    { name, content: [...bytes] },
  );
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
}

const playground: BrowserCheck = {
  name: "playground",
  async run(page) {
    await page.goto(pathToFileURL(resolve("playground/dist/index.html")).href);
    const report = page.frameLocator("#report");
    await drop(page, "shader.frag", Buffer.from("#version 450\nvoid main() {}\n"));
    await page.locator("#error", { hasText: "GLSL" }).waitFor();

    const input = readFileSync("bench/shaders/raymarch.frag.spv");
    await drop(page, "dropped.spv", input);
    await report.locator("h1", { hasText: "dropped.spv" }).waitFor();
    await page.locator("#flags").fill("--merge-blocks --ssa-rewrite --merge-return");
    await page.locator("#flags").blur();
    await page.locator("#add").selectOption("cfg-cleanup");
    await page.locator('[data-up="1"]').click();
    await page.locator("#steps li").nth(2).dragTo(page.locator("#steps li").first());
    await page.locator('[data-remove="0"]').click();
    await page.locator("#undo").click();
    const flags = "--merge-return --ssa-rewrite --merge-blocks --cfg-cleanup";
    strictEqual(await page.locator("#flags").inputValue(), flags);
    await report.locator("#step h2", { hasText: "1. --merge-return" }).waitFor();
    await graphsDrawn(report);

    const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#save-module").click()]);
    deepStrictEqual([...readFileSync(await download.path())], [...library.optimize(input, { flags })]);
  },
};

/** The built package, bundled as a web application would bundle it, must give the bytes that it gives in Node. */
const libraryInBrowser: BrowserCheck = {
  name: "library",
  async run(page) {
    const { outputFiles } = buildSync({
      entryPoints: ["dist/index.js"],
      bundle: true,
      globalName: "spirv",
      write: false,
    });
    await page.addScriptTag({ content: outputFiles[0].text });
    const input = readFileSync(SAMPLE_PATH);
    const found = await page.evaluate(
      async (content) => {
        const { spirv } = globalThis as unknown as { spirv: typeof library };
        const bytes = new Uint8Array(content);
        const output = spirv.optimize(spirv.assemble(spirv.disassemble(bytes), { preserveNumericIds: true }), {
          flags: "-O",
        });
        const { best } = await spirv.search([{ name: "input", bytes }], { trials: 20 });
        const [{ message }] = spirv.validate(bytes.subarray(0, 50)).diagnostics;
        return { output: [...output], valid: spirv.validate(output).valid, best: best.tuning.score, message };
      },
      [...input],
    );
    const reassembled = library.assemble(library.disassemble(input), { preserveNumericIds: true });
    deepStrictEqual(found.output, [...library.optimize(reassembled, { flags: "-O" })]);
    strictEqual(found.valid, true);
    strictEqual(
      found.best,
      (await library.search([{ name: "input", bytes: input }], { trials: 20 })).best.tuning.score,
    );
    match(found.message, /truncated/);
  },
};

export const PLAYGROUND_CHECKS: readonly BrowserCheck[] = [playground, libraryInBrowser];
