// The interpreter must leave the same buffer as lavapipe, bit for bit, on compute shaders over vkrun's buffer.
// usage: node scripts/run.mjs scripts/checks/interpreter.ts VKRUN [--generated N] FILE_OR_FOLDER...   (EVERY=n samples)
// Build the runner with: cc -O1 scripts/checks/vkrun.c -o vkrun -lvulkan
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { scratchFolder } from "../../bench/support/modules.js";
import { decode } from "../../src/format/decode.js";
import { generateModule } from "../../src/lab/generate/generate.js";
import { runOnInterpreter, runOnLavapipe } from "./lavapipe.js";
import { checkEach, countOf, filesUnder } from "./support.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { generated: { type: "string" } } });
const [runner, ...paths] = positionals;
const folder = scratchFolder();
const generated = Array.from({ length: countOf("--generated", values.generated ?? "0", 0) }, (_, index) => {
  const file = join(folder, `generated-${index + 1}.spv`);
  writeFileSync(file, generateModule(index + 1));
  return file;
});
const files = [...filesUnder(paths), ...generated];
const expected = runOnLavapipe(runner, files);

checkEach(files, (file) => {
  const actual = runOnInterpreter(decode(readFileSync(file)));
  if (actual !== expected.get(file)) throw new Error(`lavapipe gives ${expected.get(file)}, and we give ${actual}`);
});
