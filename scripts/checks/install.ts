// Installs the package in empty folders, from `npm pack`'s tarball and from a git URL of the last commit, and uses every
// command and the library there, and from the tarball the example passes too. It needs git and an npm registry.
// usage: node scripts/run.mjs scripts/checks/install.ts [tarball] [git]

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { scratchFolder } from "../../bench/support/modules.js";
import { useOutsidePasses } from "./outside-passes.js";
import { checkEach } from "./support.js";

/** Enough for the commands to tune the engine. */
const LONG_BATCH_BYTES = 500_000;

const root = scratchFolder();

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
}

function expect(what: string, holds: boolean): void {
  if (!holds) throw new Error(`expected that ${what}`);
}

/** V8 prints a complaint, and goes on, if it is tuned with a flag that it lacks. */
function runSilentCommand(cwd: string, name: string, args: readonly string[]): string {
  const { status, stdout, stderr } = spawnSync(`node_modules/.bin/spirv-ts-${name}`, args, { cwd, encoding: "utf8" });
  expect(`spirv-ts-${name} succeeds without a message, but it said: ${stderr}`, status === 0 && stderr === "");
  return stdout;
}

function packageSource(kind: string): string {
  if (kind === "git") return `git+${pathToFileURL(resolve(".")).href}#${run(".", "git", "rev-parse", "HEAD").trim()}`;
  run(".", "npm", "pack", "--pack-destination", root);
  return join(root, readdirSync(root).find((name) => name.endsWith(".tgz")) ?? "");
}

/** The same source serves as an ES module and as CommonJS, and is checked against the types of each. */
const LIBRARY_USER = `
import { assemble, cfgOf, functionPass, optimize, validate } from "spirv-ts-opt";
const text = ${JSON.stringify(readFileSync("scripts/warm-up.spvasm", "utf8"))};
const output: Uint8Array = optimize(assemble(text), { flags: ["-O"] });
// @ts-expect-error The types must be the real ones, not \`any\`.
const wrong: string = validate(output).valid;
if (!wrong || output.length >= assemble(text).length) throw new Error("the library did not optimize");
export const mark = functionPass({ name: "mark", summary: "" }, (ir, fn) => {
  cfgOf(ir, fn);
  ir.names.add(fn, "marked");
});
`;

function useInstalled(folder: string): void {
  const command = (name: string, ...args: string[]): string => runSilentCommand(folder, name, args);
  const size = (name: string): number => readFileSync(join(folder, name)).length;
  copyFileSync("scripts/warm-up.spvasm", join(folder, "shader.spvasm"));
  mkdirSync(join(folder, "shaders"));
  for (const name of ["a", "b"]) command("as", "shader.spvasm", "-o", `shaders/${name}.spv`);
  for (let copy = 0; copy * size("shaders/a.spv") < LONG_BATCH_BYTES; copy++) {
    copyFileSync(join(folder, "shaders/a.spv"), join(folder, `shaders/copy-${copy}.spv`));
  }
  command("opt", "-O", "--jobs=2", "--out-dir=optimized", "shaders");
  command("val", "--target-env=vulkan1.3", "optimized");
  expect("-O shrinks the sample", size("optimized/b.spv") < size("shaders/b.spv"));
  expect("spirv-ts-dis prints it", command("dis", "optimized/a.spv").includes("OpEntryPoint"));
  expect("spirv-ts-lab starts", command("lab", "--help").includes("Commands:"));

  for (const name of ["user.mts", "user.cts"]) writeFileSync(join(folder, name), LIBRARY_USER);
  run(folder, resolve("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "user.mts", "user.cts");
  for (const name of ["user.mjs", "user.cjs"]) {
    const text = command("opt", "--load-pass", name, "--mark", "--emit=text", "shaders/a.spv");
    expect(`the pass in ${name} runs`, text.includes('"marked"'));
    run(folder, process.execPath, name);
  }

  cpSync("examples/build-integration", folder, { recursive: true });
  run(folder, process.execPath, "build-shaders.mjs");
  expect("the example build script works", size("built/a.spv") === size("optimized/a.spv"));
}

checkEach(process.argv.length > 2 ? process.argv.slice(2) : ["tarball", "git"], (kind) => {
  const folder = join(root, kind);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "private": true }\n');
  run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", packageSource(kind));
  useInstalled(folder);
  if (kind === "tarball") useOutsidePasses(folder);
});
