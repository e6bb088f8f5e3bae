import { expect, test } from "vitest";
import { assemble, disassemble, optimize, Specializer, validate } from "../src/index.js";
import { withPrelude } from "./support/fixture.js";

const TEXT = withPrelude(
  "compute",
  `OpName %count "count"
   OpDecorate %count SpecId 3
   OpDecorate %doubles SpecId 4
   %count = OpSpecConstant %uint 10
   %doubles = OpSpecConstantFalse %bool
   %twice = OpSpecConstantOp %uint IMul %count %u2
   %result = OpSelect %uint %doubles %twice %count
   OpStore %out %result`,
);
const SHADER = assemble(TEXT, { targetEnv: "vulkan1.1" });

function storedBy(variant: Uint8Array): string | undefined {
  return /(%\d+) = OpConstant %\d+ (\d+)\n.*OpStore %\d+ \1\n/s.exec(disassemble(variant, { rawIds: true }))?.[2];
}

test.each([undefined, ["-O"]])("variants are independent of each other (prepare: %s)", (prepare) => {
  const specializer = new Specializer(SHADER, { prepare, flags: ["-O"] });
  expect(storedBy(specializer.variant({ count: 21, 4: true }))).toBe("42");
  expect(storedBy(specializer.variant({ 3: "0x11" }))).toBe("17");
  expect(storedBy(specializer.variant())).toBe("10");
  expect(validate(specializer.variant({ count: 0n })).diagnostics).toEqual([]);
});

test("a variant has the bytes that the flags give", () => {
  const flags = ["--set-spec-const-default-value=3:7", "--freeze-spec-const", "--fold-spec-const-op-composite", "-O"];
  expect(new Specializer(SHADER, { flags: ["-O"] }).variant({ 3: 7 })).toEqual(optimize(SHADER, { flags }));
});

test("it lists the constants", () => {
  expect(new Specializer(SHADER).constants).toEqual([
    { id: 3, name: "count" },
    { id: 4, name: undefined },
  ]);
});

test.each([
  [{ 5: 1 }, /no specialization constant "5"/],
  [{ count: -1 }, /32-bit unsigned integer/],
  [{ count: "1 4:true" }, /one literal/],
  [{ count: 1, 3: 2 }, /one value for the id 3/],
])("it refuses %o", (values, message) => {
  expect(() => new Specializer(SHADER).variant(values)).toThrow(message);
});

test("freezing a value that makes the module invalid is an error, unless the code at fault goes", () => {
  const text = withPrelude(
    "compute",
    `OpDecorate %length SpecId 0
     %length = OpSpecConstant %uint 2
     %Row = OpTypeArray %uint %length
     %row = OpUndef %Row
     %last = OpCompositeExtract %uint %row 3`,
  );
  const freeze = (...flags: string[]) =>
    optimize(text, { targetEnv: "vulkan1.1", flags: ["--freeze-spec-const", ...flags] });
  expect(() => freeze()).toThrow(/specialization constants make the module invalid/);
  expect(validate(freeze("--skip-validation")).valid).toBe(false);
  expect(validate(freeze("--eliminate-dead-code-aggressive")).valid).toBe(true);

  const specializer = new Specializer(text, { targetEnv: "vulkan1.1" });
  expect(() => specializer.variant({ 0: 3 })).toThrow(/specialization constants make the module invalid/);
  expect(validate(specializer.variant({ 0: 4 })).valid).toBe(true);
});

test("a length of zero is an error", () => {
  const text = withPrelude(
    "compute",
    "OpDecorate %n SpecId 0\n%n = OpSpecConstant %uint 2\n%Row = OpTypeArray %uint %n",
  );
  const specializer = new Specializer(text, { targetEnv: "vulkan1.1" });
  expect(() => specializer.variant({ 0: 0 })).toThrow(/constant 0 is a length or a stride/);
});
