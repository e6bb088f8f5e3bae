// Runs compute shaders over vkrun's buffer on lavapipe, before and after optimizing. spirv-val must accept each output.
// usage: node scripts/run.mjs scripts/checks/same-behaviour.ts VKRUN [OPTION...] FILE_OR_FOLDER...   (EVERY=n samples)
//   --flags=FLAGS  what to run (-O); may be repeated
//   --orders N     run N random orders of every behaviour-preserving pass instead
//   --seed N       the same seed gives the same orders (1)
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { scratchFolder } from "../../bench/support/modules.js";
import { optimize } from "../../src/api.js";
import { preservingSteps, randomOrder } from "../../src/lab/random-orders.js";
import { pipelineFlags } from "../../src/pipeline/config-text.js";
import { Random } from "../../src/spirv/random.js";
import { runOnLavapipe } from "./lavapipe.js";
import { checkEach, countOf, filesUnder } from "./support.js";

const INPUT_SETS = 128;
const TIMEOUT_SECONDS = 30;
const TARGET = "vulkan1.1";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    flags: { type: "string", multiple: true, default: ["-O"] },
    orders: { type: "string" },
    seed: { type: "string", default: "1" },
  },
});
const [runner, ...paths] = positionals;
const [folder, random] = [scratchFolder(), new Random(countOf("--seed", options.seed, 0))];
const orders = options.orders === undefined ? undefined : countOf("--orders", options.orders);

function nextOrder(): string {
  return pipelineFlags(randomOrder(random, preservingSteps()).pipeline).join(" ");
}

checkEach(filesUnder(paths), (file) => {
  const flagLists = orders ? Array.from({ length: orders }, nextOrder) : options.flags;
  const outputs = flagLists.map((flags, index) => {
    const output = join(folder, `${index}.spv`);
    try {
      writeFileSync(output, optimize(readFileSync(file), { flags, targetEnv: TARGET }));
      execFileSync("spirv-val", ["--target-env", TARGET, output], { stdio: "pipe" });
    } catch (error) {
      throw new Error(`${flags}: ${error}`);
    }
    return output;
  });
  const results = runOnLavapipe(runner, [file, ...outputs], TIMEOUT_SECONDS, INPUT_SETS);
  const expected = results.get(file) ?? "";
  if (!/^[\da-f ]+$/.test(expected)) throw new Error(`the input does not run: ${expected}`);
  const wrong = flagLists.filter((_, index) => results.get(outputs[index]) !== expected);
  if (wrong.length > 0) throw new Error(`other results after ${wrong.join(", and after ")}`);
});
