// For each pass flag of spirv-opt: on the modules that its pass changes, do we change them too, and is ours valid?
// Usage: node scripts/run.mjs bench/passes.ts [--every N] [--only REGEXP] [--misses] FOLDER...
// Each pass also gets the fixtures that name it. Needs spirv-opt and spirv-val.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { assemble, optimize } from "../src/api.js";
import { HEADER_WORDS } from "../src/ir/traversal.js";
import type { Cell } from "../src/lab/table.js";
import { SpirvError } from "../src/spirv/diagnostic.js";
import { fixturesIn } from "../test/support/fixture.js";
import { PASS_FLAGS } from "../test/support/spirv-opt-flags.js";
import { codeBytes, readModules, scratchFolder } from "./support/modules.js";
import { printTable } from "./support/print.js";

const VULKAN = "vulkan1.4";
const UNIVERSAL = "spv1.6";

interface Case {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** What the output must be valid for. */
  readonly env: string;
  /** The flag with its argument, if that differs from the usual example. */
  readonly flag?: string;
}

const { values: options, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    every: { type: "string", default: "1" },
    only: { type: "string", default: "" },
    misses: { type: "boolean" },
  },
});
const scratch = scratchFolder();
const fixtures = fixturesIn("test/passes").filter((fixture) => !fixture.refused);
const modules: Case[] = (folders.length > 0 ? readModules(folders, Number(options.every)) : []).map(
  ({ name, bytes }) => ({
    name,
    bytes,
    env: succeeds("spirv-val", ["--target-env", VULKAN, "-"], bytes) ? VULKAN : UNIVERSAL,
  }),
);

function nameOf(flag: string): string {
  return flag.split("=")[0];
}

function fixtureCases(flag: string): Case[] {
  return fixtures.flatMap(({ name, text, flags, env }) => {
    const position = flags.findIndex((each) => nameOf(each) === nameOf(flag));
    if (position < 0) return [];
    const bytes = optimize(assemble(text, { targetEnv: env }), {
      flags: flags.slice(0, position),
      skipValidation: true,
    });
    return [{ name: name.replaceAll("/", "-"), bytes, env, flag: flags[position] }];
  });
}

function succeeds(program: string, args: readonly string[], input?: Uint8Array): boolean {
  const { status, error } = spawnSync(program, args, { input, stdio: ["pipe", "ignore", "ignore"], timeout: 60_000 });
  if (error && "code" in error && error.code === "ENOENT") throw error;
  return status === 0;
}

function theirsOrRefusal(bytes: Uint8Array, flag: string): Uint8Array {
  const path = join(scratch, "peer.spv");
  return succeeds("spirv-opt", ["--skip-validation", flag, "-", "-o", path], bytes) ? readFileSync(path) : bytes;
}

/** Headers aside, since a bound can move although nothing else did. */
function differ(a: Uint8Array, b: Uint8Array): boolean {
  return Buffer.compare(a.subarray(4 * HEADER_WORDS), b.subarray(4 * HEADER_WORDS)) !== 0;
}

function oursOrRefusal(bytes: Uint8Array, flag: string): Uint8Array {
  try {
    return optimize(bytes, { flags: [flag], skipValidation: true });
  } catch (error) {
    if (error instanceof SpirvError) return bytes;
    throw error;
  }
}

/** One process checks a folder; only if that fails does each file need its own. */
function invalidAmong(outputs: readonly Case[], label: string): string[] {
  return [...new Set(outputs.map((output) => output.env))].flatMap((env) => {
    const group = outputs.filter((output) => output.env === env);
    const folder = join(scratch, label, env);
    mkdirSync(folder, { recursive: true });
    for (const [index, { bytes }] of group.entries()) writeFileSync(join(folder, `${index}.spv`), bytes);
    if (succeeds("spirv-val", ["--target-env", env, folder])) return [];
    return group
      .filter(({ bytes }) => !succeeds("spirv-val", ["--target-env", env, "-"], bytes))
      .map(({ name }) => name);
  });
}

function compare(example: string): { row: Cell[]; isValid: boolean } {
  const [theirs, ours]: Case[][] = [[], []];
  const missed: string[] = [];
  let [theirBytes, ourBytes] = [0, 0];
  for (const each of [...modules, ...fixtureCases(example)]) {
    const flag = each.flag ?? example;
    const peer = theirsOrRefusal(each.bytes, flag);
    const own = oursOrRefusal(each.bytes, flag);
    if (differ(own, each.bytes)) ours.push({ ...each, bytes: own });
    if (!differ(peer, each.bytes)) continue;
    theirs.push({ ...each, bytes: peer });
    if (!differ(own, each.bytes)) missed.push(each.name);
    theirBytes += codeBytes(peer);
    ourBytes += codeBytes(own);
  }
  const name = nameOf(example);
  const invalid = invalidAmong(ours, `ours${name}`);
  if (invalid.length > 0) console.log(`${name} gives invalid output for: ${invalid.join(" ")}`);
  if (options.misses && missed.length > 0) console.log(`${name} leaves alone: ${missed.join(" ")}`);
  const peerInvalid = invalidAmong(theirs, `theirs${name}`).length;
  const row = [
    name,
    theirs.length,
    theirs.length - missed.length,
    ours.length,
    peerInvalid,
    invalid.length,
    ourBytes / theirBytes,
  ];
  return { row, isValid: invalid.length === 0 };
}

const results = PASS_FLAGS.filter((flag) => new RegExp(options.only).test(flag)).map(compare);
printTable({
  title: `Single passes on ${modules.length} modules and their own fixtures; size is ours over spirv-opt's, where it acts`,
  columns: ["flag", "spirv-opt acts", "both act", "we act", "its invalid", "our invalid", "size"],
  rows: results.map(({ row }) => row),
});
process.exitCode = results.every(({ isValid }) => isValid) ? 0 : 1;
