// Runs random orders of every behaviour-preserving pass. Each output must be valid and behave as its input does.
// usage: node scripts/run.mjs scripts/checks/random-orders.ts [OPTION...] [FILE_OR_FOLDER...]
//   --runs N        how many orders in all (1000)
//   --seed N        the same seed gives the same orders (1)
//   --generated N   add N modules from the control-flow generator (100)
//   --favour-small  share the runs in inverse proportion to size, instead of evenly
//   --mutations N   first make N random changes to each module that leave it valid, to reach forms that no compiler emits
//   --with PASS     put this pass, without its dashes, into every order; may be repeated
//   --save DIR      write a reduced module for the first failure of each kind
//   --outputs DIR   write one output for each module, for another validator to judge
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { disassemble, validate } from "../../src/api.js";
import { generateModule } from "../../src/lab/generate/generate.js";
import { type Order, OrderTester, preservingSteps, randomOrder } from "../../src/lab/random-orders.js";
import { findFailure } from "../../src/lab/reduce/failure.js";
import { reduce } from "../../src/lab/reduce/reduce.js";
import { pipelineFlags } from "../../src/pipeline/config-text.js";
import { passes } from "../../src/pipeline/pipeline.js";
import { Random } from "../../src/spirv/random.js";
import { listingOf } from "../../test/support/mutants/listing.js";
import { mutate } from "../../test/support/mutants/mutations.js";
import { countOf, expectShare, filesUnder } from "./support.js";

const LEAST_SHARE_VALID = 0.9;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
    generated: { type: "string", default: "100" },
    "favour-small": { type: "boolean", default: false },
    mutations: { type: "string", default: "0" },
    with: { type: "string", multiple: true, default: [] },
    save: { type: "string" },
    outputs: { type: "string" },
  },
});
const random = new Random(countOf("--seed", options.seed, 0));
const modules = [
  ...filesUnder(positionals).map((name) => ({ name, bytes: readFileSync(name) as Uint8Array })),
  ...Array.from({ length: countOf("--generated", options.generated, 0) }, () => {
    const [seed, size] = [random.below(1e9), 4 + random.below(24)];
    return { name: `generateModule(${seed}, ${size})`, bytes: generateModule(seed, size) };
  }),
];
const weights = modules.map(({ bytes }) => (options["favour-small"] ? 1 / (bytes.length + 1000) : 1));
const runsPerWeight = countOf("--runs", options.runs) / weights.reduce((sum, weight) => sum + weight, 0);
const steps = preservingSteps();
const tally = { same: 0, valid: 0, refused: 0, crashed: 0, invalid: 0, different: 0 };
const failureKinds = new Map<string, number>();

function write(folder: string, name: string, data: Uint8Array | string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), data);
}

function nextOrder(): Order {
  const order = randomOrder(random, steps);
  const pipeline = [...order.pipeline];
  for (const step of passes(...options.with)) pipeline.splice(random.below(pipeline.length + 1), 0, step);
  return { ...order, pipeline };
}

/** About a quarter of all changes leave a module valid. Those with a warning break the specification. */
function mutated(original: Uint8Array, targetEnv: string): Uint8Array {
  let bytes = original;
  const wanted = countOf("--mutations", options.mutations, 0);
  for (let attempt = 0, made = 0; made < wanted && attempt < 20 * wanted; attempt++) {
    const mutant = mutate(listingOf(bytes), random).bytes;
    if (validate(mutant, { targetEnv }).diagnostics.length > 0) continue;
    bytes = mutant;
    made++;
  }
  return bytes;
}

/** Prints only the first failure of each pass and kind. */
function report(name: string, bytes: Uint8Array, targetEnv: string, { pipeline, strictFloat }: Order, detail: string) {
  const settings = { targetEnv, strictFloat };
  const failure = findFailure(bytes, pipeline, settings);
  const kind = failure?.kind ?? `no single pass: ${detail.replace(/%?\d+/g, "N")}`;
  failureKinds.set(kind, (failureKinds.get(kind) ?? 0) + 1);
  if (failureKinds.get(kind) !== 1) return;
  const flags = [`--target-env=${targetEnv}`, ...(strictFloat ? ["--strict-float"] : [])];
  console.log(`FAIL ${name} ${[...flags, ...pipelineFlags(pipeline)].join(" ")}\n  ${failure?.message ?? detail}`);
  if (!options.save || !failure) return;
  const reduced = reduce(bytes, { ...settings, pipeline });
  const text = `; passes: ${[...flags, ...pipelineFlags(reduced.pipeline)].join(" ")}\n${disassemble(reduced.module)}`;
  write(options.save, `${failureKinds.size}.spvasm`, text);
  console.log(`  reduced to ${join(options.save, `${failureKinds.size}.spvasm`)}`);
}

let [owed, skipped] = [0.5, 0];
modules.forEach(({ name, bytes: original }, index) => {
  owed += weights[index] * runsPerWeight;
  if (owed < 1) return;
  const targetEnv = ["vulkan1.3", "spv1.6"].find((each) => validate(original, { targetEnv: each }).valid);
  if (!targetEnv) skipped++;
  const bytes = targetEnv ? mutated(original, targetEnv) : original;
  const tester = targetEnv && new OrderTester(bytes, targetEnv);
  for (; tester && owed >= 1; owed--) {
    const order = nextOrder();
    const result = tester.test(order);
    tally[result.kind]++;
    if ("detail" in result) report(name, bytes, targetEnv, order, result.detail);
    else if (options.outputs && owed < 2) write(join(options.outputs, targetEnv), `${index}.spv`, result.output);
  }
});

for (const [kind, count] of failureKinds) console.log(`${count} x ${kind}`);
const failed = tally.refused + tally.crashed + tally.invalid + tally.different;
console.log(`${steps.length} passes over ${modules.length} modules, ${skipped} of them skipped as invalid`);
console.log(`${JSON.stringify(tally)} ("valid" outputs could not be run)`);
expectShare("modules that are valid", modules.length - skipped, modules.length, LEAST_SHARE_VALID);
console.log(`${tally.same + tally.valid} passed, ${failed} failed`);
process.exitCode = failed > 0 || tally.same === 0 ? 1 : 0;
