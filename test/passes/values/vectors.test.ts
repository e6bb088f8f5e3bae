import { expect, test } from "vitest";
import { Random } from "../../../src/spirv/random.js";
import { transformsSoundly } from "../../support/transform.js";

const TYPES = ["", "%uint", "%v2", "%v3", "%v4"];
const DECLARATIONS = `%v2 = OpTypeVector %uint 2
  %v3 = OpTypeVector %uint 3
  %v4 = OpTypeVector %uint 4
  %k2 = OpConstantComposite %v2 %u3 %u16
  %k3 = OpConstantNull %v3
  %k4 = OpConstantComposite %v4 %u1 %u2 %u3 %u4`;

/** A random tangle of operations that move components, some of whose results are stored. */
function tangle(seed: number): string {
  const random = new Random(seed);
  const values = [[], ["%x", "%y", "%u2"], ["%k2"], ["%k3"], ["%k4"]];
  const lines = [DECLARATIONS];
  const recent = (lanes: number): string => random.pick(values[lanes].slice(-3));
  const emit = (lanes: number, op: string, operands: (string | number)[]): void => {
    values[lanes].push(`%t${lines.length}`);
    lines.push(`%t${lines.length} = ${op} ${TYPES[lanes]} ${operands.join(" ")}`);
  };
  const construct = (lanes: number): void => {
    const parts: string[] = [];
    for (let left = lanes; left > 0; ) {
      const width = 1 + random.below(Math.min(left, lanes - 1));
      parts.push(recent(width));
      left -= width;
    }
    emit(lanes, "OpCompositeConstruct", parts);
  };
  for (let step = 0; step < 60; step++) {
    const [lanes, a, b] = [2 + random.below(3), 2 + random.below(3), 2 + random.below(3)];
    const components = Array.from({ length: lanes }, (_, lane) => (random.chance(0.5) ? lane : random.below(a + b)));
    random.pick([
      () => construct(lanes),
      () => emit(1, "OpCompositeExtract", [recent(lanes), random.below(lanes)]),
      () => emit(lanes, "OpCompositeInsert", [recent(1), recent(lanes), random.below(lanes)]),
      () => emit(lanes, "OpVectorShuffle", [recent(a), recent(b), ...components]),
      () => emit(lanes, "OpIAdd", [recent(lanes), recent(lanes)]),
    ])();
  }
  for (const [lanes, made] of values.entries()) {
    for (let lane = 0; lanes > 1 && lane < lanes - random.below(2); lane++) {
      const id = `%s${lanes}_${lane}`;
      lines.push(`${id} = OpBitReverse ${TYPES[lanes]} ${made.at(-1)}
        ${id}lane = OpCompositeExtract %uint ${id} ${lane}
        ${id}at = OpConstant %uint ${16 + 4 * lanes + lane}
        ${id}to = OpAccessChain %pword %buffer %u0 ${id}at
        OpStore ${id}to ${id}lane`);
    }
  }
  return lines.join("\n");
}

test.each([["simplify-instructions"], ["vector-dce", "simplify-instructions"]])(
  "%s, and what follows it, keeps every component right",
  (...names) => {
    for (let seed = 0; seed < 30; seed++) expect(transformsSoundly(tangle(seed), ...names)).toBe(true);
  },
);
