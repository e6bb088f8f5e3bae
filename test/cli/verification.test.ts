import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generateModule } from "../../src/lab/generate/generate.js";
import { compute } from "../interpret/shaders.js";
import { workspace } from "../support/commands.js";

const FILES = {
  "add.spvasm": compute("%r = OpIAdd %uint %x %y\nOpStore %out %r"),
  "swapped.spvasm": compute("%r = OpIAdd %uint %y %x\nOpStore %out %r"),
  "subtract.spvasm": compute("%r = OpISub %uint %x %y\nOpStore %out %r"),
  "stuck.spvasm": compute("OpUnreachable"),
  "inputs.json": '{ "values": { "set 0 binding 0": [40, 2] } }',
  "mistyped.json": '{ "values": { "set 0 bindng 0": [1] } }',
  "broken.json": "{",
  "flow.spv": generateModule(1, 8),
  "wrong.mjs": `export default ({ functionPass, Op }) =>
    functionPass({ name: "wrong", summary: "" }, (ir, fn) =>
      ir.forEachInst(fn, (inst) => ir.op(inst) === Op.IAdd && ir.rewrite(inst, Op.ISub, ir.operands(inst))));`,
};

test("run prints the outputs and the count of instructions", () => {
  const { run } = workspace(FILES);
  const { status, stdout } = run("lab", "run add.spvasm --inputs inputs.json");
  expect([status, stdout.toString()]).toEqual([
    0,
    expect.stringMatching(/offset 64: 42\n.*finished\n9 instructions executed/),
  ]);
  expect(run("lab", "run add.spvasm --inputs mistyped.json")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('nothing reads the input "set 0 bindng 0"; did you mean "set 0 binding 0"?'),
  });
  expect(run("lab", "run add.spvasm --inputs broken.json")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("broken.json: this is not JSON"),
  });
  expect(run("lab", "run stuck.spvasm").status).toBe(2);
});

test.each([
  ["add.spvasm swapped.spvasm", 0, /^same.*testing, not proof/],
  ["add.spvasm subtract.spvasm", 1, /^different: .*offset 64 was \d+ and is now \d+\ninput: \{.*"set 0 binding 0"/],
  ["stuck.spvasm add.spvasm", 2, /^cannot tell: .*OpUnreachable/],
  ["add.spvasm missing.spv", 2, /^cannot tell: missing.spv/],
])("equiv %s exits with %i", (files, expected, text) => {
  const { status, stdout } = workspace(FILES).run("lab", `equiv ${files}`);
  expect([status, stdout.toString()]).toEqual([expected, expect.stringMatching(text)]);
});

test("a reproducer repeats the failure with one pass, and reduce shrinks it", () => {
  const { run, path, list } = workspace(FILES);
  const flags = "--load-pass=wrong.mjs --ssa-rewrite --wrong --ccp";
  const failed = run("opt", `${flags} --verify-after-all --reproducer saved flow.spv -o out.spv`);
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining("differently after pass 2 (--wrong)") });
  expect(list()).not.toContain("out.spv");
  const command = readFileSync(path("saved/flow.command.sh"), "utf8").trim();
  expect(run("opt", command.replace("spirv-ts-opt", "")).stderr).toContain("differently after pass 1 (--wrong)");

  const reduced = run("lab", `reduce ${flags} flow.spv -o small.spv`);
  expect(reduced).toMatchObject({ status: 0, stderr: expect.stringContaining("passes: --wrong\n") });
  expect(readFileSync(path("small.spv")).length).toBeLessThan(600);
  expect(run("opt", /repeat the failure: spirv-ts-opt (.*)/.exec(reduced.stderr)?.[1] ?? "").stderr).toContain(
    "differently",
  );
});

test("reduce keeps what a command of one's own looks for", () => {
  const { run } = workspace({ ...FILES, "check.sh": 'grep -q GLSL.std.450 "$1"' });
  const { status, stdout } = run("lab", "reduce add.spvasm --test=sh\tcheck.sh");
  expect([status, stdout.toString()]).toEqual([0, expect.stringContaining("GLSL.std.450")]);
  expect(stdout.toString()).not.toContain("OpIAdd");
  expect(run("lab", "reduce add.spvasm --test=./missing.sh").stderr).toContain('"./missing.sh" exited with 127');
});
