import { expect, test } from "vitest";
import { disassemble, optimize } from "../../../src/api.js";
import { generateModule } from "../../../src/lab/generate/generate.js";

test("outlining again and again does not multiply functions", () => {
  const module = generateModule(3);
  const functionsAfter = (runs: number) =>
    disassemble(optimize(module, { flags: `--repeat=${runs} --outline-regions --end` })).split("OpFunctionEnd").length -
    1;
  expect(functionsAfter(1)).toBeGreaterThan(functionsAfter(0));
  expect(functionsAfter(12)).toBeLessThan(2 * functionsAfter(6));
});
