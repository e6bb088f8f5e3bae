import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { assemble, disassemble, optimize } from "../../../src/api.js";
import { decode } from "../../../src/format/decode.js";
import { equivIr } from "../../../src/interpret/equivalence.js";
import { generateModule } from "../../../src/lab/generate/generate.js";
import { withPrelude } from "../../support/fixture.js";

const run = (input: Uint8Array, ...flags: string[]) =>
  optimize(input, { flags, validateAfterAll: true, strictFloat: true });
const compute = (lines: string[]) => assemble(withPrelude("compute", lines.join("\n")), { targetEnv: "vulkan1.1" });
const times = (count: number, lines: (index: number) => string[]) =>
  Array.from({ length: count }, (_, i) => lines(i)).flat();
const count = (bytes: Uint8Array, opcode: string) => disassemble(bytes).split(`${opcode} `).length - 1;

function expectSame(input: Uint8Array, output: Uint8Array): void {
  expect(equivIr(decode(input), decode(output), { strictFloat: true, trials: 3 }).verdict).toBe("same");
}

test.each([1, 2, 3, 4, 5, 6])("outlining and -Oz keep the behaviour of generated module %i", (seed) => {
  const input = generateModule(seed, 14);
  const outlined = run(
    input,
    `--outline-regions=${seed}`,
    "--outline-repeats",
    "--promote-parameters",
    "--merge-functions",
  );
  expect(count(outlined, "OpFunction")).toBeGreaterThan(count(input, "OpFunction"));
  expectSame(input, outlined);
  const smallest = run(outlined, "-Oz");
  expect(smallest.length).toBeLessThan(outlined.length);
  expectSame(input, smallest);
});

test("the seed decides which regions are outlined", () => {
  const input = generateModule(1, 14);
  expect(run(input, "--outline-regions=5")).toEqual(run(input, "--outline-regions=5"));
  expect(run(input, "--outline-regions=5")).not.toEqual(run(input, "--outline-regions=6"));
});

test("--outline-repeats starts to act exactly where that saves words", () => {
  const sizes = [2, 3, 4, 5].map((copies) => {
    const step = (i: number) => [
      `%a${i} = OpIMul %uint %v${i} %u3`,
      `%b${i} = OpNot %uint %a${i}`,
      `%v${i + 1} = OpIAdd %uint %b${i} %u4`,
    ];
    const input = compute(["%v0 = OpIAdd %uint %x %y", ...times(copies, step), `OpStore %out %v${copies}`]);
    return (input.length - run(input, "--outline-repeats").length) / 4;
  });
  // A copy is 14 words and a call 5; the function is 14, 13 more, and 4 for its type.
  expect(sizes).toEqual([0, 0, 5, 14]);
});

test("a region with more inputs than a function can have is refused", () => {
  const sumOf = (inputs: number) =>
    compute([
      ...times(inputs, (i) => [`%v${i} = OpLoad %uint %px`]),
      "OpBranch %9000",
      "%9000 = OpLabel",
      'OpName %9000 "wide"',
      ...times(inputs, (i) => [`%n${i} = OpNot %uint %v${i}`]),
    ]);
  expect(count(run(sumOf(255), "--outline-region=wide:wide"), "OpFunctionParameter")).toBe(255);
  expect(() => run(sumOf(256), "--outline-region=wide:wide")).toThrow(/"wide" begins a region with 256 inputs/);
});

test("--inline flattens a long chain of single calls", () => {
  const depth = 1500;
  const link = (i: number) => [
    `%f${i} = OpFunction %uint None %unary`,
    `%p${i} = OpFunctionParameter %uint`,
    `%l${i} = OpLabel`,
    `%n${i} = OpIMul %uint %p${i} %u3`,
    i + 1 < depth ? `%r${i} = OpFunctionCall %uint %f${i + 1} %n${i}` : `%r${i} = OpNot %uint %n${i}`,
    `OpReturnValue %r${i}`,
    "OpFunctionEnd",
  ];
  const start = ["%unary = OpTypeFunction %uint %uint", "%r = OpFunctionCall %uint %f0 %x", "OpStore %out %r"];
  const output = run(compute([...start, "; functions:", ...times(depth, link)]), "--inline");
  expect([count(output, "OpFunction"), count(output, "OpIMul")]).toEqual([1, depth]);
});

test.each(["lighting.frag", "particles.comp"])("-Oz beats -Os on %s, and never grows its own output", (name) => {
  const input = readFileSync(new URL(`../../../bench/shaders/${name}.spv`, import.meta.url));
  const smallest = optimize(input, { flags: ["-Oz"] });
  expect(smallest.length).toBeLessThan(optimize(input, { flags: ["-Os"] }).length);
  expect(optimize(smallest, { flags: ["-Oz"] }).length).toBeLessThanOrEqual(smallest.length);
});
