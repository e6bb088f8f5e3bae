import { expect, test } from "vitest";
import { assembleText } from "../../src/format/assemble.js";
import { wordsToBytes } from "../../src/format/binary.js";
import { decode } from "../../src/format/decode.js";
import type { Block, Inst } from "../../src/ir/handles.js";
import { forEachInModule } from "../../src/ir/traversal.js";
import { canChange, memoryOf, Overlap } from "../../src/legality/memory.js";
import { motionOf } from "../../src/legality/motion.js";
import { mayPass, Passage } from "../../src/legality/placement.js";
import { Decoration, Op } from "../../src/spirv/enums.js";
import { instructions } from "../../src/spirv/grammar.js";
import { Effect, effectsOfOpcode } from "../../src/spirv/opcode-effects.js";
import { Version } from "../../src/spirv/version.js";
import { withPrelude } from "../support/fixture.js";

/** A body for the compute prelude, and its instructions by name. */
function load(body: string) {
  const { words, names } = assembleText(withPrelude("compute", body), Version.V1_3, true);
  const ir = decode(wordsToBytes(words));
  const id: Record<string, Inst & Block> = {};
  forEachInModule(ir, (inst) => {
    id[names.get(ir.inputId(inst)) ?? ""] = inst as Block;
  });
  return { ir, id };
}

test("the table of effects agrees with the grammar's classes", () => {
  const classes = (effects: Effect) =>
    new Set(instructions.all().flatMap(({ value, group }) => (effectsOfOpcode(value) === effects ? [group] : [])));
  expect(classes(Effect.Convergent)).toEqual(new Set(["Derivative"]));
  for (const { value, name, group, hasResult } of instructions.all()) {
    const effects = effectsOfOpcode(value);
    if (group === "Atomic" || group === "Barrier") expect(effects & Effect.Ordered, name).toBe(Effect.Ordered);
    if (group === "Non-Uniform" || /ImplicitLod/.test(name)) expect(effects & Effect.Convergent, name).not.toBe(0);
    // What has no result is there for its effect.
    if (!hasResult && value !== Op.Nop) expect(effects & (Effect.Writes | Effect.Structural), name).not.toBe(0);
  }
  expect(effectsOfOpcode(Op.TraceRayKHR)).toBe(Effect.Unknown);
  expect(effectsOfOpcode(60_000 as Op)).toBe(Effect.Unknown);
});

test("two accesses are the same, disjoint or unknown", () => {
  const { ir, id } = load(`%other = OpVariable %pBuffer StorageBuffer
    %local = OpVariable %plocal Function
    %again = OpAccessChain %pword %buffer %u0 %u0
    %any = OpAccessChain %pword %buffer %u0 %x
    %far = OpAccessChain %pword %other %u0 %u1`);
  const compare = (a: string, b: string) => memoryOf(ir).compare(id[a], id[b]);
  expect(compare("px", "again")).toBe(Overlap.Same);
  expect(compare("px", "py")).toBe(Overlap.Disjoint);
  expect(compare("px", "local")).toBe(Overlap.Disjoint);
  expect(compare("px", "any")).toBe(Overlap.Unknown);
  expect(compare("px", "buffer")).toBe(Overlap.Unknown);
  // One buffer can be bound twice, unless the shader promises otherwise.
  expect(compare("px", "far")).toBe(Overlap.Unknown);
  ir.decorations.add(id.other, Decoration.NonWritable);
  expect(canChange(ir, id.far)).toBe(true);
  ir.decorations.add(id.other, Decoration.Restrict);
  expect(compare("px", "far")).toBe(Overlap.Disjoint);
  expect([canChange(ir, id.far), canChange(ir, id.px)]).toEqual([false, true]);
});

test("a type decides where its values may go", () => {
  const { ir, id } = load(`%half = OpTypeFloat 16
    %pair = OpTypeStruct %uint %float
    %narrow = OpTypeStruct %uint %half
    %sampler = OpTypeSampler`);
  const passing = (passage: Passage) =>
    ["uint", "half", "pair", "narrow", "sampler", "pword"].filter((name) => mayPass(ir, id[name], passage));
  expect(passing(Passage.Phi | Passage.Undef | Passage.Call | Passage.Variable)).toEqual(["uint", "pair"]);
  expect(passing(Passage.Select)).toEqual(["uint"]);
});

test("an instruction moves only where it is safe, and has its operands and users", () => {
  const { ir, id } = load(`%early = OpIMul %uint %x %y
    OpSelectionMerge %join None
    OpBranchConditional %c %then %join
    %then = OpLabel
    %sum = OpIAdd %uint %early %y
    %twice = OpIAdd %uint %sum %sum
    %quotient = OpUDiv %uint %x %y
    %word = OpLoad %uint %py
    OpStore %out %twice
    OpBranch %join
    %join = OpLabel`);
  const motion = motionOf(ir, ir.bodies()[0]);
  expect(["sum", "twice", "quotient", "word"].filter((name) => motion.mayMove(id[name], id.entry))).toEqual(["sum"]);
  expect([motion.mayMove(id.early, id.then), motion.mayMove(id.early, id.join)]).toEqual([true, false]);
});
