import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decode } from "../../src/format/decode.js";
import { encode } from "../../src/format/encode.js";
import { NONE } from "../../src/ir/handles.js";
import { Ir } from "../../src/ir/ir.js";
import { Op } from "../../src/spirv/enums.js";

const [first, second] = ["skinning.vert", "particles.comp"].map(
  (name) => new Uint8Array(readFileSync(`bench/shaders/${name}.spv`)),
);
const isResident = (ir: Ir) => !Object.hasOwn(ir, "ops");

// One test, since a process has one residence.
test("modules take the residence in turn, and never disturb one another", () => {
  Ir.reserveResidence();
  const resident = decode(first);
  const neighbour = decode(second);
  expect([resident, neighbour].map(isResident)).toEqual([true, false]);
  expect([encode(resident), encode(neighbour)]).toEqual([first, second]);
  resident.dispose();

  expect(() => decode(first.subarray(0, 400))).toThrow(/truncated/);
  const growing = decode(second);
  resident.dispose();
  expect(isResident(decode(first))).toBe(false);
  expect(isResident(growing)).toBe(true);
  while (isResident(growing)) growing.create(Op.Nop, NONE, []);

  const successor = decode(first);
  expect(isResident(successor)).toBe(true);
  expect([encode(growing), encode(successor)]).toEqual([second, first]);
});
