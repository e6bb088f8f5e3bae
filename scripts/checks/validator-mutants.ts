// Mutates valid modules and compares our verdicts with those of spirv-val, which must be on PATH.
// It passes if no valid mutant is rejected and at most 1% of the invalid ones are missed.
// usage: node scripts/run.mjs scripts/checks/validator-mutants.ts [OPTION...] FILE|FOLDER...
//   --count N (2000)  --seed N (1)  --max-bytes N (16000)
//   --envs LIST    targets (spv1.6,vulkan1.3), each with any options, as in vulkan1.1+scalarBlockLayout
//   --breed        mutate the valid mutants again, so that changes add up
//   --only REGEX   only the mutations with these names
//   --warned       also run -O on the valid mutants that get a warning: spirv-val must accept the outputs
//   --keep FOLDER  save the mutants on which the verdicts differ
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { scratchFolder } from "../../bench/support/modules.js";
import { printTable } from "../../bench/support/print.js";
import { optimize, validate } from "../../src/api.js";
import { readModule } from "../../src/format/read-module.js";
import { messageOf } from "../../src/spirv/diagnostic.js";
import { instructions, opName } from "../../src/spirv/grammar.js";
import { Random } from "../../src/spirv/random.js";
import { targetEnv } from "../../src/spirv/target-env.js";
import type { ValidateOptions } from "../../src/validate/options.js";
import { bytesOf, type Listing, listingOf, withVersionAtMost } from "../../test/support/mutants/listing.js";
import { type Mutant, mutate } from "../../test/support/mutants/mutations.js";
import { countOf, expectShare, filesUnder, referenceFlags } from "./support.js";
import { isOverlooked } from "./validator-differences.js";

const BATCH = 500;
const TOLERATED_MISSES = 0.01;
/** spirv-val crashed or hung, so the module has no verdict. */
const NO_VERDICT = "no verdict";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "2000" },
    seed: { type: "string", default: "1" },
    "max-bytes": { type: "string", default: "16000" },
    envs: { type: "string", default: "spv1.6,vulkan1.3" },
    only: { type: "string", default: "." },
    breed: { type: "boolean" },
    warned: { type: "boolean" },
    keep: { type: "string" },
  },
});

const scratch = scratchFolder();
if (options.keep) mkdirSync(options.keep, { recursive: true });

function optionsOf(env: string): ValidateOptions {
  const [name, ...switches] = env.split("+");
  return { targetEnv: name, ...Object.fromEntries(switches.map((each) => [each, true])) };
}

/** spirv-val's message for each module that it rejects, by index. */
function referenceVerdicts(modules: readonly Uint8Array[], env: string): (string | undefined)[] {
  const folder = join(scratch, "batch");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [index, bytes] of modules.entries()) writeFileSync(join(folder, `${index}.spv`), bytes);
  const run = spawnSync("spirv-val", [...referenceFlags(optionsOf(env)), folder], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    timeout: 30000,
  });
  if (run.signal) {
    if (modules.length === 1) return [NO_VERDICT];
    const half = modules.length >> 1;
    return [...referenceVerdicts(modules.slice(0, half), env), ...referenceVerdicts(modules.slice(half), env)];
  }
  if (run.error) throw run.error;
  const verdicts = modules.map((): string | undefined => undefined);
  for (const [, index, message] of (run.stdout + run.stderr).matchAll(/error: \S*?(\d+)\.spv:\S* *(.*)/g)) {
    verdicts[Number(index)] ??= message;
  }
  return verdicts;
}

const families = new Map<string, { valid: number; invalid: number; rejected: number; missed: number }>();
const differences = new Map<string, string[]>();
let unjudged = 0;
const stricter = new Map<string, number>();
const warned = { passed: 0, failed: 0 };

