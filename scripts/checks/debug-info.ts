// Builds GLSL sources with `glslang -g` and `-gVS` and optimizes them. The output must be valid, the debug
// information must not have changed the code, and on the interpreter each DebugValue must give a value that the variable
// has in the original. It reports the share of source lines and locals kept, beside spirv-opt.
// usage: node scripts/run.mjs scripts/checks/debug-info.ts [OPTION...] SOURCE_OR_FOLDER...
//   --flags=FLAGS  what both tools run (-O), with -Os for spirv-opt in place of -Oz; we must keep as many lines and locals as spirv-opt
//   --orders N     run N random orders of every behaviour-preserving pass on each build instead, and count nothing
//   --seed N       the same seed gives the same orders (1)
//   --misses       list what only spirv-opt keeps
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { scratchFolder } from "../../bench/support/modules.js";
import { optimize } from "../../src/api.js";
import { preservingSteps, randomOrder } from "../../src/lab/random-orders.js";
import { pipelineFlags } from "../../src/pipeline/config-text.js";
import { Random } from "../../src/spirv/random.js";
import { codeListing } from "../../test/support/code-listing.js";
import { falseValues } from "../../test/support/debug-values.js";
import { type Described, describedBy } from "../../test/support/described.js";
import { checkEach, countOf, expectShare, filesUnder } from "./support.js";

const LEAST_SHARE_VALID = 0.8;
const STRIP = "--strip-debug";
const TARGET = ["--target-env", "vulkan1.3"];

const { values: options, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: {
    flags: { type: "string", default: "-O" },
    orders: { type: "string" },
    seed: { type: "string", default: "1" },
    misses: { type: "boolean" },
  },
});
const scratch = join(scratchFolder(), "shader.spv");
const random = new Random(Number(options.seed));
const totals = new Map<string, { given: number; ours: number; peer: number }>();
const orders = options.orders === undefined ? 0 : countOf("--orders", options.orders);
let [validBuilds, partsCompared] = [0, 0];

function written(program: string, args: readonly string[], input?: Uint8Array): Uint8Array {
  execFileSync(program, [...args, "-o", scratch], { input, stdio: "pipe" });
  return readFileSync(scratch);
}

function optimizeAndCheck(module: Uint8Array, flags: string): Uint8Array {
  const output = optimize(module, { flags });
  try {
    execFileSync("spirv-val", [...TARGET, "-"], { input: output, stdio: "pipe" });
  } catch (error) {
    throw new Error(`${flags}: ${error}`);
  }
  const [after, before] = [optimize(output, { flags: STRIP }), optimize(module, { flags: `${STRIP} ${flags}` })];
  if (codeListing(after).join("\n") !== codeListing(before).join("\n")) {
    throw new Error(`${flags}: debug information changed the code`);
  }
  const { claimed, wrong } = falseValues(module, optimize(module, { flags: `--strict-float ${flags}` }));
  if (wrong.length > 0) throw new Error(`${flags}: DebugValue says ${wrong.slice(0, 3).join(", ")}`);
  partsCompared += claimed;
  return output;
}

function count(source: string, mode: string, module: Uint8Array): void {
  const outputs = [
    optimizeAndCheck(module, options.flags),
    written("spirv-opt", [...options.flags.replace("-Oz", "-Os").split(" "), "-"], module),
  ];
  const [given, ours, peer] = [module, ...outputs].map(describedBy);
  for (const what of Object.keys(given) as (keyof Described)[]) {
    const kept = (found: Described): string[] => [...found[what]].filter((key) => given[what].has(key));
    const total = totals.get(`${mode} ${what}`) ?? { given: 0, ours: 0, peer: 0 };
    totals.set(`${mode} ${what}`, {
      given: total.given + given[what].size,
      ours: total.ours + kept(ours).length,
      peer: total.peer + kept(peer).length,
    });
    const missed = kept(peer).filter((key) => !ours[what].has(key));
    if (options.misses && missed.length > 0) console.log(`${source} ${mode} ${what}: ${missed.join(" ")}`);
  }
}

function report(): void {
  console.log(`the values of ${partsCompared} scalar parts of variables were compared with the original's`);
  expectShare("builds that are valid", validBuilds, checks.size - 1, LEAST_SHARE_VALID);
  if (partsCompared === 0) throw new Error("no DebugValue was compared");
  const behind: string[] = [];
  for (const [name, { given, ours, peer }] of totals) {
    const share = (kept: number): string => `${((100 * kept) / given).toFixed(1)}%`;
    if (given > 0) console.log(`${name}: of ${given}, we keep ${share(ours)} and spirv-opt ${share(peer)}`);
    if (ours < peer && /(lines|locals)$/.test(name)) behind.push(name);
  }
  if (behind.length > 0) throw new Error(`spirv-opt keeps more: ${behind.join(", ")}`);
}

const checks = new Map<string, () => void>();
for (const source of filesUnder(paths, /\.(comp|frag|vert|geom|tesc|tese|task|mesh|rgen|rint|rahit)$/)) {
  for (const mode of ["-g", "-gVS"]) {
    checks.set(`${mode} ${source}`, () => {
      const module = written("glslang", ["-V", mode, ...TARGET, source]);
      if (spawnSync("spirv-val", [...TARGET, "-"], { input: module }).status !== 0) {
        return console.log(`glslang ${mode} is invalid for ${source}`);
      }
      validBuilds++;
      if (orders === 0) count(source, mode, module);
      for (let run = 0; run < orders; run++) {
        optimizeAndCheck(module, pipelineFlags(randomOrder(random, preservingSteps()).pipeline).join(" "));
      }
    });
  }
}
if (checks.size > 0) checks.set("totals", report);
checkEach([...checks.keys()], (name) => checks.get(name)?.());
