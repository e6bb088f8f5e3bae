import { expect, test } from "vitest";
import type { Inst } from "../../src/ir/handles.js";
import { borrowMap, InstMap, withTables } from "../../src/ir/tables.js";

test.each([1024, 1025, 1026, 1027])("a map that first grew for key %i keeps the value of every later key", (first) => {
  const map = new InstMap<number>();
  const keys = Array.from({ length: 4000 }, (_, index) => (first + index) as Inst);
  for (const key of keys) map.set(key, key);
  expect(keys.filter((key) => map.get(key) !== key)).toEqual([]);
});

test("a borrowed map is empty, whatever its last borrower left in it", () => {
  const key = 7 as Inst;
  withTables(() => borrowMap<number>().set(key, 1));
  expect(withTables(() => borrowMap<number>().has(key))).toBe(false);
});
