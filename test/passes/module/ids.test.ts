import { expect, test } from "vitest";
import { disassemble, optimize } from "../../../src/api.js";
import { withPrelude } from "../../support/fixture.js";
import { wordsOf } from "../../support/modules.js";

const BOUND_WORD = 3;
const STORE = "%sum = OpIAdd %uint %x %y\nOpStore %out %sum";

function linesOf(body: string, flags: readonly string[]): string[] {
  return disassemble(optimize(withPrelude("compute", body), { flags, targetEnv: "vulkan1.1" }), {
    rawIds: true,
    header: false,
  }).split("\n");
}

test("compact ids leave no gap, also where a later pass removes more", () => {
  const output = optimize(withPrelude("compute", STORE), {
    flags: ["--canonicalize-ids", "--compact-ids", "-O"],
    targetEnv: "vulkan1.1",
  });
  const ids = [...disassemble(output, { rawIds: true }).matchAll(/%(\d+) =/g)].map((match) => Number(match[1]));
  expect(ids).toEqual(ids.map((_, index) => index + 1));
  expect(wordsOf(output)[BOUND_WORD]).toBe(ids.length + 1);
});

test("canonical ids do not depend on the input's", () => {
  expect(linesOf(STORE, ["--compact-ids", "--canonicalize-ids"])).toEqual(linesOf(STORE, ["--canonicalize-ids"]));
});

test("canonical ids do not depend on names", () => {
  const named = `OpName %sum "sum"\nOpName %buffer "buffer"\n${STORE}`;
  expect(linesOf(named, ["--canonicalize-ids", "--strip-debug"])).toEqual(linesOf(STORE, ["--canonicalize-ids"]));
});

test("instructions that are alike get neighbouring ids, which compress well", () => {
  const body = Array.from({ length: 8 }, (_, index) => `%sum${index} = OpIAdd %uint %x %y`).join("\n");
  const sums = linesOf(body, ["--canonicalize-ids"]).filter((line) => line.includes("OpIAdd"));
  const ids = sums.map((line) => Number(/%(\d+)/.exec(line)?.[1]));
  expect(ids).toEqual(Array.from({ length: 8 }, (_, index) => ids[0] + index));
});

test("canonical ids survive an edit elsewhere in the module", () => {
  const edited = `%extra = OpConstant %uint 77\n${STORE}`;
  const shifted = (flag: string): string[] =>
    linesOf(STORE, [flag]).filter((line) => !linesOf(edited, [flag]).includes(line));
  expect(shifted("--canonicalize-ids")).toEqual([]);
  expect(shifted("--compact-ids")).not.toEqual([]);
});
