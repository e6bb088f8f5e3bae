// Runs the bundled commands on samples, and saves the code that V8 compiled for them. The build calls it.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

const source = readFileSync("dist/commands.bundle", "latin1");
// V8 takes a cache only under the flags that it was saved with, so the commands must not tune this process.
const require = createRequire(import.meta.url);
const requireUntuned = (name) => (name === "node:v8" ? { setFlagsFromString() {} } : require(name));

async function run(filename, commandLines) {
  const script = new Script(source, { filename });
  const { runCommand } = script.runInThisContext()(requireUntuned);
  for (const [command, ...args] of commandLines) {
    if ((await runCommand(command, args)) !== 0) console.warn(`warning: the warm-up run of ${command} failed`);
  }
  return script;
}

const folder = mkdtempSync(join(tmpdir(), "spirv-ts-warm-up-"));
try {
  // The cache would tell every run to compile the functions that got warm here to machine code at their first call.
  setFlagsFromString("--no-sparkplug");
  const [input, output] = [join(folder, "in.spv"), join(folder, "out.spv")];
  const shaders = readdirSync("bench/shaders").filter((name) => name.endsWith(".spv"));
  // Whatever is in the cache is loaded by every run, so the assembler runs in a copy of its own.
  await run("assembler.bundle", [["as", "scripts/warm-up.spvasm", "-o", input]]);
  const script = await run("commands.bundle", [
    ["opt", "--target-env=vulkan1.3", "-O", input, "-o", output],
    ["opt", "-Os", input, "--out-dir", join(folder, "batch")],
    ...shaders.map((name) => ["opt", "-O", join("bench/shaders", name), "-o", output]),
    ["val", input],
  ]);
  setFlagsFromString("--sparkplug");
  writeFileSync("dist/commands.cache", script.createCachedData());
} finally {
  rmSync(folder, { recursive: true });
}
