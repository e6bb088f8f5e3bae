// Writes random GLSL compute shaders for vkrun's buffer as SEED.comp, and compiles each to SEED.spv. It needs glslang.
// usage: node scripts/run.mjs scripts/generate-shaders.ts FOLDER [FIRST..LAST] [--size N]   (1..20, of 24 statements)
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { countOf, rangeOf } from "./checks/support.js";
import { randomShader } from "./shader-generator/shader.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { size: { type: "string", default: "24" } },
});
const [folder, range = "1..20"] = positionals;
if (!folder) throw new Error("name a folder for the shaders");
const [first, last] = rangeOf(range);
mkdirSync(folder, { recursive: true });
for (let seed = first; seed <= last; seed++) {
  const stem = join(folder, String(seed));
  writeFileSync(`${stem}.comp`, randomShader(seed, countOf("--size", values.size)));
  execFileSync("glslang", ["-V", "--quiet", "--target-env", "vulkan1.1", `${stem}.comp`, "-o", `${stem}.spv`], {
    stdio: "inherit",
  });
}
