import { expect, test } from "vitest";
import { decode } from "../../src/format/decode.js";
import { type Inst, NONE, Section } from "../../src/ir/handles.js";
import type { Op } from "../../src/spirv/enums.js";
import { instructions, opName } from "../../src/spirv/grammar.js";
import { Random } from "../../src/spirv/random.js";
import { Validation } from "../../src/validate/context.js";
import { checkEnumerants } from "../../src/validate/features/availability.js";
import { Form, formOf, PlainForms } from "../../src/validate/plain-forms.js";
import { rulesFor } from "../../src/validate/rule-table.js";
import { assembleSnippet } from "../support/snippets/snippet.js";

const TYPES = `bool bool2 int int2 uint uint2 uint3 ulong ushort2 half half2 float float2 float3 double bfloat bfloat2
  mat2x2 long2_float struct_float array2_float runtime_float sampler struct_sampler void`.split(/\s+/);
const POINTERS = ["Function", "Private", "Input", "Uniform", "PushConstant", "PhysicalStorageBuffer"].flatMap(
  (storage) => ["float", "float2", "bool", "struct_float", "struct_sampler"].map((type) => `${storage}_${type}`),
);
const SNIPPET = `%glsl = OpExtInstImport "GLSL.std.450"; +Addresses
  %values = OpCopyObject %uint %uint_0; %more = OpSpecConstantComposite %uint4 %uint_1 %int_-1 %float_1 %spec_float
  OpDecorate %var_Function_bool Invariant; %signature = OpTypeFunction %float %ptr_Function_float
  ${TYPES.map((type) => `%v_${type} = OpCopyObject %${type} %some_${type}`).join(";")}
  ${POINTERS.map((name) => `%p_${name} = OpSelect %ptr_${name} %true %var_${name} %some_ptr_${name}`).join(";")}
  functions; %f = OpFunction %float None %signature; %in = OpFunctionParameter %ptr_Function_float; %l = OpLabel
  OpReturnValue %float_1; OpFunctionEnd`;
const OPS = instructions.all().flatMap(({ value }) => (formOf(value) === Form.None ? [] : [value as Op]));
const TRIES = 30_000;

test.each(["spv1.3", "vulkan1.3"])("under %s, no rule objects to an instruction that has a plain form", (targetEnv) => {
  const ir = decode(assembleSnippet(SNIPPET, targetEnv));
  const random = new Random(7);
  const [main, callee] = ir.functions();
  const everything = [...ir.children(Section.Globals), ...ir.children(ir.entryBlock(main))];
  const values = everything.filter((inst) => ir.typeOf(inst));
  const valuesOf = (type: Inst) => values.filter((value) => ir.typeOf(value) === type);
  const byType = new Map(values.map((value) => [ir.typeOf(value), valuesOf(ir.typeOf(value))]));
  const types = [...byType.keys()];
  const pointers = values.filter((value) => ir.types.isPointer(ir.typeOf(value)));
  const numeric = types.filter((type) => ir.types.isScalar(ir.types.scalarOf(type)));
  const constants = values.filter((value) => ir.constants.isAny(value));
  /** Types that go together are far likelier than by chance. */
  const near = (type: Inst): Inst =>
    random.pick([type, type, ir.types.partType(type, 0) || ir.types.pointee(type) || type, random.pick(types)]);
  const valueNear = (type: Inst): Inst => random.pick(byType.get(near(type)) ?? values);
  const some = (most: number, make: () => number) => Array.from({ length: random.below(most + 1) }, make);
  const small = () => random.below(5);
  const memoryOperands = () => random.pick([[], [], [2, small()], [32]]);

  const draft = (op: Op): [type: Inst, operands: number[]] => {
    const [type, pointer] = [random.pick(types), random.pick(pointers)];
    const pointee = near(ir.types.pointee(ir.typeOf(pointer)));
    const value = () => valueNear(type);
    switch (formOf(op)) {
      case Form.Load:
        return [pointee, [pointer, ...memoryOperands()]];
      case Form.Store:
        return [NONE, [pointer, valueNear(pointee), ...memoryOperands()]];
      case Form.Variable:
        return [ir.typeOf(pointer), [random.pick([6, 7]), ...some(1, () => random.pick(values))]];
      case Form.Chain:
        return [ir.typeOf(random.pick(pointers)), [pointer, ...some(2, () => random.pick(constants))]];
      case Form.Call:
        return [near(ir.typeOf(callee)), [callee, ...some(2, () => valueNear(ir.typeOf(ir.first(callee))))]];
      case Form.Constant:
        return [type, [random.pick([1, -1]), ...some(1, small)]];
      case Form.MemberName:
        return [NONE, [type, random.below(2), 0]];
      case Form.Merge:
        return [NONE, [ir.entryBlock(main), random.below(3)]];
      case Form.FloatComparison:
      case Form.IntComparison:
      case Form.ToFloat:
      case Form.ToSigned:
      case Form.ToUnsigned:
      case Form.Resize: {
        const [result, operand] = [random.pick(numeric), random.pick(numeric)];
        return [result, instructions.get(op)?.operands.map(() => valueNear(operand)) ?? []];
      }
      case Form.Extract:
        return [near(type), [value(), ...some(2, small)]];
      case Form.Shuffle:
        return [type, [value(), value(), ...some(3, small)]];
      case Form.Construct:
      case Form.ConstantVector:
        return [type, some(3, () => valueNear(ir.types.scalarOf(type)))];
      case Form.Extended: {
        const set = ir.first(Section.Imports);
        const entry = random.pick(extended);
        return [type, [set, entry.value, ...entry.operands.map(value)]];
      }
      default:
        return [near(type), instructions.get(op)?.operands.map(value) ?? []];
    }
  };
  const extended = ir.syntax.importOf(ir.first(Section.Imports))?.table?.all() ?? [];

  const v = new Validation(ir, { targetEnv });
  const forms = new PlainForms(v);
  const accepted = new Set<Form>();
  const groups = [...new Set(OPS.map(formOf))].map((form) => OPS.filter((op) => formOf(op) === form));
  for (let i = 0; i < TRIES; i++) {
    const op = random.pick(random.pick(groups));
    const inst = ir.prepend(ir.entryBlock(main), ir.create(op, ...draft(op)));
    const { form, rules, entry, firstEnumerant } = rulesFor(op);
    if (entry && forms.accepts(inst, form)) {
      accepted.add(form);
      if (ir.operandCount(inst) > firstEnumerant) checkEnumerants(v, inst, entry, firstEnumerant);
      for (const rule of rules) rule(v, inst);
    }
    ir.erase(inst);
  }
  expect([...v.faults, ...v.warnings].map(({ message }) => message)).toEqual([]);
  // Under Vulkan, the Invariant decoration sends every local variable to the rules.
  const unmet = OPS.filter((op) => !accepted.has(formOf(op))).map(opName);
  expect(unmet).toEqual(targetEnv === "vulkan1.3" ? ["OpVariable"] : []);
});
