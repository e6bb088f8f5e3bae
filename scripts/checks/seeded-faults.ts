// Puts a fault into each module, and counts those that `equiv` catches.
// With --vkrun, it must catch 95% of the faults that lavapipe shows. Without, the share in fragment shaders is reported,
// and must be at least --least percent: many faults change nothing, so it cannot be all.
// usage: node scripts/run.mjs scripts/checks/seeded-faults.ts [--vkrun VKRUN] [--faults N] [--least N] FILE_OR_FOLDER...
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { scratchFolder } from "../../bench/support/modules.js";
import { decode } from "../../src/format/decode.js";
import { compare } from "../../src/interpret/compare.js";
import { BRISK, planTrials, THOROUGH } from "../../src/interpret/plan.js";
import { Subject } from "../../src/interpret/subject.js";
import { ExecutionModel } from "../../src/spirv/enums.js";
import { Random } from "../../src/spirv/random.js";
import { withFault } from "./faults.js";
import { runOnLavapipe } from "./lavapipe.js";
import { countOf, filesUnder } from "./support.js";

const HANG_SECONDS = 3;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    vkrun: { type: "string" },
    faults: { type: "string", default: "1" },
    least: { type: "string", default: "95" },
  },
});
const [random, folder] = [new Random(1), scratchFolder()];
const cases: { original: string; faulty: string; description: string; caught: boolean[] }[] = [];

for (const original of filesUnder(positionals)) {
  const bytes = readFileSync(original);
  const subject = new Subject(decode(bytes));
  if (!options.vkrun && subject.entryPoints[0]?.model !== ExecutionModel.Fragment) continue;
  const plans = [THOROUGH, BRISK].map((effort) => planTrials(subject, effort));
  for (let count = 0; count < countOf("--faults", options.faults); count++) {
    const fault = withFault(bytes, random);
    if (!fault) continue;
    const faulty = join(folder, `${cases.length}.spv`);
    writeFileSync(faulty, fault.bytes);
    const other = new Subject(decode(fault.bytes));
    const caught = plans.map((plan) => compare(subject, other, plan, false).verdict === "different");
    cases.push({ original, faulty, description: fault.description, caught });
  }
}

const files = [...new Set(cases.flatMap(({ original, faulty }) => [original, faulty]))];
const results = options.vkrun ? runOnLavapipe(options.vkrun, files, HANG_SECONDS) : undefined;
const counted = cases.filter(({ original, faulty }) => !results || results.get(original) !== results.get(faulty));
for (const { original, description, caught } of results ? counted : []) {
  if (!caught[0]) console.log(`missed ${original}: ${description}`);
}
console.log(
  `${cases.length} faults${results ? `, of which lavapipe shows ${counted.length}` : " in fragment shaders"}`,
);
const shares = ["equiv", "--verify-after-all"].map((name, index) => {
  const caught = counted.filter((each) => each.caught[index]).length;
  console.log(`${name} catches ${caught} (${((100 * caught) / counted.length).toFixed(1)}%)`);
  return (100 * caught) / counted.length;
});
const passed = shares.filter((share) => share >= countOf("--least", options.least)).length;
console.log(`${passed} passed, ${shares.length - passed} failed`);
process.exitCode = passed === shares.length ? 0 : 1;
