// For each pass flag of spirv-opt: on the modules that its pass changes, do we change them too, and is ours valid?
// Usage: node scripts/run.mjs bench/passes.ts [OPTION...] FOLDER...
//   --every N, --from N  take each nth module, starting at this one
//   --only REGEXP        pick flags
//   --after=FLAGS        run spirv-opt with these first, since many passes act only on inlined code or SSA form
//   --misses DIR         name the modules that only spirv-opt changes, and write each with its output to a folder
// Without --after, each pass also gets the fixtures that name it. Needs spirv-opt and spirv-val.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { assemble, optimize } from "../src/api.js";
import { decode } from "../src/format/decode.js";
import { encode } from "../src/format/encode.js";
import { Section } from "../src/ir/handles.js";
import { forEachWithin, HEADER_WORDS } from "../src/ir/traversal.js";
import type { Cell } from "../src/lab/table.js";
import { wordsOfCode } from "../src/passes/debug/code-only.js";
import type { Hook } from "../src/pipeline/runner.js";
import { SpirvError } from "../src/spirv/diagnostic.js";
import { Op } from "../src/spirv/enums.js";
import { codeListing } from "../test/support/code-listing.js";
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
    from: { type: "string", default: "0" },
    after: { type: "string" },
    misses: { type: "string" },
  },
});
const scratch = scratchFolder();
const totals = { theirs: 0, ours: 0, theirsInvalid: 0, invalid: 0, idle: 0, real: 0 };
const idleOutputs = new Map<Uint8Array, Buffer>();
const fixtures = fixturesIn("test/passes").filter((fixture) => !fixture.refused);
const modules: Case[] = (folders.length > 0 ? readModules(folders) : [])
  .filter((_, index) => index % Number(options.every) === Number(options.from))
  .flatMap(({ name, bytes: given }) => {
    const bytes = options.after ? runPeer(given, options.after.split(" ")) : given;
    const env = bytes && [VULKAN, UNIVERSAL].find((each) => succeeds("spirv-val", ["--target-env", each, "-"], bytes));
    return bytes && env ? [{ name, bytes, env }] : [];
  });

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

/** A module without its header, in which a bound can move although nothing else did. */
function bodyOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.subarray(4 * HEADER_WORDS));
}

function runPeer(bytes: Uint8Array, flags: readonly string[]): Uint8Array | undefined {
  const path = join(scratch, "peer.spv");
  return succeeds("spirv-opt", ["--skip-validation", ...flags, "-", "-o", path], bytes)
    ? readFileSync(path)
    : undefined;
}

/** Undefined unless the pass did something. Both tools also move line information about when no pass does. */
function theirOutput(bytes: Uint8Array, flag: string): Uint8Array | undefined {
  const output = runPeer(bytes, [flag]);
  if (!output || bodyOf(output).equals(bodyOf(bytes))) return undefined;
  if (!idleOutputs.has(bytes)) idleOutputs.set(bytes, bodyOf(runPeer(bytes, []) ?? bytes));
  return idleOutputs.get(bytes)?.equals(bodyOf(output)) ? undefined : output;
}

function ourOutput(bytes: Uint8Array, flag: string): Uint8Array | undefined {
  let acted = false;
  const after: Hook["after"] = (_, changed) => {
    acted ||= changed;
  };
  try {
    const output = optimize(bytes, { flags: [flag], skipValidation: true, hooks: [{ after }] });
    return acted ? output : undefined;
  } catch (error) {
    if (error instanceof SpirvError) return undefined;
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

/** Whether an output is its input with additions that do nothing: unused declarations, and phis of one value. */
function isIdleChange(input: Uint8Array, output: Uint8Array): boolean {
  const [before, after] = [input, output].map((bytes) => {
    const ir = decode(bytes);
    forEachWithin(ir, Section.Functions, (inst) => {
      if (ir.op(inst) === Op.Phi && ir.operandCount(inst) === 2) ir.replace(inst, ir.operand(inst, 0));
    });
    return { words: wordsOfCode(ir), code: codeListing(encode(ir)).join() };
  });
  return codeBytes(output) > codeBytes(input) && before.words <= after.words && before.code === after.code;
}

function noteMiss(missed: string[], flag: string, { name, bytes, env }: Case, peer: Uint8Array): void {
  const isValid = succeeds("spirv-val", ["--target-env", env, "-"], peer);
  const kind = !isValid ? "invalid" : isIdleChange(bytes, peer) ? "idle" : "real";
  totals[kind]++;
  missed.push(kind === "real" ? name : `${name} (${kind})`);
  if (!options.misses || kind !== "real") return;
  const folder = join(options.misses, flag.slice(2));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.in`), bytes);
  writeFileSync(join(folder, `${name}.out`), peer);
}

function compare(example: string): { row: Cell[]; isValid: boolean } {
  const [theirs, ours]: Case[][] = [[], []];
  const missed: string[] = [];
  let [theirBytes, ourBytes] = [0, 0];
  for (const each of [...modules, ...(options.after ? [] : fixtureCases(example))]) {
    const flag = each.flag ?? example;
    const [peer, own] = [theirOutput(each.bytes, flag), ourOutput(each.bytes, flag)];
    if (own) ours.push({ ...each, bytes: own });
    if (!peer) continue;
    theirs.push({ ...each, bytes: peer });
    if (!own) noteMiss(missed, nameOf(flag), each, peer);
    theirBytes += codeBytes(peer);
    ourBytes += codeBytes(own ?? each.bytes);
  }
  const name = nameOf(example);
  const invalid = invalidAmong(ours, `ours${name}`);
  if (invalid.length > 0) console.log(`${name} gives invalid output for: ${invalid.join(" ")}`);
  if (options.misses && missed.length > 0) console.log(`${name} leaves alone: ${missed.join(" ")}`);
  const peerInvalid = invalidAmong(theirs, `theirs${name}`).length;
  totals.theirs += theirs.length;
  totals.ours += ours.length;
  totals.theirsInvalid += peerInvalid;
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
console.log(
  `spirv-opt changes ${totals.theirs} pairs of flag and module, ${totals.theirsInvalid} of them invalidly; we change ${totals.ours}.`,
);
console.log(
  `Of those that only it changes, ${totals.invalid} are invalid, ${totals.idle} only gain what does nothing, and ${totals.real} remain.`,
);
process.exitCode = results.every(({ isValid }) => isValid) ? 0 : 1;
