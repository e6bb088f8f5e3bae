import { expect, test } from "vitest";
import { FAMILIES } from "../../src/validate/families.js";
import { FIRST_RARE_OPCODE } from "../../src/validate/rule-table.js";

test("no rule for a common opcode is registered as rare, where it would never run", () => {
  const ops: number[] = [];
  for (const family of FAMILIES) family.rareInstructions?.((each) => ops.push(...[each].flat()));
  expect(ops.length).toBeGreaterThan(0);
  expect(ops.filter((op) => op < FIRST_RARE_OPCODE)).toEqual([]);
});
