// `equiv` on spirv-opt 2026.4's output: it must find that version's unrolling fault, and no difference after -O
// in the given modules. Needs spirv-opt and glslang on PATH.
// usage: node scripts/run.mjs scripts/checks/equiv-reference.ts [FILE_OR_FOLDER...]   (EVERY=n samples)
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../bench/support/modules.js";
import { describeDifference } from "../../src/interpret/compare.js";
import { type Comparison, equiv } from "../../src/interpret/index.js";
import { checkEach, expectShare, filesUnder } from "./support.js";

const UNROLLING_FAULT = "the unrolling fault";
const SHARE_CHECK = "the share of modules that were compared";
const LEAST_SHARE = 0.8;
const SOURCE = `#version 450
#extension GL_EXT_control_flow_attributes : require
layout(std430, binding = 0) buffer Data { uint data[]; };
void main() {
  uint k = 0u;
  [[unroll]] while (k++ < 4u) data[16] += data[k];
  data[17] = k;
}
`;

function compareWithOptimized(module: Uint8Array): Comparison {
  return equiv(module, execFileSync("spirv-opt", ["-O", "-", "-o", "-"], { input: module, maxBuffer: 1 << 30 }));
}

function findUnrollingFault(): void {
  const [source, module] = ["loop.comp", "loop.spv"].map((name) => join(folder, name));
  writeFileSync(source, SOURCE);
  execFileSync("glslang", ["-V", source, "-o", module], { stdio: "pipe" });
  const comparison = compareWithOptimized(readFileSync(module));
  if (comparison.verdict !== "different") throw new Error(`the verdict is "${comparison.verdict}"`);
  console.log(`${UNROLLING_FAULT}: ${describeDifference(comparison.difference)}`);
}

function expectNoDifference(file: string): void {
  const comparison = compareWithOptimized(readFileSync(file));
  if (comparison.verdict === "different") throw new Error(describeDifference(comparison.difference));
  if (comparison.verdict === "unknown") console.log(`cannot tell ${file}: ${comparison.reason}`);
  else compared++;
}

const folder = scratchFolder();
const files = filesUnder(process.argv.slice(2));
let compared = 0;
checkEach([UNROLLING_FAULT, ...files, ...(files.length > 0 ? [SHARE_CHECK] : [])], (name) => {
  if (name === UNROLLING_FAULT) findUnrollingFault();
  else if (name === SHARE_CHECK) expectShare("modules that were compared", compared, files.length, LEAST_SHARE);
  else expectNoDifference(name);
});
