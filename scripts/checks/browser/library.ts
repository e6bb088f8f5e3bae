import { deepStrictEqual, match, strictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import * as library from "../../../src/index.js";
import { SAMPLE_PATH } from "../../../test/support/lab.js";
import type { BrowserCheck } from "./session.js";

/** The built package, bundled as a web application would bundle it, must give the bytes that it gives in Node. */
export const LIBRARY_CHECK: BrowserCheck = {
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
