// Optimizes pipelines with their stages linked. spirv-val must accept the results, the interpreter must find them the
// same, SPIRV-Cross's GLSL of them must link in glslang, and lavapipe must draw the same picture.
// usage: node scripts/run.mjs scripts/checks/linked-stages.ts VKSTAGES [OPTION...] [FOLDER...]
//   VKSTAGES       scripts/checks/stages/vkstages.c, compiled
//   FOLDER         has vertex and fragment shaders, which are paired by name
//   --generated N  also N random pipelines, with tessellation, geometry and mesh stages (12)
//   --seed N       the first of their seeds (1)
//   --flags=FLAGS  what to run (-O)
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { scratchFolder } from "../../bench/support/modules.js";
import { pairsUnder } from "../../bench/support/pairs.js";
import { decode } from "../../src/format/decode.js";
import { entryPoints } from "../../src/ir/entry-points.js";
import { optimizeStages } from "../../src/optimize-stages.js";
import type { Diagnostic } from "../../src/spirv/diagnostic.js";
import { ExecutionModel } from "../../src/spirv/enums.js";
import { drawPipelines } from "./stages/draw.js";
import { generatePipeline } from "./stages/generate.js";
import { checkEach, countOf, expectShare } from "./support.js";

const TOLERANCE = 1e-3;
/** Of the words of a picture. A shader may magnify rounding at an edge or a threshold. */
const STRAY_SHARE = 0.002;
const LEAST_COLOURS = 8;
/** By execution model. */
const EXTENSIONS = ["vert", "tesc", "tese", "geom", "frag"];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    generated: { type: "string", default: "12" },
    seed: { type: "string", default: "1" },
    flags: { type: "string", default: "-O" },
  },
});
const [runner, ...paths] = positionals;
const folder = scratchFolder();
const pipelines = new Map<string, () => Uint8Array[]>();
const firstSeed = countOf("--seed", options.seed, 0);
for (let seed = firstSeed; seed < firstSeed + countOf("--generated", options.generated, 0); seed++) {
  pipelines.set(`seed ${seed}`, () => [...generatePipeline(seed)].map(([stage, source]) => compile(stage, source)));
}
for (const pair of pairsUnder(paths)) pipelines.set(pair.join(" "), () => pair.map((file) => readFileSync(file)));

function tool(program: string, ...args: string[]): void {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8" });
  if (status !== 0) throw new Error(`${program}: ${error?.message ?? (stdout + stderr).slice(0, 400)}`);
}

function compile(stage: string, source: string): Uint8Array {
  const file = join(folder, `source.${stage}`);
  writeFileSync(file, source);
  tool("glslang", "-V", "--target-env", "vulkan1.3", file, "-o", `${file}.spv`);
  return readFileSync(`${file}.spv`);
}

function save(version: string, modules: readonly Uint8Array[]): string[] {
  return modules.map((bytes) => {
    const [{ model }] = entryPoints(decode(bytes));
    const file = join(folder, `${version}.${model === ExecutionModel.MeshEXT ? "mesh" : EXTENSIONS[model]}.spv`);
    writeFileSync(file, bytes);
    return file;
  });
}

/** Why the stages do not link as GLSL, if they do not. */
function translationFault(files: readonly string[]): unknown {
  try {
    const sources = files.map((file) => file.replace(/\.spv$/, ""));
    for (const source of sources) tool("spirv-cross", "-V", "--version", "450", `${source}.spv`, "--output", source);
    tool("glslang", "-V", "-l", "--target-env", "vulkan1.3", "-o", join(folder, "discarded.spv"), ...sources);
    return undefined;
  } catch (error) {
    return error;
  }
}

function comparePictures(before: Float32Array, after: Float32Array): void {
  if (new Set(before).size < LEAST_COLOURS) blank++;
  const isWrong = (x: number, at: number): boolean =>
    Number.isFinite(x) && !(Math.abs(x - after[at]) <= TOLERANCE * Math.max(Math.abs(x), 1));
  const wrong = before.filter(isWrong).length;
  const at = before.findIndex(isWrong);
  if (wrong > STRAY_SHARE * before.length)
    throw new Error(`${wrong} words of the picture differ, first ${before[at]} and ${after[at]}`);
}

function onWarning({ code, message }: Diagnostic): void {
  if (code === "verify/not-checked" && message.includes("linking")) unchecked++;
}

let [blank, unchecked] = [0, 0];
const SHARE_CHECK = "the shares that show something";
checkEach([...pipelines.keys(), SHARE_CHECK], (name) => {
  const load = pipelines.get(name);
  if (!load) {
    console.log(`${blank} of ${pipelines.size} pictures are blank; the interpreter could not run ${unchecked} stages`);
    expectShare("pipelines that the interpreter ran", pipelines.size - unchecked, pipelines.size, 0.75);
    expectShare("pictures that show something", pipelines.size - blank, pipelines.size, 0.5);
    return;
  }
  const inputs = load();
  const outputs = optimizeStages(inputs, { flags: options.flags, verifyAfterAll: true, onWarning, onVerified() {} });
  const [before, after] = [save("before", inputs), save("after", outputs)];
  for (const file of after) tool("spirv-val", "--target-env", "vulkan1.3", file);
  const fault = translationFault(after);
  if (fault && !translationFault(before)) throw fault;
  const [expected, actual] = drawPipelines(runner, [before, after]);
  comparePictures(expected, actual);
});
