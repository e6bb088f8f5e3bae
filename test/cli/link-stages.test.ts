import { expect, test } from "vitest";
import { disassemble } from "../../src/api.js";
import { optimizeStages } from "../../src/optimize-stages.js";
import { pipeline } from "../stages/support.js";
import { workspace } from "../support/commands.js";

const [fragment, vertex] = pipeline("lit");
const FILES = {
  "lit/a.frag.spv": fragment,
  "lit/a.vert.spv": vertex,
  "other.spvasm": disassemble(fragment).replace("%fog Location 7", "%fog Location 9"),
  "broken.spvasm": "OpCapability Shader\nOpNonsense",
};

test("--link-stages writes each stage as the library makes it, also when run again into the input folder", () => {
  const { run, read } = workspace(FILES);
  for (const _ of [1, 2])
    expect(run("opt", "--link-stages -Os --out-dir lit/out lit")).toMatchObject({ status: 0, stderr: "" });
  const expected = optimizeStages([fragment, vertex], { flags: "-Os" }).map((bytes) => Buffer.from(bytes));
  expect([read("lit/out/a.frag.spv"), read("lit/out/a.vert.spv")]).toEqual(expected);
});

test.each([
  ["--out-dir out lit/a.vert.spv other.spvasm", /do not match at location 9: .*other.spvasm.*a.vert.spv/],
  ["--out-dir out lit/a.vert.spv broken.spvasm", /broken.spvasm:2/],
  ["--out-dir out lit/a.vert.spv missing.spv", /cannot read missing.spv/],
  ["lit/a.vert.spv -o out.spv", /needs --out-dir/],
])("--link-stages %s fails and writes nothing", (line, message) => {
  const { run, list } = workspace(FILES);
  const before = list();
  expect(run("opt", `--link-stages ${line}`)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(list()).toEqual(before);
});

test("if one output cannot be written, none is", () => {
  const { run, list } = workspace({ ...FILES, "out/a.vert.spv/in-the-way": "" });
  expect(run("opt", "--link-stages --out-dir out lit").status).toBe(1);
  expect(list("out")).not.toContain("a.frag.spv");
});
