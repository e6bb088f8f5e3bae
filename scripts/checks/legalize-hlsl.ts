// Builds HLSL shaders without legalization, with and without debug information, and runs --legalize-hlsl. The result
// must be valid for Vulkan and, where spirv-opt's is too, behave like that on the interpreter.
// Usage: node scripts/run.mjs scripts/checks/legalize-hlsl.ts test/shaders/hlsl   (needs glslang and SPIRV-Tools)
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../bench/support/modules.js";
import { optimize } from "../../src/api.js";
import { equiv } from "../../src/interpret/index.js";
import { checkEach, expectShare, filesUnder } from "./support.js";

const LEAST_SHARE_COMPARED = 0.5;
const BUILDS = [["vulkan1.0"], ["vulkan1.3"], ["vulkan1.1", "-g"], ["vulkan1.3", "-gVS"]];

/** What a program complains of; undefined if it succeeds. */
function complaintOf(program: string, args: readonly string[], input?: Uint8Array): string | undefined {
  const { status, stdout, stderr, error } = spawnSync(program, args, { input, encoding: "utf8" });
  if (error) throw error;
  return status === 0 ? undefined : stdout + stderr;
}

const scratch = join(scratchFolder(), "shader.spv");
const tally = { builds: 0, legalForPeer: 0, compared: 0 };

function check(path: string, [targetEnv, ...options]: readonly string[]): void {
  const target = ["--target-env", targetEnv];
  const source = ["-D", "-Od", "-V", "--amb", "-e", "main", "-S", path.split(".").at(-2) ?? "", path];
  const buildFault = complaintOf("glslang", [...source, ...target, ...options, "-o", scratch]);
  if (buildFault) throw new Error(buildFault);
  const input = readFileSync(scratch);
  const faultOf = (module: Uint8Array): string | undefined => complaintOf("spirv-val", [...target, "-"], module);
  if (!faultOf(input)) throw new Error("it is legal as it is, so it shows nothing");
  // spirv-val rejects some of what glslang emits even under --before-hlsl-legalization, and so does our validator.
  const skipValidation = complaintOf("spirv-val", ["--before-hlsl-legalization", "-"], input) !== undefined;
  const ours = optimize(input, { flags: ["--legalize-hlsl", "--strict-float"], skipValidation });
  const fault = faultOf(ours);
  if (fault) throw new Error(`for ${[targetEnv, ...options].join(" ")}: ${fault}`);
  tally.builds++;
  if (complaintOf("spirv-opt", ["--skip-validation", "--legalize-hlsl", "-", "-o", scratch], input)) return;
  const theirs = readFileSync(scratch);
  if (faultOf(theirs)) return;
  tally.legalForPeer++;
  const comparison = equiv(theirs, ours);
  if (comparison.verdict === "different") throw new Error("it behaves differently from spirv-opt's output");
  if (comparison.verdict === "same") tally.compared++;
}

const paths = filesUnder(process.argv.slice(2), /\.hlsl$/);
checkEach(paths, (path) => {
  for (const build of BUILDS) check(path, build);
  if (path !== paths.at(-1)) return;
  console.log(
    `of ${tally.builds} builds spirv-opt legalizes ${tally.legalForPeer}; ${tally.compared} could be compared`,
  );
  expectShare("builds that could be compared", tally.compared, tally.builds, LEAST_SHARE_COMPARED);
});
