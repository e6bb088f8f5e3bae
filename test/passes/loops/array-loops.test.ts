import { expect, test } from "vitest";
import { Random } from "../../../src/spirv/random.js";
import { transformsSoundly } from "../../support/transform.js";

const CONSTANTS = Array.from({ length: 12 }, (_, n) => `%n${n} = OpConstant %uint ${n}`).join("\n");

/** A loop of `trips` iterations that copies and sums words at nearby indices, so that dependences are common. */
function arrayLoop(random: Random, name: string, entry: string, trips: number): string {
  const address = (id: string): string => `%${id}scaled = OpIMul %uint %${name}i %n${random.pick([0, 1, 1, 1, 1, 2])}
    %${id}index = OpIAdd %uint %${id}scaled %n${random.pick([0, 1, 2, 10, 11])}
    %${id} = OpAccessChain %pword %buffer %u0 %${id}index`;
  const comparison = random.pick(["OpULessThan", "OpUGreaterThan", "OpIEqual", "OpINotEqual"]);
  const guarded = `%${name}if = ${comparison} %bool %${name}i %n${random.below(trips + 1)}
    OpSelectionMerge %${name}rest None
    OpBranchConditional %${name}if %${name}then %${name}rest
    %${name}then = OpLabel
    ${address(`${name}c`)}
    OpStore %${name}c %${name}i
    OpBranch %${name}rest
    %${name}rest = OpLabel`;
  return `OpBranch %${name}head
    %${name}head = OpLabel
    %${name}i = OpPhi %uint %n0 %${entry} %${name}next %${name}latch
    %${name}sum = OpPhi %uint %x %${entry} %${name}total %${name}latch
    OpLoopMerge %${name}done %${name}latch Unroll
    OpBranch %${name}test
    %${name}test = OpLabel
    %${name}more = OpULessThan %bool %${name}i %n${trips}
    OpBranchConditional %${name}more %${name}body %${name}done
    %${name}body = OpLabel
    ${address(`${name}a`)}
    %${name}value = OpLoad %uint %${name}a
    %${name}total = OpIAdd %uint %${name}sum %${name}value
    ${random.chance(0.5) ? guarded : ""}
    ${address(`${name}b`)}
    ${random.chance(0.6) ? `OpStore %${name}b ${random.pick([`%${name}value`, "%y", `%${name}i`])}` : ""}
    OpBranch %${name}latch
    %${name}latch = OpLabel
    %${name}next = OpIAdd %uint %${name}i %n1
    OpBranch %${name}head
    %${name}done = OpLabel`;
}

function twoLoops(seed: number): string {
  const random = new Random(seed);
  const trips = random.below(6);
  return `${CONSTANTS}
    ${arrayLoop(random, "p", "entry", trips)}
    ${arrayLoop(random, "q", "pdone", random.chance(0.9) ? trips : trips + 1)}
    %both = OpISub %uint %psum %qsum
    OpStore %out %both`;
}

test.each([
  ["loop-fusion=32", 70],
  ["loop-fission=1", 30],
  ["loop-peeling", 30],
  ["loop-unroll", 10],
  ["loop-unroll-partial=2", 15],
])("--%s keeps the behaviour of loops over arrays", (pass, seeds) => {
  const changed = Array.from({ length: seeds }, (_, seed) => transformsSoundly(twoLoops(seed), pass));
  expect(changed.filter(Boolean).length).toBeGreaterThanOrEqual(5);
});
