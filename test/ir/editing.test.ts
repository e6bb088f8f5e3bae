import { expect, test } from "vitest";
import { disassemble } from "../../src/format/disassemble.js";
import { encode } from "../../src/format/encode.js";
import { loadModule } from "../../src/format/read-module.js";
import { addFunction, Builder } from "../../src/ir/builder.js";
import { Section } from "../../src/ir/handles.js";
import { Ir } from "../../src/ir/ir.js";
import { forEachInModule } from "../../src/ir/traversal.js";
import { Decoration, Op } from "../../src/spirv/enums.js";
import { Random } from "../../src/spirv/random.js";
import { withPrelude } from "../support/fixture.js";

const load = (body = "") => {
  const ir = loadModule(withPrelude("compute", body));
  return { ir, named: (name: string) => [...ir.names.inText].find(([, text]) => text === name)[0] };
};

test("use lists match the operands after any sequence of edits", () => {
  const random = new Random(1);
  const ir = new Ir();
  const block = ir.append(addFunction(ir, ir.types.void(), []), ir.createBlock());
  const type = ir.types.int(32, false);
  const values = [ir.constants.uint(1)];
  const some = (count: number) => Array.from({ length: count }, () => random.pick(values));
  for (let step = 0; step < 3000; step++) {
    const inst = random.pick(values);
    const edits = [
      () => ir.setOperand(inst, 0, random.pick(values)),
      () => ir.setOperands(inst, some(1 + random.below(5))),
      () => ir.appendOperand(inst, random.pick(values)),
      () => ir.replace(values.splice(values.indexOf(inst), 1)[0], random.pick(values)),
    ];
    if (ir.isGlobal(inst) || random.chance(0.3)) values.push(Builder.atEnd(ir, block).construct(type, some(2)));
    else random.pick(edits)();
  }
  const expected = new Map(values.map((value) => [value, []]));
  for (const user of ir.children(block)) ir.forEachOperand(user, (def) => expected.get(def).push(user));
  for (const value of values) expect(ir.uses.users(value).sort()).toEqual(expected.get(value).sort());
});

test("names and decorations are not uses, and go with their target, in groups too", () => {
  const ir = loadModule(
    withPrelude("compute", 'OpName %sum "sum"\n%sum = OpIAdd %uint %x %y').replace(
      "%void =",
      "OpDecorate %group RelaxedPrecision\n%group = OpDecorationGroup\nOpGroupDecorate %group %sum %x\n%void =",
    ),
  );
  const sum = [...ir.names.inText].find(([, name]) => name === "sum")[0];
  expect([ir.hasUses(sum), ir.decorations.has(sum, Decoration.RelaxedPrecision)]).toEqual([false, true]);
  ir.erase(sum);
  expect(ir.children(Section.Names)).toEqual([]);
  expect(disassemble(encode(ir))).toMatch(/OpGroupDecorate %\w+ %\w+\n/);
});

test("interning finds what the module has, but never a decorated aggregate or an erased constant", () => {
  const { ir, named } = load();
  const before = ir.history.clock;
  expect([ir.types.int(32, false), ir.constants.uint(16)]).toEqual([named("uint"), named("u16")]);
  expect(ir.history.clock).toBe(before);
  expect(ir.types.struct([named("words")])).not.toBe(named("Buffer"));
  ir.erase(named("u4"));
  expect(ir.isErased(ir.constants.uint(4))).toBe(false);
});

test("narrow constants are extended to a word as §2.2.1 says", () => {
  const ir = new Ir();
  const [signed, unsigned] = [true, false].map((sign) => ir.constants.int(ir.types.int(8, sign), -1));
  expect([ir.literal(signed, 0), ir.literal(unsigned, 0), ir.constants.bits(signed)]).toEqual([
    0xffffffff,
    0xff,
    0xffn,
  ]);
});

test("a clone is independent, and storage that is handed on carries nothing over", () => {
  const { ir, named } = load();
  const original = encode(ir);
  const copy = ir.clone();
  ir.replace(named("y"), named("x"));
  ir.dispose();
  expect(encode(load().ir)).toEqual(original);
  expect(encode(copy)).toEqual(original);
});

test("ids run out only when the live results do not fit", () => {
  const { ir } = load("%4000000 = OpIAdd %uint %x %y");
  ir.constants.uint(99);
  let results = 0;
  forEachInModule(ir, (inst) => {
    if (ir.inputId(inst) || ir.op(inst) === Op.Constant) results++;
  });
  expect(disassemble(encode(ir, results + 1))).toContain(`Bound: ${results + 1}\n`);
  expect(() => encode(ir, results)).toThrow(/id bound/);
});

test("OpDecorateString gives only the decorations that take a string", () => {
  const { ir, named } = load('OpDecorateString %x RelaxedPrecision\nOpDecorateString %x UserSemantic "a"');
  expect(ir.decorations.all(named("x")).map((each) => ir.decorations.kindOf(each))).toEqual([Decoration.UserSemantic]);
});
