import { chmodSync, chownSync, linkSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { assemble, disassemble, optimize } from "../../src/api.js";
import { workspace } from "../support/commands.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const BINARY = Buffer.from(assemble(BRANCHING_SHADER));
const OTHER = Buffer.from(assemble(BRANCHING_SHADER.replace("OpName", '%text = OpString "other"\nOpName')));
const FLAG = "--eliminate-dead-branches";
const OPTIMIZED = Buffer.from(optimize(BINARY, { flags: FLAG }));

describe("a name that ends in .spvasm holds text", () => {
  test("after -o, and in a batch", () => {
    const { run, read } = workspace({ "src/a.spvasm": disassemble(BINARY, { rawIds: true }), "src/b.spv": BINARY });
    expect(run("opt", `${FLAG} src/b.spv -o x.SPVASM`).status).toBe(0);
    expect(read("x.SPVASM").toString()).toBe(disassemble(OPTIMIZED));
    expect(run("opt", `${FLAG} --out-dir src src`).status).toBe(0);
    expect([read("src/a.spvasm").toString(), read("src/b.spv")]).toEqual([disassemble(OPTIMIZED), OPTIMIZED]);
  });

  test("so a batch with --emit=binary writes .spv beside it", () => {
    const { run, read } = workspace({ "src/a.spvasm": BRANCHING_SHADER });
    expect(run("opt", `${FLAG} --emit=binary --out-dir src src`).status).toBe(0);
    expect([read("src/a.spvasm").toString(), read("src/a.spv")]).toEqual([BRANCHING_SHADER, OPTIMIZED]);
  });

  test.each([
    ["as", ""],
    ["opt", "--emit=binary"],
  ] as const)("so %s %s refuses to write there", (command, flag) => {
    const { run, read } = workspace({ "a.spvasm": BRANCHING_SHADER });
    const { status, stderr } = run(command, `${flag} a.spvasm -o a.spvasm`);
    expect([status, stderr]).toEqual([1, expect.stringContaining("holds text")]);
    expect(read("a.spvasm").toString()).toBe(BRANCHING_SHADER);
  });
});

test.each([
  "--out-dir src/sub src",
  "--out-dir src/sub src/a.spv src/sub/../sub",
  "--out-dir link src",
  "--out-dir src/sub src/a.spv link/a.spv",
])("%s, which would overwrite another input, writes nothing", (line) => {
  const { run, read, list, path } = workspace({ "src/0.spv": BINARY, "src/a.spv": BINARY, "src/sub/a.spv": OTHER });
  symlinkSync("src/sub", path("link"), "dir");
  const { status, stderr } = run("opt", `${FLAG} ${line}`);
  expect([status, stderr]).toEqual([1, expect.stringContaining("usage/name-clash")]);
  expect([list("src/sub"), read("src/sub/a.spv")]).toEqual([["a.spv"], OTHER]);
});

test("an output folder above the input folder cannot overwrite an input either", () => {
  const { run, read } = workspace({ "src/src/a.spv": BINARY, "src/a.spv": OTHER });
  expect(run("opt", "--out-dir . src").stderr).toMatch(
    /output of src\/src\/a\.spv would overwrite the input src\/a\.spv/,
  );
  expect(read("src/a.spv")).toEqual(OTHER);
});

test("linked subfolders are read, once round a loop, and macOS's ._ files are not", () => {
  const { run, list, path } = workspace({ "in/a.spv": BINARY, "in/._a.spv": "\0\x05\x16\x07", "far/b.spv": BINARY });
  symlinkSync("../far", path("in/linked"), "dir");
  symlinkSync("../in", path("far/back"), "dir");
  expect(run("opt", "--out-dir out in")).toMatchObject({ status: 0, stderr: "" });
  expect(list("out")).toEqual(["a.spv", "linked", "linked/b.spv"]);
  const { status, stdout } = run("val", "--json in");
  expect([status, stdout.toString().match(/\w\.spv/g)]).toEqual([0, ["a.spv", "b.spv"]]);
});

test("failures with one base name each keep their reproducer", () => {
  const source = `export default ({ modulePass }) => modulePass({ name: "fall", summary: "" }, () => { throw 1; });`;
  const { run, read, list } = workspace({ "a/x.spv": BINARY, "b/x.spv": OTHER, "fall.mjs": source });
  const fail = (input: string) => run("opt", `--load-pass fall.mjs --fall --reproducer r ${input} -o out.spv`).stderr;
  const saved = ["a/x.spv", "b/x.spv", "a/x.spv"].map((input) => /r\/\S+\.before\.spv/.exec(fail(input))?.[0] ?? "");
  expect(saved.map(read)).toEqual([BINARY, OTHER, BINARY]);
  expect(list("r")).toHaveLength(4);
});

test("an output that cannot be written is reported before the work", () => {
  const { status, stderr } = workspace({ "in.spv": BINARY }).run("opt", `${FLAG} --print-all in.spv -o no/out.spv`);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: cannot write no\/out\.spv.*\n$/)]);
});

