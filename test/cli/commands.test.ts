import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { assemble, disassemble, optimize } from "../../src/api.js";
import { builtInPasses } from "../../src/passes/registry.js";
import { scriptOf, workspace } from "../support/commands.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const BINARY = Buffer.from(assemble(BRANCHING_SHADER));
const FLAG = "--eliminate-dead-branches";
const OPTIMIZED = Buffer.from(optimize(BINARY, { flags: FLAG }));

test("opt reads and writes files and standard streams, as binary or text", () => {
  const { run, path } = workspace({ "in.spv": BINARY, "passes.cfg": Buffer.from(`\ufeff${FLAG}\r\n`, "utf16le") });
  expect(run("opt", `${FLAG} in.spv -o out.spv`)).toMatchObject({ status: 0, stderr: "" });
  expect(readFileSync(path("out.spv"))).toEqual(OPTIMIZED);
  expect(run("opt", "-Oconfig=passes.cfg - -o -", BRANCHING_SHADER).stdout).toEqual(OPTIMIZED);
  expect(run("opt", `${FLAG} --emit=text`, BINARY).stdout.toString()).toBe(disassemble(OPTIMIZED));
});

test.each<[string, RegExp]>([
  ["missing.spv -o out.spv", /cannot read missing\.spv: no such file/],
  ["a.frag -o out.spv", /^a\.frag: error: .*GLSL/],
  ["in.spv -o no/out.spv", /cannot write no\/out\.spv/],
  ["in.spv a.frag -o out.spv", /--out-dir/],
  ["--merge-retrun in.spv -o out.spv", /did you mean --merge-return/],
  ["--load-pass a.frag in.spv -o out.spv", /cannot load/],
])("opt %s fails with one line and no output", (line, message) => {
  const { run, list } = workspace({ "in.spv": BINARY, "a.frag": "#version 450\n" });
  const { status, stderr } = run("opt", line);
  expect([status, stderr.trimEnd().split("\n")]).toEqual([1, [expect.stringMatching(message)]]);
  expect(list()).toEqual(["a.frag", "in.spv"]);
});

test("--help lists every pass, and --version is the package's", () => {
  const { run } = workspace();
  const help = run("opt", "-h").stdout.toString();
  expect(builtInPasses.all().filter(({ name }) => !help.includes(`  --${name}`))).toEqual([]);
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(run("lab", "--version").stdout.toString()).toBe(`spirv-ts-lab ${version}\n`);
});

test("--load-pass makes a file's passes into flags", () => {
  const source = `export default ({ modulePass }) =>
    modulePass({ name: "sign", summary: "" }, (ir) => ir.names.add(ir.functions()[0], "signed"));`;
  const { run } = workspace({ "sign.mjs": source });
  expect(run("opt", "--sign --emit=text --load-pass sign.mjs", BINARY).stdout.toString()).toContain('"signed"');
});

test("val takes files and folders, and --json gives a line for each", () => {
  const { run } = workspace({ "d/good.spv": BINARY, "d/e/bad.spvasm": "OpRetrun", "d/notes.txt": "" });
  expect(run("val", "--target-env vulkan1.3 d/good.spv")).toMatchObject({ status: 0, stderr: "" });
  const { status, stdout } = run("val", "--json d gone.spv");
  expect(status).toBe(1);
  expect(
    stdout
      .toString()
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { file: "d/e/bad.spvasm", valid: false, diagnostics: [{ code: "assembly/unknown-name", line: 1 }] },
    { file: "d/good.spv", valid: true, diagnostics: [] },
    { file: "gone.spv", valid: false, diagnostics: [{ code: "io/read" }] },
  ]);
});

test("as writes out.spv, and dis prints it", () => {
  const { run, path } = workspace({ "in.spvasm": BRANCHING_SHADER });
  expect(run("as", "in.spvasm").status).toBe(0);
  expect(readFileSync(path("out.spv"))).toEqual(BINARY);
  const text = run("dis", "--raw-id --no-header --no-indent --offsets out.spv").stdout.toString();
  expect(text).toMatch(/^OpCapability Shader +; 0x00000014\n.*\nOpEntryPoint GLCompute %1 /);
  expect(run("dis", "--color out.spv").stdout.toString()).toContain("OpName \x1b[33m%main\x1b[0m \x1b[32m");
});

test("a code cache that V8 rejects changes nothing", () => {
  const { path, env } = workspace();
  for (const name of ["spirv-ts-opt.cjs", "commands.bundle"]) cpSync(`dist/${name}`, path(name));
  writeFileSync(path("commands.cache"), "from another version of V8");
  const { stdout, stderr } = spawnSync(process.execPath, [path("spirv-ts-opt.cjs"), FLAG], { input: BINARY, env });
  expect([stdout, stderr.toString()]).toEqual([OPTIMIZED, ""]);
});

test("the build's code cache is one that V8 accepts", () => {
  const check = `const { readFileSync } = require("node:fs");
    const cachedData = readFileSync("dist/commands.cache");
    console.log(new (require("node:vm").Script)(readFileSync("dist/commands.bundle", "latin1"), { cachedData }).cachedDataRejected);`;
  expect(spawnSync(process.execPath, ["-e", check], { encoding: "utf8" }).stdout).toBe("false\n");
});

test.each(["--throw-deprecation", "--pending-deprecation", "--no-deprecation"])(
  "tuning V8 is silent under node %s",
  (flag) => {
    // Enough for the engine to be tuned.
    const input = `${BRANCHING_SHADER}\n;${" ".repeat(500_000)}`;
    const { stdout, stderr } = spawnSync(process.execPath, [flag, scriptOf("opt"), FLAG], { input });
    expect([stdout, stderr.toString()]).toEqual([OPTIMIZED, ""]);
  },
);

test.each<[string, RegExp]>([
  ["", /no command was given; choose one of run, /],
  ["serch in.spv", /did you mean search/],
  ["search --trails 3 in.spv", /did you mean --trials/],
  ["search --strategy best in.spv", /--strategy takes .*genetic.*, not "best"/],
  ["cost --json --csv in.spv", /cannot be used together/],
  ["run --load-pass x.mjs in.spv", /unknown flag --load-pass/],
  ["merge", /needs at least one log/],
])("lab %s is refused as the other commands would", (line, message) => {
  const { status, stderr } = workspace({ "in.spv": BINARY }).run("lab", line);
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
});
