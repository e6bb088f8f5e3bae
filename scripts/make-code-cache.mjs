// Runs the bundled commands on a sample, and saves the code that V8 compiled for them. The build calls it.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Script } from "node:vm";

const script = new Script(readFileSync("dist/commands.bundle", "latin1"), { filename: "commands.bundle" });
const { runCommand } = script.runInThisContext()(createRequire(import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "spirv-ts-warm-up-"));
const [input, output] = [join(folder, "in.spv"), join(folder, "out.spv")];
const host = { workerScript: "", loadPasses: async () => [] };
try {
  for (const [command, ...args] of [
    ["as", "scripts/warm-up.spvasm", "-o", input],
    ["opt", "--target-env=vulkan1.3", "-O", input, "-o", output],
    ["opt", "-Os", input, "--out-dir", join(folder, "batch")],
  ]) {
    if ((await runCommand(command, args, host)) !== 0) console.warn(`warning: the warm-up run of ${command} failed`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
writeFileSync("dist/commands.cache", script.createCachedData());