/** Returns whether we accept the mutant. */
function compare(mutant: Mutant, name: string, env: string, reference: string | undefined): boolean {
  const ours = validate(mutant.bytes, optionsOf(env));
  if (reference === undefined && !ours.valid && isOverlooked(ours.diagnostics)) {
    const { code } = ours.diagnostics[0];
    stricter.set(code, (stricter.get(code) ?? 0) + 1);
    return false;
  }
  const family = instructions.get(mutant.subject)?.group ?? "";
  const tally = families.get(family) ?? { valid: 0, invalid: 0, rejected: 0, missed: 0 };
  families.set(family, tally);
  tally[reference === undefined ? "valid" : "invalid"]++;
  if (ours.valid === (reference === undefined)) return ours.valid;
  tally[ours.valid ? "missed" : "rejected"]++;
  const text = ours.valid
    ? `missed: ${reference}`
    : `rejected: [${ours.diagnostics[0].code}] ${ours.diagnostics[0].message}`;
  const kind = text.replace(/'\d+\[[^\]]*\]'|%\d+( "[^"]*")?|(?<![\w-])\d+\b/g, "_").slice(0, 200);
  differences.set(kind, [...(differences.get(kind) ?? []), `${name}, ${mutant.mutation} of ${opName(mutant.subject)}`]);
  if (options.keep) writeFileSync(join(options.keep, `${name}.spv`), mutant.bytes);
  return ours.valid;
}

/** Warnings are for rules that no pass relies on, so a module that breaks them must still optimize. */
function optimizeWarned(modules: readonly Uint8Array[], env: string): void {
  const inputs = modules.filter((bytes) => {
    const { valid, diagnostics } = validate(bytes, optionsOf(env));
    return valid && diagnostics.length > 0;
  });
  const note = (input: Uint8Array, fault: string | undefined): void => {
    warned[fault ? "failed" : "passed"]++;
    if (!fault) return;
    console.log(`-O after "${validate(input, optionsOf(env)).diagnostics[0].message}": ${fault}`);
    if (options.keep) writeFileSync(join(options.keep, `${env}-warned-${warned.failed}.spv`), input);
  };
  const runs = inputs.flatMap((input) => {
    try {
      return [{ input, output: optimize(input, { ...optionsOf(env), flags: ["-O"] }) }];
    } catch (error) {
      note(input, messageOf(error));
      return [];
    }
  });
  const verdicts = referenceVerdicts(
    runs.map(({ output }) => output),
    env,
  );
  for (const [index, { input }] of runs.entries()) note(input, verdicts[index]);
}

function runEnvironment(env: string, inputs: readonly Listing[], count: number, random: Random): void {
  const candidates = inputs.map((input) => withVersionAtMost(input, targetEnv(optionsOf(env).targetEnv).spirvVersion));
  const verdicts = referenceVerdicts(candidates.map(bytesOf), env);
  const seeds = candidates.filter((_, index) => verdicts[index] === undefined);
  if (seeds.length === 0) throw new Error(`no input is small enough and valid for ${env}`);
  const only = new RegExp(options.only);
  for (let first = 0; first < count; first += BATCH) {
    const mutants = Array.from({ length: Math.min(BATCH, count - first) }, () =>
      mutate(random.pick(seeds), random, only),
    );
    const references = referenceVerdicts(
      mutants.map(({ bytes }) => bytes),
      env,
    );
    mutants.forEach((mutant, index) => {
      const reference = references[index];
      if (reference === NO_VERDICT) unjudged++;
      else if (compare(mutant, `${env}-${first + index}`, env, reference) && !reference && options.breed) {
        seeds.push(listingOf(mutant.bytes));
      }
    });
    if (options.warned)
      optimizeWarned(
        mutants.filter((_, index) => !references[index]).map(({ bytes }) => bytes),
        env,
      );
  }
}

function report(): void {
  for (const [kind, cases] of [...differences].sort()) console.log(`${cases.length} x ${kind} (${cases[0]})`);
  const rows = [...families]
    .sort()
    .map(([family, tally]) => [family, tally.valid, tally.rejected, tally.invalid, tally.missed] as const);
  const [valid, rejected, invalid, missed] = [1, 2, 3, 4].map((at) =>
    rows.reduce((sum, row) => sum + Number(row[at]), 0),
  );
  printTable({
    columns: ["Family", "Valid", "Rejected", "Invalid", "Missed"],
    rows: [...rows, ["All", valid, rejected, invalid, missed]],
  });
  console.log(
    `${((100 * missed) / invalid).toFixed(2)}% of the invalid mutants missed; spirv-val crashed on ${unjudged}`,
  );
  for (const [code, count] of stricter) console.log(`${count} left out: spirv-val overlooks their fault, ${code}`);
  if (options.warned)
    console.log(`-O kept ${warned.passed} mutants with warnings valid, and failed on ${warned.failed}`);
  expectShare("mutants that were judged", valid + invalid, valid + invalid + unjudged, 0.9);
  expectShare("mutants that are invalid", invalid, valid + invalid, 0);
  const failed = warned.failed + rejected + (missed > TOLERATED_MISSES * invalid ? missed : 0);
  console.log(`${valid + invalid - rejected - missed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
}

const inputs = filesUnder(positionals, /\.spv(asm)?$/)
  .map((file) => readModule(readFileSync(file)).bytes)
  .filter((bytes) => bytes.length <= Number(options["max-bytes"]))
  .map(listingOf);
const envs = options.envs.split(",");
const random = new Random(Number(options.seed));
for (const env of envs) runEnvironment(env, inputs, Math.ceil(countOf("--count", options.count) / envs.length), random);
report();
