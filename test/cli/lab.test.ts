import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { optimize } from "../../src/api.js";
import { scriptOf } from "../support/commands.js";
import { bundled, HOSTILE_NAME, INVALID_SHADER, SHADER_WITH_SOURCE, shaderNamed } from "../support/lab.js";
import { labIn } from "../support/lab-commands.js";
import { BRANCHING_SHADER } from "../support/modules.js";

const SHADER = { "a.spv": bundled("skinning.vert").bytes };

describe("search", () => {
  test("--best replays to the reported size, with the options that it was found under", () => {
    const { json, run, read } = labIn(SHADER);
    const { best } = json("search a.spv --trials 30 --strict-float --best best.txt -o page.html");
    expect(read("best.txt")).toContain("--strict-float\n");
    expect(run("opt", "-Oconfig=best.txt a.spv").stdout.length).toBe(best.bytes);
    expect(read("page.html")).toContain("Size against compile time");
  });

  test("--best and merged logs keep the flags without which the input is refused", () => {
    // The vector straddles a 16-byte boundary, which only scalar layout allows.
    const packed = BRANCHING_SHADER.replace(
      "%void = OpTypeVoid",
      `OpDecorate %block Block
OpMemberDecorate %block 0 Offset 8
%float = OpTypeFloat 32
%vector = OpTypeVector %float 3
%block = OpTypeStruct %vector
%pointer = OpTypePointer PushConstant %block
%constants = OpVariable %pointer PushConstant
%void = OpTypeVoid`,
    );
    const { json, lab, run, read } = labIn({ "a.spvasm": packed });
    const found = json("search a.spvasm --trials 4 --target-env=vulkan1.3 --scalar-block-layout --log log.jsonl");
    expect(lab("merge log.jsonl --best best.txt").stdout).toContain(
      "best: --target-env=vulkan1.3 --scalar-block-layout --",
    );
    expect(json("merge log.jsonl").baselines).toEqual(found.baselines);
    expect(found.baselines.map(({ name }: { name: string }) => name)).toEqual(["input", "-Os"]);
    expect(read("best.txt")).toContain("--scalar-block-layout\n");
    expect(
      ["--target-env=vulkan1.3", "-Oconfig=best.txt"].map((flag) => run("opt", `${flag} a.spvasm`).status),
    ).toEqual([1, 0]);
  });

  test("a folder gives the same trials at any number of jobs, and is reported on its other half", () => {
    const files = { "in/a.spv": SHADER["a.spv"], "in/b.spv": bundled("particles.comp").bytes };
    const { json, trials } = labIn({ ...files, "in/c.spvasm": BRANCHING_SHADER });
    const [one, two] = [1, 2].map((jobs) => json(`search in --trials 24 --jobs ${jobs} --log ${jobs}.jsonl`));
    expect(trials("2.jsonl")).toEqual(trials("1.jsonl"));
    expect(two.best.heldOut).toEqual(one.best.heldOut);
    expect(one.best.heldOut.score).toBeGreaterThan(0);
  });

  test("a log that was cut in mid-line resumes to the same trials, and no other search may use it", () => {
    const { json, lab, read, path, trials } = labIn({ ...SHADER, "note.txt": "a note" });
    json("search a.spv --trials 30 --log whole.jsonl");
    writeFileSync(path("cut.jsonl"), read("whole.jsonl").slice(0, read("whole.jsonl").indexOf('"index":17') + 30));
    json("search a.spv --trials 30 --log cut.jsonl");
    expect(trials("cut.jsonl")).toEqual(trials("whole.jsonl"));
    expect(read("cut.jsonl").split("\n").slice(0, 18)).toEqual(read("whole.jsonl").split("\n").slice(0, 18));

    expect(lab("search a.spv --seed 2 --log cut.jsonl").stderr).toMatch(/cut.jsonl:1: .*"seed"/);
    expect(lab("search a.spv --log note.txt").stderr).toContain("not a record");
    expect(read("note.txt")).toBe("a note");
  });

  test("the shards of a random search merge into the whole", () => {
    const { json, lab, read, path } = labIn(SHADER);
    const search = "search a.spv --strategy random --trials 24";
    const whole = json(`${search} --best whole.txt`);
    for (const shard of [1, 2]) json(`${search} --shard ${shard}/2 --log ${shard}.jsonl`);
    writeFileSync(path("joined.jsonl"), `${read("2.jsonl")}{"type":"tri${read("1.jsonl")}`);
    const merged = json("merge joined.jsonl --best merged.txt");
    expect([merged.trials, merged.best.trial]).toEqual([24, whole.best.trial]);
    expect(read("merged.txt")).toBe(read("whole.txt"));
    expect(lab("merge 1.jsonl").stderr).toContain("only 1 of 2 shards");
  });

  test("Ctrl-C keeps the best so far", async () => {
    const { root, env, path, read, run, trials } = labIn(SHADER);
    const args = "search a.spv --time 100 --log log.jsonl --best best.txt".split(" ");
    const child = spawn(process.execPath, [scriptOf("lab"), ...args], { cwd: root, env, stdio: "ignore" });
    const exit = once(child, "exit");
    while (!existsSync(path("log.jsonl")) || read("log.jsonl").split("\n").length < 8) await setTimeout(20);
    child.kill("SIGINT");
    expect(await exit).toEqual([130, null]);
    const least = Math.min(...trials("log.jsonl").map(({ score }) => score));
    expect(run("opt", "-Oconfig=best.txt a.spv").stdout.length).toBe(least);
  });

  test.each([
    ["search a.spv --shard 3/2", /I from 1 to N/],
    ["search a.spv --trails 5", /did you mean --trials/],
    ["search a.spv --passes ccp,nothing", /no pass called --nothing/],
    ["search a.spv --objective speed", /must be one of bytes/],
    ["search a.spv --best missing/best.txt", /cannot write missing\/best.txt/],
    ["search bad.spvasm", /bad.spvasm.*dominat/],
  ])("%s is refused", (line, message) => {
    const { status, stdout, stderr } = labIn({ ...SHADER, "bad.spvasm": INVALID_SHADER }).lab(line);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(message);
  });
});

