import { expect, test } from "vitest";
import { lowerBundle } from "../scripts/lower-bundle.mjs";

const PRELUDE = `
  var Reader = class {
    constructor() { this.store = { ops: [5, 6, 7], nexts: [1, 2, 0] }; }
    op(inst) { return this.store.ops[inst]; }
    next(inst) { const { store } = this; return store.nexts[inst]; }
    nextOp(inst) { return this.op(this.next(inst)); }
    grow() { this.store.ops = [...this.store.ops, 8]; return 3; }
  };
  function twice(value) { return value * 2; }
  function countDown(n) { return n === 0 ? 0 : countDown(n - 1); }
  var ir = new Reader();
  var result = [];
`;

const resultOf = (program: string) => new Function(`${program}; return result;`)();

test.each([
  ["accessors that call accessors", "result.push(ir.nextOp(0), twice(ir.op(1) + 1));", [6, 14]],
  ["an argument that replaces the array", "result.push(ir.op(ir.grow()));", [8]],
  ["an argument with an effect", "var i = 0; result.push(twice(i++), i);", [0, 1]],
  ["recursion", "result.push(countDown(3));", [0]],
  ["another class's method of the same name", "var other = { op: () => 1 }; result.push(other.op(0));", [1]],
  ["a receiver that is missing", "var none; result.push(none?.ir.op(0));", [undefined]],
  ["an array that grows", "var a = [1]; for (const x of a) if (x < 3) a.push(x + 1); result = a;", [1, 2, 3]],
  ["a set that grows", "var s = new Set([1]); for (const x of s) if (x < 3) s.add(x + 1); result = [...s];", [1, 2, 3]],
  ["a map's entries", "for (const [k, v] of new Map([[1, 2]])) result.push(k, v);", [1, 2]],
  [
    "a labelled continue",
    "o: for (const x of [1, 2]) for (const y of [3, 4]) { result.push(x * y); continue o; }",
    [3, 6],
  ],
  ["closures in a loop", "for (const x of [1, 2]) result.push(() => x); result = result.map((f) => f());", [1, 2]],
  ["declarations in parallel", "const [a, b] = [ir.op(0), ir.op(1)], [c, d] = [...[a], b]; result = [c, d];", [5, 6]],
])("the lowered bundle does the same with %s", (_, code, expected) => {
  expect(resultOf(PRELUDE + code)).toEqual(expected);
  expect(resultOf(lowerBundle(PRELUDE + code))).toEqual(expected);
});

test("no accessor call and no for-of is left", () => {
  const lowered = lowerBundle(`${PRELUDE} for (const x of [0]) result.push(twice(ir.nextOp(x)));`);
  expect(lowered.slice(lowered.indexOf("var result"))).not.toMatch(/ of |twice|nextOp|\.op\(/);
});
