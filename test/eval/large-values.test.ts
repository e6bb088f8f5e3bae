import { expect, test } from "vitest";
import { disassemble, optimize } from "../../src/api.js";
import { run } from "../../src/interpret/index.js";
import { compute } from "../interpret/shaders.js";

const lines = (count: number, line: (index: number) => string) => Array.from({ length: count }, (_, i) => line(i));

/** Each declares %huge, with the indices that lead to a word of it. */
const TYPES: Record<string, readonly [declarations: string, path: string]> = {
  "a long array": ["%n = OpConstant %uint 2000000000\n%huge = OpTypeArray %uint %n", "5"],
  "structs that double": [
    [
      "%t0 = OpTypeStruct %uint",
      ...lines(40, (i) => `%t${i + 1} = OpTypeStruct %t${i} %t${i}`),
      "%huge = OpTypeStruct %uint %t40",
    ].join("\n"),
    "0",
  ],
};

test.each(Object.entries(TYPES))("a constant of %s is never spelled out", (_, [declarations, path]) => {
  const module = compute(`${declarations}
    %zero = OpConstantNull %huge
    %word = OpSpecConstantOp %uint CompositeExtract %zero ${path}
    OpStore %out %word`);
  expect(disassemble(optimize(module, { flags: "--fold-spec-const-op-composite" }))).toContain("OpSpecConstantOp");
  expect(run(module).status).toBe("unsupported");
});

test.each(Object.entries(TYPES))("an insertion into %s is not run", (_, [declarations, path]) => {
  const module = compute(`${declarations}
    %nothing = OpUndef %huge
    %whole = OpCompositeInsert %huge %x %nothing ${path}`);
  expect(run(module).status).toBe("unsupported");
});