test("ablate and cost print CSV", () => {
  const { lab } = labIn({ "a.spvasm": BRANCHING_SHADER });
  expect(lab("ablate --eliminate-dead-branches --ccp a.spvasm --csv").stdout).toMatch(
    /^step,pass,.*\n1,eliminate-dead-branches,1,(\d+),\1,\1,[\d.]+\n2,ccp,0,0,0,0,[\d.]+\n$/,
  );
  const costs = lab("cost --ccp a.spvasm --samples 2 --csv").stdout;
  for (const row of [/^ccp,pass,/m, /^dominators,analysis,/m, /^decode,stage,/m]) expect(costs).toMatch(row);
});

test("report writes a page for each module of a folder, and goes on after a bad one", () => {
  const { lab, list, read } = labIn({ "in/x/a.spvasm": shaderNamed(HOSTILE_NAME), "in/b.spv": "" });
  const { status, stdout, stderr } = lab("report --eliminate-dead-branches in -o out");
  expect([status, list("out")]).toEqual([1, ["x", "x/a.spvasm.html"]]);
  expect(stderr).toContain("b.spv");
  expect(stdout).toContain("eliminate-dead-branches");
  expect(read("out/x/a.spvasm.html")).not.toContain("<img");
});

test("report and cfg leave source text out, unless it is asked for", () => {
  const { lab, read } = labIn({ "a.spvasm": SHADER_WITH_SOURCE });
  lab("report -O a.spvasm -o plain.html");
  lab("report -O a.spvasm -o full.html --source-text");
  expect(["plain.html", "full.html"].map((name) => /secret \w+/.test(read(name)))).toEqual([false, true]);
  expect(lab("cfg a.spvasm --instructions").stdout).toMatch(/^digraph(?!.*secret)/s);
});

test("report --against gives the second order the settings of the first", () => {
  const [{ steps, against }] = labIn(SHADER).json("report -O --strict-float --against -Os a.spv");
  const sizes = ["-O", "-Os"].map((flags) => optimize(SHADER["a.spv"], { flags, strictFloat: true }).length);
  expect([steps.at(-1).bytes, against.at(-1).bytes]).toEqual(sizes);
  const { lab, read } = labIn(SHADER);
  lab("report --ccp --strict-float --against -Os a.spv -o a.html");
  expect(read("a.html")).toContain('"order":"--strict-float -Os"');
});

test("cfg writes DOT or SVG, with faults marked", () => {
  const { lab, read, json } = labIn({ ...SHADER, "bad.spvasm": INVALID_SHADER });
  expect(lab("cfg a.spv --function skin").stdout).toMatch(/^digraph "skin\(".*class="continue"/s);
  expect(lab("cfg bad.spvasm -o bad.svg").stderr).toContain("warning");
  expect(read("bad.svg")).toMatch(/<svg.*class="node block&#45;\d+ fault"/s);
  expect(json("cfg a.spv --function morphed")[0].blocks.filter(({ merge }: { merge: unknown }) => merge)).toHaveLength(
    2,
  );
  expect(lab("cfg a.spv --function none").stderr).toContain("the module has main, morphed");
});
