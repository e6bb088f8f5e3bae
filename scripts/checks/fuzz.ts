// Feeds damaged binaries, assembly, hex text, pipeline and result files to the parsers, the validator and the passes
// (with --skip-validation). Each must end in a result or a diagnostic, soon, and in little memory.
// usage: node scripts/run.mjs scripts/checks/fuzz.ts FIRST..LAST [FILE_OR_FOLDER...]
// The seeds are the pass fixtures, the build's sample, and the given modules of at most 6 KB. KEEP=DIR saves the inputs that fail.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { assemble } from "../../src/api.js";
import { readModule } from "../../src/format/read-module.js";
import { fixturesIn } from "../../test/support/fixture.js";
import { Fuzzer } from "./fuzz/targets.js";
import { filesUnder, rangeOf } from "./support.js";

const MAX_SEED_BYTES = 6000;
const SECONDS_PER_CASE = 3;
const MAX_RESIDENT_BYTES = 1 << 30;
const CASES_PER_WATCH = 50;

const [range = "1..10000", ...paths] = process.argv.slice(2);
const [first, last] = rangeOf(range);
const fixtures = fixturesIn("test/passes").map(({ text, env }) => assemble(text, { targetEnv: env }));
const given = filesUnder(["scripts/warm-up.spvasm", ...paths]).map((file) => readModule(readFileSync(file)).bytes);
const fuzzer = new Fuzzer([...fixtures, ...given].filter((seed) => seed.length <= MAX_SEED_BYTES));
const faults = new Map<string, number>();
let failed = 0;
let patience = 1;

function report(number: number, error: unknown): void {
  const { kind, input } = fuzzer.caseNumber(number);
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  const trace = String(cause instanceof Error ? cause.stack : cause)
    .split("\n")
    .slice(0, 5)
    .join("\n");
  const fault = trace.replace(/\d+/g, "");
  failed++;
  faults.set(fault, (faults.get(fault) ?? 0) + 1);
  if ((faults.get(fault) ?? 0) > (/timed out/.test(fault) ? 10 : 1)) return;
  console.log(`FAIL case ${number} (${kind}) in ${fuzzer.stage}: ${trace}`);
  if (process.env.KEEP) writeFileSync(join(process.env.KEEP, `case-${number}`), input);
}

// A script's timeout is the one way to stop an endless loop on the same thread.
const watched = new Script("work()");
let number = first;
while (number <= last) {
  const [start, end] = [number, Math.min(last, number + CASES_PER_WATCH - 1)];
  const work = (): void => {
    for (; number <= end; number++) {
      fuzzer.caseNumber(number).run();
    }
  };
  const cpuBefore = process.cpuUsage();
  try {
    Object.assign(globalThis, { work });
    watched.runInThisContext({ timeout: 1000 * SECONDS_PER_CASE * patience });
  } catch (error) {
    // A case that ran out of time after others had used some of it gets a turn of its own.
    const isTimeout = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    // On a busy machine, much of that time was spent waiting.
    const wasStarved = process.cpuUsage(cpuBefore).user < 0.8e6 * SECONDS_PER_CASE;
    patience = isTimeout && wasStarved && number === start ? 2 * patience : 1;
    if (!isTimeout || (number === start && !wasStarved)) report(number++, error);
  }
  if (process.memoryUsage.rss() > MAX_RESIDENT_BYTES) {
    report(number - 1, `cases ${start} to ${number - 1} took the process above ${MAX_RESIDENT_BYTES >> 20} MiB`);
    break;
  }
}
console.log(`${number - first - failed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
