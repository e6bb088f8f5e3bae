// Optimizes each module that has a shader entry point with --verify-after-all. None may differ, and the interpreter
// must run at least 95% of them. Prints the block coverage that the seeded inputs reach.
// usage: node scripts/run.mjs scripts/checks/verify-corpus.ts "FLAGS" FILE_OR_FOLDER...   (EVERY=n samples)
import { readFileSync } from "node:fs";
import { optimize } from "../../src/api.js";
import { decode } from "../../src/format/decode.js";
import { BRISK, type Coverage, planTrials } from "../../src/interpret/plan.js";
import { Subject } from "../../src/interpret/subject.js";
import { entryPoints } from "../../src/ir/entry-points.js";
import { median, sum } from "../../src/lab/statistics.js";
import { ExecutionModel } from "../../src/spirv/enums.js";
import { checkEach, expectShare, filesUnder } from "./support.js";

const LEAST_SHARE_RUN = 0.95;
const SHARE_CHECK = "the share of modules that ran";

const [flags, ...paths] = process.argv.slice(2);
const isShader = (file: string): boolean =>
  entryPoints(decode(readFileSync(file))).some(({ model }) => model !== ExecutionModel.Kernel);
const shaders = filesUnder(paths).filter(isShader);
const coverages: Coverage[] = [];
const passes = { checked: 0, notChecked: 0 };

function verify(file: string): void {
  const bytes = readFileSync(file);
  optimize(bytes, {
    flags,
    verifyAfterAll: true,
    onVerified({ checked, notChecked, coverage }) {
      passes.checked += checked;
      passes.notChecked += notChecked.length;
      const plan =
        checked > 0 && coverage ? { coverage, gap: undefined } : planTrials(new Subject(decode(bytes)), BRISK);
      if (plan.gap) console.log(`not run ${file}: ${plan.gap}`);
      else coverages.push(plan.coverage);
    },
  });
}

function summarize(): void {
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const [reached, blocks] = [sum(coverages.map((each) => each.reached)), sum(coverages.map((each) => each.blocks))];
  const shares = coverages.map((each) => each.reached / each.blocks);
  console.log(`ran ${coverages.length} of ${shaders.length} modules (${percent(coverages.length / shaders.length)})`);
  console.log(`${passes.checked} changes by passes were checked, and ${passes.notChecked} were not`);
  console.log(`reached ${reached} of ${blocks} blocks (${percent(reached / blocks)})`);
  console.log(`per module: mean ${percent(sum(shares) / shares.length)}, median ${percent(median(shares))}`);
  expectShare("modules that ran", coverages.length, shaders.length, LEAST_SHARE_RUN);
  if (passes.checked === 0) throw new Error("no change by a pass was checked");
}

checkEach([...shaders, SHARE_CHECK], (name) => (name === SHARE_CHECK ? summarize() : verify(name)));