test("@FILE stands for its lines, unless it is a file's own name", () => {
  const list = `\ufeff${FLAG}\r\nmy shader.spv\r\n-o\r\nout.spv\r\n\r\n`;
  const { run, read } = workspace({ args: list, "my shader.spv": BINARY, "@scope/in.spv": BINARY });
  expect(run("opt", "@args")).toMatchObject({ status: 0, stderr: "" });
  expect(run("opt", `${FLAG} @scope/in.spv -o @out.spv`)).toMatchObject({ status: 0, stderr: "" });
  expect([read("out.spv"), read("@out.spv")]).toEqual([OPTIMIZED, OPTIMIZED]);
  expect(run("val", "@gone").stderr).toMatch(/cannot read gone: no such file/);
});

describe.skipIf(process.platform !== "linux")("an output that is there already", () => {
  test.each(["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])("%s adds to the caller's open file", (name) => {
    const { shell, read, path } = workspace({ "in.spv": BINARY });
    symlinkSync("/dev/stdout", path("link"));
    expect(shell(`{ printf head; opt ${FLAG} in.spv -o ${name}; printf tail; } > held`).stderr).toBe("");
    expect(read("held")).toEqual(Buffer.concat([Buffer.from("head"), OPTIMIZED, Buffer.from("tail")]));
  });

  test("/dev/stdin and /dev/stdout may be sockets", () => {
    expect(workspace().run("opt", `${FLAG} /dev/stdin -o /dev/stdout`, BINARY).stdout).toEqual(OPTIMIZED);
  });

  test.each([
    ["opt", "-o out/in.spv"],
    ["opt", "--out-dir out"],
    ["as", "-o out/in.spv"],
    ["dis", "-o out/in.spv"],
  ] as const)("%s %s leaves it if it is read-only", (command, flags) => {
    const { run, read, path } = workspace({ "in.spv": BINARY, "out/in.spv": "kept" });
    chmodSync(path("out/in.spv"), 0o444);
    const { status, stderr } = run(command, `in.spv ${flags}`);
    expect([status, stderr]).toEqual([1, expect.stringContaining("cannot write out/in.spv: the file is read-only")]);
    expect(read("out/in.spv").toString()).toBe("kept");
  });

  test("keeps its hard links, and its content if the write fails", () => {
    const large = assemble(BRANCHING_SHADER.replace("OpName", `%text = OpString "${"x".repeat(50_000)}"\nOpName`));
    const { run, shell, path } = workspace({ "in.spv": BINARY, "large.spv": large, "out.spv": OTHER });
    linkSync(path("out.spv"), path("twin.spv"));
    expect(run("opt", `${FLAG} in.spv -o out.spv`).status).toBe(0);
    expect(readFileSync(path("twin.spv"))).toEqual(OPTIMIZED);
    expect(shell("ulimit -f 16; opt large.spv -o out.spv").status).toBe(1);
    expect(readFileSync(path("twin.spv"))).toEqual(OPTIMIZED);
  });

  test.runIf(process.getuid?.() === 0)("keeps its owner", () => {
    const { run, path } = workspace({ "in.spv": BINARY });
    chownSync(path("in.spv"), 1234, 5678);
    expect(run("opt", `${FLAG} in.spv -o in.spv`).status).toBe(0);
    expect(statSync(path("in.spv"))).toMatchObject({ uid: 1234, gid: 5678, size: OPTIMIZED.length });
  });
});
