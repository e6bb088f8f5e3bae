// Confirms with spirv-val that the environment test cases have the verdicts that the tests expect, and compiles
// test/shaders/stages with glslang. Every valid module is left in FOLDER, as a seed for validator-mutants.ts.
// usage: node scripts/run.mjs scripts/checks/validator-environment.ts FOLDER
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { validate } from "../../src/api.js";
import { assembleSnippet } from "../../test/support/snippets/snippet.js";
import { type Case, edited } from "../../test/validate/environment/case.js";
import { CASES } from "../../test/validate/environment/cases.js";
import { checkEach, filesUnder, referenceFlags } from "./support.js";
import { isOverlooked } from "./validator-differences.js";

const folder = process.argv[2];
if (!folder) throw new Error("name a folder for the seeds");
mkdirSync(folder, { recursive: true });

/** spirv-val's first message, or nothing if it accepts the module. */
function referenceFault(bytes: Uint8Array, options: Case["options"]): string {
  const run = spawnSync("spirv-val", [...referenceFlags(options), "-"], { input: bytes, encoding: "utf8" });
  if (run.error) throw run.error;
  return run.status === 0 ? "" : run.stderr.split("\n")[0] || `exit status ${run.status}`;
}

function checkCase(name: string, { valid, options, edits }: Case): void {
  const bytes = assembleSnippet(valid, options.targetEnv);
  assert.equal(referenceFault(bytes, options), "");
  writeFileSync(join(folder, `${name}.spv`), bytes);
  for (const edit of edits) {
    const broken = assembleSnippet(edited(valid, edit), options.targetEnv);
    const ours = validate(broken, options);
    const fault = referenceFault(broken, options);
    assert.ok(
      fault ? !ours.valid : ours.valid || isOverlooked(ours.diagnostics),
      `spirv-val ${fault ? "rejects" : "accepts"} the edit of "${edit[0]}" to "${edit[1]}" ${fault}`,
    );
  }
}

function checkShader(source: string): void {
  const output = join(folder, `${basename(source)}.spv`);
  const options = { targetEnv: "vulkan1.3" };
  execFileSync("glslang", ["-V", "--target-env", options.targetEnv, source, "-o", output], { stdio: "pipe" });
  assert.equal(referenceFault(readFileSync(output), options), "");
  assert.deepEqual(validate(readFileSync(output), options).diagnostics, []);
}

const checks = new Map<string, () => void>();
for (const [family, cases] of Object.entries(CASES)) {
  for (const [index, each] of cases.entries())
    checks.set(`${family}-${index}`, () => checkCase(`${family}-${index}`, each));
}
for (const source of filesUnder([fileURLToPath(new URL("../../test/shaders/stages", import.meta.url))], /\./)) {
  checks.set(basename(source), () => checkShader(source));
}
checkEach([...checks.keys()], (name) => checks.get(name)?.());
