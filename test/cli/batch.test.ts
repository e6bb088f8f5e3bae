import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { open } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { assemble, optimize } from "../../src/api.js";
import { programOf, workspace } from "../support/commands.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const BINARY = Buffer.from(assemble(BRANCHING_SHADER));
const FLAG = "--eliminate-dead-branches";
const OPTIMIZED = Buffer.from(optimize(BINARY, { flags: FLAG }));
const LARGE = assemble(BRANCHING_SHADER.replace("OpName", `%text = OpString "${"x".repeat(200_000)}"\nOpName`));
const copies = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`in/${i}.spv`, BINARY]));

/** A file for --load-pass whose pass, --act, runs some statements. */
function passFile(statements: string): string {
  return `import fs from "node:fs";
    const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    export default ({ modulePass }) => modulePass({ name: "act", summary: "" }, () => { ${statements} });`;
}

test.each([1, 2])("with %i job(s), a tree is mirrored and a bad file does not stop the rest", (jobs) => {
  const { run, list, path } = workspace({
    "in/a.spv": BINARY,
    "in/bad.spv": "",
    "in/sub/b.spv": BINARY,
    "x/c.spv": BINARY,
  });
  const { status, stderr } = run("opt", `${FLAG} --jobs ${jobs} --out-dir out in x/c.spv`);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^in\/bad\.spv: error: .*empty.*\n1 of 4 modules failed\n$/),
  ]);
  expect(list("out")).toEqual(["a.spv", "c.spv", "sub", "sub/b.spv"]);
  expect(readFileSync(path("out/sub/b.spv"))).toEqual(OPTIMIZED);
});

test("a name clash is refused before anything is written", () => {
  const { run, path } = workspace({ "a/x.spv": BINARY, "b/x.spv": BINARY });
  expect(run("opt", "--out-dir out a b/x.spv").stderr).toMatch(/a\/x\.spv and b\/x\.spv would both/);
  expect(existsSync(path("out"))).toBe(false);
});

test("an output folder inside the input folder is not read as input", () => {
  const { run, list } = workspace({ "a.spv": BINARY, "out/a.spv": BINARY });
  expect(run("opt", "--out-dir out .").status).toBe(0);
  expect(list("out")).toEqual(["a.spv"]);
});

test.each([
  ["exits", "process.exit(3);", /process\.exit\(3\)/],
  [
    "runs out of memory",
    "for (const all = []; ; ) all.push(new Array(1e5).fill(0));",
    /worker died.*\[internal\/worker\]/,
  ],
])("a worker that %s fails its own module and no other", (_, death, message) => {
  const act = `try { fs.writeFileSync("died", "", { flag: "wx" }); } catch { return; } ${death}`;
  const { run, list, env } = workspace({ ...copies(5), "act.mjs": passFile(act) });
  Object.assign(env, { NODE_OPTIONS: "--max-old-space-size=64" });
  const { status, stderr } = run("opt", "--load-pass act.mjs --act --jobs 2 --out-dir out in");
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^[^\n]*\n1 of 5 modules failed/)]);
  expect(stderr).toMatch(message);
  expect(list("out")).toHaveLength(4);
});

describe.skipIf(process.platform !== "linux")("when writing goes wrong", () => {
  test("in place, a link stays a link and the mode is kept", () => {
    const { run, path } = workspace({ "real.spv": BINARY });
    chmodSync(path("real.spv"), 0o640);
    symlinkSync("real.spv", path("link.spv"));
    expect(run("opt", `${FLAG} link.spv -o link.spv`).status).toBe(0);
    expect(readFileSync(path("real.spv"))).toEqual(OPTIMIZED);
    expect([lstatSync(path("link.spv")).isSymbolicLink(), statSync(path("real.spv")).mode & 0o777]).toEqual([
      true,
      0o640,
    ]);
  });

  test("a write that runs out of room leaves the input whole, and nothing else", () => {
    const { shell, list, path } = workspace({ "in.spv": LARGE });
    const { status, stderr } = shell(`ulimit -f 16; opt ${FLAG} in.spv -o in.spv`);
    expect([status, stderr]).toEqual([1, expect.stringContaining("cannot write in.spv")]);
    expect(list()).toEqual(["in.spv"]);
    expect(readFileSync(path("in.spv")).equals(LARGE)).toBe(true);
  });

  test("a full device and a closed pipe get a message", () => {
    const { shell } = workspace({ "in.spv": LARGE });
    expect(shell("opt in.spv > /dev/full")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no space left"),
    });
    expect(shell("opt in.spv | true").stderr).toMatch(/^error: cannot write standard output: the pipe is closed.*\n$/);
  });

  test("Ctrl-C stops a write to a named pipe that nobody empties", async () => {
    const { root, env, shell, path } = workspace({ "in.spv": LARGE });
    shell("mkfifo pipe");
    const [program, ...args] = [...programOf("opt"), "in.spv", "-o", "pipe"];
    const child = spawn(program, args, { cwd: root, env });
    const pipe = await open(path("pipe"));
    await pipe.read(Buffer.alloc(1));
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    await pipe.close();
  });

  test("Ctrl-C stops a batch, and leaves only whole outputs", async () => {
    const act = 'pause(); if (fs.existsSync("out/0.spv")) fs.writeSync(1, ".");';
    const { root, env, list, path } = workspace({ ...copies(500), "act.mjs": passFile(act) });
    const [program, ...args] = [...programOf("opt"), "--load-pass=act.mjs", "--act", FLAG, "--out-dir=out", "in"];
    const child = spawn(program, args, { cwd: root, env });
    await once(child.stdout, "data");
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect(list("out").length).toBeLessThan(500);
    for (const name of list("out"))
      expect([name, readFileSync(path(`out/${name}`))]).toEqual([expect.stringMatching(/^\d+\.spv$/), OPTIMIZED]);
  });
});
