// Builds GLSL sources with `glslang -g` and `-gVS`, optimizes them, and checks that the output is valid and that the
// debug information did not change the code. It reports the share of source lines and locals kept, beside spirv-opt.
// usage: node scripts/run.mjs scripts/checks/debug-info.ts FLAGS SOURCE_OR_FOLDER...
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../bench/support/modules.js";
import { optimize } from "../../src/api.js";
import { decode } from "../../src/format/decode.js";
import { forEachInModule } from "../../src/ir/traversal.js";
import { debugOpOf } from "../../src/passes/debug/debug-insts.js";
import { DebugOp, Op } from "../../src/spirv/enums.js";
import { codeListing } from "../../test/support/code-listing.js";
import { checkEach, filesUnder } from "./support.js";

const [flags, ...paths] = process.argv.slice(2);
const [input, output] = ["in.spv", "out.spv"].map((name) => join(scratchFolder(), name));
const totals = new Map<string, { input: number; ours: number; peer: number }>();

/** The source lines that code is attributed to, and the local variables that have a place or a value. */
function described(bytes: Uint8Array): { lines: Set<unknown>; locals: Set<unknown> } {
  const ir = decode(bytes);
  const [lines, locals] = [new Set<number | undefined>(), new Set<string>()];
  forEachInModule(ir, (inst) => {
    const op = debugOpOf(ir, inst);
    if (ir.op(inst) === Op.Line && ir.blockOf(inst)) lines.add(ir.literal(inst, 1));
    if (op === DebugOp.DebugLine) lines.add(ir.constants.index(ir.operand(inst, 3)));
    if (op !== DebugOp.DebugDeclare && op !== DebugOp.DebugValue) return;
    const local = ir.operand(inst, 2);
    locals.add(`${ir.string(ir.operand(local, 2), 0)}:${ir.constants.index(ir.operand(local, 5))}`);
  });
  return { lines, locals };
}

function check(source: string, mode: string): void {
  execFileSync("glslang", ["-V", mode, "--target-env", "vulkan1.3", source, "-o", input], { stdio: "pipe" });
  const module = readFileSync(input);
  const ours = optimize(module, { flags });
  writeFileSync(output, ours);
  execFileSync("spirv-val", ["--target-env", "vulkan1.3", output], { stdio: "pipe" });
  const strip = "--strip-debug --strip-nonsemantic";
  const [after, before] = [optimize(ours, { flags: strip }), optimize(module, { flags: `${strip} ${flags}` })];
  if (codeListing(after).join("\n") !== codeListing(before).join("\n"))
    throw new Error("debug information changed the code");
  execFileSync("spirv-opt", ["-O", input, "-o", output]);
  const found = [module, ours, readFileSync(output)].map(described);
  for (const what of ["lines", "locals"] as const) {
    const total = totals.get(`${mode} ${what}`) ?? { input: 0, ours: 0, peer: 0 };
    const [given, kept, peer] = found.map((each) => [...each[what]].filter((key) => found[0][what].has(key)).length);
    totals.set(`${mode} ${what}`, { input: total.input + given, ours: total.ours + kept, peer: total.peer + peer });
  }
}

const builds = filesUnder(paths, /\.(comp|frag|vert|geom|tesc|tese)$/).flatMap((source) => [
  `-g ${source}`,
  `-gVS ${source}`,
]);
checkEach(builds, (build) => {
  const space = build.indexOf(" ");
  check(build.slice(space + 1), build.slice(0, space));
  if (build !== builds.at(-1)) return;
  for (const [name, { input: given, ours, peer }] of totals) {
    const share = (kept: number): string => `${((100 * kept) / given).toFixed(1)}%`;
    if (given > 0) console.log(`${name}: of ${given}, we keep ${share(ours)} and spirv-opt -O ${share(peer)}`);
  }
});
