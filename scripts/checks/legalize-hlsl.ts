// Builds HLSL shaders without legalization, runs --legalize-hlsl, and has spirv-val check the result for Vulkan.
// Usage: node scripts/run.mjs scripts/checks/legalize-hlsl.ts test/shaders/hlsl   (needs glslang and spirv-val)
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { optimize } from "../../src/api.js";
import { checkEach, filesUnder } from "./support.js";

const ENVIRONMENTS = ["vulkan1.0", "vulkan1.3"];

/** What a program complains of; undefined if it succeeds. */
function complaintOf(program: string, args: readonly string[], input?: Uint8Array): string | undefined {
  const { status, stdout, stderr, error } = spawnSync(program, args, { input, encoding: "utf8" });
  if (error) throw error;
  return status === 0 ? undefined : stdout + stderr;
}

const folder = mkdtempSync(join(tmpdir(), "legalize-hlsl-"));
const built = join(folder, "shader.spv");

checkEach(filesUnder(process.argv.slice(2), /\.hlsl$/), (path) => {
  const stage = path.split(".").at(-2) ?? "";
  for (const targetEnv of ENVIRONMENTS) {
    const target = ["--target-env", targetEnv];
    const buildFault = complaintOf("glslang", [
      "-D",
      "-Od",
      "-V",
      ...target,
      "--amb",
      "-e",
      "main",
      "-S",
      stage,
      path,
      "-o",
      built,
    ]);
    if (buildFault) throw new Error(buildFault);
    const input = readFileSync(built);
    if (!complaintOf("spirv-val", [...target, "-"], input))
      throw new Error("it is legal as it is, so it shows nothing");
    // spirv-val rejects some of what glslang emits even under --before-hlsl-legalization, and so does our validator.
    const skipValidation = complaintOf("spirv-val", ["--before-hlsl-legalization", "-"], input) !== undefined;
    const fault = complaintOf(
      "spirv-val",
      [...target, "-"],
      optimize(input, { flags: ["--legalize-hlsl"], skipValidation }),
    );
    if (fault) throw new Error(`for ${targetEnv}: ${fault}`);
  }
});
rmSync(folder, { recursive: true });
