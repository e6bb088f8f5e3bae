// Passes that see nothing but the built package.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { fuseMultiplyAdd } from "../../examples/fuse-multiply-add.js";
import { hoistReciprocals } from "../../examples/hoist-reciprocals.js";
import { apiReference } from "../../scripts/api-reference.js";
import { withPrelude } from "../support/fixture.js";

const api = await import(resolve("dist/index.js"));
const DIVISIONS = readFileSync("test/shaders/divisions.spvasm", "utf8");

function after(pass, input: Uint8Array | string, flags = ""): string {
  const checks = { targetEnv: "vulkan1.1", verifyAfterAll: true, print() {} };
  return api.disassemble(api.optimize(input, { passes: [pass], flags: `${flags} --${pass.name}`, ...checks }));
}

const own = (run) => api.functionPass({ name: "own", summary: "" }, run);

test("docs/reference.md is current: run scripts/generate-api-reference.ts", () => {
  const reference = readFileSync("docs/reference.md", "utf8");
  expect(reference).toBe(apiReference());
  const lacking = Object.keys(api).filter(
    (name) => !new RegExp(`^(function|const|class|enum) ${name}\\b`, "m").test(reference),
  );
  expect(lacking).toEqual([]);
});

test("the peephole pass fuses, unless floats are strict or the sum is precise", () => {
  expect(after(fuseMultiplyAdd, DIVISIONS)).toMatch(/ Fma /);
  expect(after(fuseMultiplyAdd, DIVISIONS, "--strict-float")).not.toMatch(/ Fma /);
  const [, product] = /(%\w+) = OpFMul/.exec(DIVISIONS);
  const precise = DIVISIONS.replace("OpDecorate", `OpDecorate ${product} NoContraction\nOpDecorate`);
  expect(after(fuseMultiplyAdd, precise)).not.toMatch(/ Fma /);
});

test("the loop pass divides before the loop, unless floats are strict", () => {
  expect(after(hoistReciprocals, DIVISIONS)).toMatch(/OpFDiv(?!.*OpFDiv).*OpLoopMerge/s);
  expect(after(hoistReciprocals, DIVISIONS, "--strict-float")).toMatch(/OpLoopMerge.*OpFDiv/s);
});

test("a pass can count a loop's repeats, fold, and ask what is live", () => {
  const seen = [];
  after(
    own((ir, fn, { options }) => {
      const [loop] = api.loopsOf(ir, fn).all;
      seen.push(api.repeatsOf(api.shapeOfLoop(ir, fn, loop), options, 100));
      seen.push([...api.livenessOf(ir, fn).liveIn(loop.merge)].length);
    }),
    DIVISIONS,
  );
  expect(seen).toEqual([4, 1]);
  const fold = own((ir, fn, { options }) =>
    ir.forEachInst(fn, (inst) => {
      const constant = api.foldConstant(ir, inst, options);
      if (constant) api.replaceValue(ir, inst, constant);
    }),
  );
  expect(after(fold, withPrelude("compute", "%sum = OpIAdd %uint %u1 %u2\nOpStore %out %sum"))).toMatch(
    /OpStore \S+ %u(int_)?3/,
  );
});

test("a pass can inline, split and clone blocks, and repair SSA", () => {
  const shader = readFileSync("bench/shaders/skinning.vert.spv");
  const inline = own((ir, fn) => new api.Inliner(ir).inlineCalls(fn, () => true));
  expect(after(inline, shader)).not.toContain("OpFunctionCall");

  // Both arms of a new selection get the addition, so its user needs a phi.
  const duplicate = own((ir, fn) => {
    const sum = ir.children(ir.entryBlock(fn)).findLast((inst) => ir.op(inst) === api.Op.IAdd);
    const [head, arm] = [ir.blockOf(sum), api.splitBlock(ir, sum)];
    const [join, map] = [api.splitBlock(ir, ir.next(sum)), api.borrowMap()];
    const [otherArm] = api.cloneBlocks(ir, [arm], map, arm);
    ir.erase(ir.terminator(head));
    const builder = api.Builder.atEnd(ir, head);
    builder.selectionMerge(join);
    builder.branchIf(ir.constants.bool(true), arm, otherArm);
    api.repairSsa(ir, fn);
  });
  expect(after(duplicate, withPrelude("compute", "%sum = OpIAdd %uint %x %x\nOpStore %out %sum"))).toMatch(
    /OpIAdd.*OpIAdd.*OpPhi/s,
  );
});
