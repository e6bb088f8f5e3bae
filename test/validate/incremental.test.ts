import { expect, test } from "vitest";
import { decode } from "../../src/format/decode.js";
import { loadModule } from "../../src/format/read-module.js";
import { type Block, type Inst, NONE, Section } from "../../src/ir/handles.js";
import type { Ir } from "../../src/ir/ir.js";
import { forEachInModule } from "../../src/ir/traversal.js";
import { generateModule } from "../../src/lab/generate/generate.js";
import { Op } from "../../src/spirv/enums.js";
import { Random } from "../../src/spirv/random.js";
import { IncrementalValidator } from "../../src/validate/incremental.js";
import { validateIr } from "../../src/validate/validate.js";
import { snippet } from "./cases/case.js";

type Edit = (ir: Ir, inst: Inst, pick: (test: (other: Inst) => boolean) => Inst, random: Random) => void;

/** The mistakes that a pass can make. Some happen to leave the module valid. */
const EDITS: Readonly<Record<string, Edit>> = {
  erase: (ir, inst) => ir.erase(inst),
  detach: (ir, inst) => ir.detach(inst),
  copy: (ir, inst) => ir.first(inst) || ir.insertAfter(inst, ir.copy(inst)),
  move(ir, inst, pick) {
    const level = (each: Inst): number => (ir.isGlobal(each) ? ir.parent(each) : -ir.op(ir.parent(each) as Inst));
    const anchor = pick((other) => other !== inst && level(other) === level(inst));
    if (anchor) ir.insertBefore(anchor, inst);
  },
  retype(ir, inst, pick) {
    if (ir.typeOf(inst))
      ir.setType(
        inst,
        pick((other) => ir.uses.isResultType(other)),
      );
  },
  reconnect(ir, inst, pick, random) {
    const index = random.below(ir.operandCount(inst));
    if (index >= ir.operandCount(inst) || !ir.isIdOperand(inst, index)) return;
    const old = ir.operand(inst, index);
    ir.setOperand(
      inst,
      index,
      pick((other) => ir.typeOf(other) === ir.typeOf(old) && (ir.typeOf(old) !== NONE || ir.op(other) === ir.op(old))),
    );
  },
};

test.each(Object.keys(EDITS))("after each %s, the verdict is that of a full validation", (name) => {
  const verdicts = new Set<boolean>();
  for (let seed = 1; seed <= 4; seed++) {
    const original = decode(generateModule(seed, 4));
    const random = new Random(seed);
    const insts: Inst[] = [];
    forEachInModule(original, (inst) => insts.push(inst));
    for (let round = 0; round < 40; round++) {
      const ir = original.clone();
      const validator = new IncrementalValidator({ targetEnv: "vulkan1.1" });
      validator.assumeValid(ir);
      const inst = random.pick(insts);
      EDITS[name](ir, inst, (accepts) => random.pick(insts.filter(accepts)) ?? NONE, random);
      const faults = validateIr(ir, { targetEnv: "vulkan1.1" }).map(({ code }) => code);
      expect(
        validator.check(ir).map(({ code }) => code),
        `seed ${seed}, ${Op[ir.op(inst)]}`,
      ).toEqual(faults);
      verdicts.add(faults.length === 0);
      ir.dispose();
    }
  }
  expect(verdicts.size).toBe(2);
});

test("a function that no edit touched is not visited again", () => {
  const ir = [1, 2, 3, 4].map((seed) => decode(generateModule(seed, 6))).find((each) => each.bodies().length > 1) as Ir;
  const [broken, edited] = ir.bodies().map((fn): Block => ir.entryBlock(fn));
  const addUndef = (block: Block, type: Inst): Inst =>
    ir.insertBefore(ir.flow.blockEnd(block), ir.create(Op.Undef, type, []));
  addUndef(broken, ir.types.void());
  const validator = new IncrementalValidator();
  validator.assumeValid(ir);
  addUndef(edited, ir.types.bool());
  expect(validator.check(ir)).toEqual([]);
  validator.reset();
  expect(validator.check(ir).map(({ code }) => code)).toEqual(["misc/type"]);
});

test("losing a capability is seen in code that did not change", () => {
  const ir = decode(generateModule(1, 6));
  const validator = new IncrementalValidator();
  expect(validator.check(ir)).toEqual([]);
  ir.erase(ir.first(Section.Capabilities));
  expect(validator.check(ir).map(({ code }) => code)).toContain("feature/capability");
});

/** The faults after an edit to a valid snippet, whose results are found by name. */
function codesAfter(body: string, edit: (ir: Ir, named: (name: string) => Inst) => void): string[] {
  const ir = loadModule(snippet("", "", body).text);
  const validator = new IncrementalValidator();
  expect(validator.check(ir)).toEqual([]);
  edit(ir, (name) => [...ir.names.inText].find(([, each]) => each === name)?.[0] ?? NONE);
  return validator.check(ir).map(({ code }) => code);
}

test("a new call brings an unchanged function under its caller's stage limits", () => {
  const codes = codesAfter("FUNCTIONS %f = OpFunction %void None %voidfn; start: OpKill; OpFunctionEnd", (ir, named) =>
    ir.insertAfter(named("c"), ir.create(Op.FunctionCall, named("void"), [named("f")])),
  );
  expect(codes).toEqual(["stage/not-allowed"]);
});

test("moving a consumer away from its sampled image is seen", () => {
  const body = `%image = OpTypeImage %float 2D 0 0 0 1 Unknown; %sampler = OpTypeSampler; %both = OpTypeSampledImage %image;
    %pi = OpTypePointer UniformConstant %image; %ps = OpTypePointer UniformConstant %sampler;
    %vi = OpVariable %pi UniformConstant; %vs = OpVariable %ps UniformConstant;
    %i = OpLoad %image %vi; %s = OpLoad %sampler %vs; %made = OpSampledImage %both %i %s; %used = OpImage %image %made;
    OpBranch %later; later:`;
  expect(codesAfter(body, (ir, named) => ir.prepend(named("later"), named("used")))).toHaveLength(1);
});
