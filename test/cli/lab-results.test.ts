// The laboratory's commands report only what is right, and lose nothing.
import { chmodSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { assemble, disassemble, optimize } from "../../src/api.js";
import { generateModule } from "../../src/lab/generate/generate.js";
import { labIn } from "../support/lab-commands.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const WRONG_PASS = `export default ({ functionPass, Op }) => functionPass({ name: "drop-stores", summary: "" }, (ir, fn) => {
  ir.forEachInst(fn, (inst) => void (ir.op(inst) === Op.Store && ir.erase(inst)));
});`;
const [A, B] = [generateModule(3, 10), generateModule(4, 10)];
const FILES = { "in/a.spv": A, "in/sub/a.spv": B, "wrong.mjs": WRONG_PASS };

describe("search", () => {
  const SEARCH =
    "search in/a.spv --load-pass wrong.mjs --passes drop-stores,ssa-rewrite,ccp --trials 40 --reproducer saved";

  test("names a wrong pass with a reproducer, and never as the winner, nor after a merge or a resumption", () => {
    const { lab, run, read, trials } = labIn(FILES);
    const { status, stdout, stderr } = lab(`${SEARCH} --log log --best best.txt --verify-after-all`);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^verified: valid and the same in 1 of 1 modules/m);
    expect(stdout + read("best.txt")).not.toContain("drop-stores");
    expect(stderr).toMatch(/is rejected, and so is every order with --drop-stores: a.spv: .*behaves differently/);
    const repeated = run("opt", /To repeat the failure: spirv-ts-opt (.*)/.exec(stderr)[1]);
    expect([repeated.status, repeated.stderr]).toEqual([1, expect.stringContaining("behaves differently")]);

    expect(lab("merge log --load-pass wrong.mjs --best merged.txt").stderr).toContain("--drop-stores");
    expect(read("merged.txt")).toBe(read("best.txt"));
    for (const limit of [20, 40]) lab(`${SEARCH} --trials ${limit} --jobs 2 --log resumed`);
    expect(trials("resumed")).toEqual(trials("log"));
  });

  test("a merge says that a winner is not checked, if its search did not end", () => {
    const { lab, read } = labIn(FILES);
    lab("search in/a.spv --trials 4 --log log");
    const { stdout, stderr } = labIn({ cut: read("log").replace(/.*"winner".*\n/, "") }).lab("merge cut");
    for (const text of [stdout, stderr]) expect(text).toContain("not checked");
  });

  test("--skip-pass takes a pass out of the starts and the pool", () => {
    const { json, trials } = labIn(FILES);
    json("search in/a.spv --trials 30 --passes ssa-rewrite,ccp --skip-pass ssa-rewrite --log log");
    expect(trials("log").flatMap(({ flags }) => flags)).not.toContain("--ssa-rewrite");
  });
});

test.each([
  ["search in/a.spv --time 100 --best in", /cannot write in: it is a folder/],
  ["search in/a.spv --time 100 --best locked", /cannot write locked: the file is read-only/],
  ["search in/a.spv --time 100 -o locked/page.html", /cannot write locked\/page.html/],
  ["search in/a.spv --time 100 --reproducer locked", /cannot write locked/],
  ["search in --time 100 --best in/a.spv", /would overwrite the input in\/a.spv/],
  ["search in/a.spv --time 100 --best x --log ./x", /would overwrite another output/],
  ["merge wrong.mjs --best wrong.mjs", /would overwrite the input/],
  ["compare in -o missing/plot.svg", /cannot write missing\/plot.svg/],
  ["reduce in/a.spv --test false -o missing/a.spv", /cannot write missing\/a.spv/],
  ["reduce in/a.spv --test true -o in/a.spv", /would overwrite the input/],
  ["cfg in/a.spv -o in/a.spv", /would overwrite the input/],
  ["report -O in -o locked", /cannot write locked/],
  ["compare -O -Os in", /--pipeline -O --pipeline -Os/],
  ["compare in -p -O -p -O", /the name "-O" is taken/],
  ["compare in -p ccp", /did you mean --ccp/],
])("%s is refused before any work", (line, message) => {
  const { lab, path } = labIn({ ...FILES, locked: "" });
  chmodSync(path("locked"), 0o444);
  const { status, stdout, stderr } = lab(line);
  expect([status, stdout, stderr]).toEqual([1, "", expect.stringMatching(message)]);
  expect(new Uint8Array(readFileSync(path("in/a.spv")))).toEqual(A);
});

test("reduce writes text to a name that ends in .spvasm, in any case", () => {
  const { lab, read } = labIn({ "a.spvasm": BRANCHING_SHADER });
  expect(lab("reduce a.spvasm --test true -o SMALL.SPVASM").status).toBe(0);
  expect(read("SMALL.SPVASM")).toContain("OpMemoryModel");
});

describe("compare", () => {
  test("gives each module's figures, the same at any number of jobs, and a plot", () => {
    const { lab, json, read } = labIn({ ...FILES, "order.txt": "--strict-float\n--ssa-rewrite\n" });
    const COMPARE = "compare in -p -O -p mine=-Oconfig=order.txt --samples 1";
    const figures = (jobs: number) =>
      json(`${COMPARE} --jobs ${jobs}`).modules.map(({ results }) => results.map(({ milliseconds, ...rest }) => rest));
    const expected = [A, B].map((bytes) =>
      ["-O", "--ssa-rewrite"].map((flags) => ({ bytes: optimize(bytes, { flags }).length, verdict: "same" })),
    );
    expect(figures(1)).toMatchObject(expected);
    expect(figures(2)).toEqual(figures(1));
    expect(lab(`${COMPARE} -o page.html`).stdout).toMatch(
      /Geometric means.*bytes +mine +-O +[12]\.\d+.*Worst regressions against -O/s,
    );
    expect(lab(`${COMPARE} --csv -o plot.svg`).stdout).toMatch(
      /^module,pipeline,bytes,executed,ms,verdict\na.spv,input,\d+,\d+,,\n/,
    );
    expect([read("plot.svg").slice(0, 4), read("page.html").match(/<circle/g).length]).toEqual(["<svg", 6]);
  });

  test("fails for a wrong pass, and keeps a reproducer for each of two modules with one name", () => {
    const { lab, list } = labIn(FILES);
    const { status, stdout } = lab(
      "compare in/a.spv in/sub/a.spv --load-pass wrong.mjs -p --drop-stores --reproducer saved --csv",
    );
    expect([status, stdout.match(/,,,failed$/gm).length]).toEqual([1, 2]);
    expect(list("saved").filter((name) => name.endsWith(".spv"))).toHaveLength(2);
  });
});

test("ablate adds up to the same at any number of jobs", () => {
  const { json } = labIn(FILES);
  const [one, two] = [1, 2].map((jobs) =>
    json(`ablate --ssa-rewrite --ccp --eliminate-dead-branches in --jobs ${jobs}`),
  );
  for (const step of [...one.steps, ...two.steps]) step.milliseconds = 0;
  expect(two).toEqual(one);
  expect([one.inputScore, one.steps[0].modulesChanged]).toEqual([A.length + B.length, 2]);
});

describe("equiv on two folders", () => {
  const optimized = (bytes: Uint8Array) => optimize(bytes, { flags: "-O" });
  const SAME = { ...FILES, "in/out/a.spvasm": disassemble(optimized(A)), "in/out/sub/a.spv": optimized(B) };

  test("matches modules by their paths, as binaries or text", () => {
    const { status, stdout } = labIn(SAME).lab("equiv in in/out --trials 4");
    expect([status, stdout]).toEqual([0, expect.stringContaining("2 same, 0 different, 0 cannot tell")]);
  });

  test.each([
    [1, "different", { "in/out/sub/a.spv": A, "in/b.spv": A }],
    [2, "unknown", { "in/out/sub/a.spv": "OpNothing" }],
    [2, "unknown", { "in/out/extra.spv": assemble(BRANCHING_SHADER) }],
  ])("has status %i if a module is %s", (expected, verdict, files) => {
    const { status, stdout } = labIn({ ...SAME, ...files }).lab("equiv in in/out --trials 4 --jobs 2 --json");
    expect([status, JSON.parse(stdout).map((row) => row.verdict)]).toEqual([
      expected,
      expect.arrayContaining(["same", verdict]),
    ]);
  });

  test.each(["equiv in in/a.spv", "equiv in in/out --seed x", "equiv in/sub empty"])("%s cannot tell", (line) => {
    expect(labIn({ ...SAME, "empty/note": "" }).lab(line).status).toBe(2);
  });
});
