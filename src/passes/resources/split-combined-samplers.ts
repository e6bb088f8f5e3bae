import { callSitesOf, isExternallyVisible } from "../../analysis/call-graph.js";
import { Builder } from "../../ir/builder.js";
import { type Fn, type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op, StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { isAccessChain, isVariable } from "../../spirv/opcodes.js";
import { Derived, OpFunction, OpFunctionCall, OpTypeSampledImage, OpVariable } from "../../spirv/operand-names.js";
import { refuse } from "../refusal.js";
import { replaceOperand, replaceValue } from "../rewrite/values.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import {
  codeUsersOf,
  deriveVariable,
  elementOf,
  eraseUnusedType,
  eraseWithUnusedTypes,
  heldType,
  inherit,
  inheritQualifiers,
  retireVariables,
  withElement,
} from "./variables.js";

type Halves = readonly [image: Inst, sampler: Inst];

export const splitCombinedImageSampler = wholeModulePass(
  {
    name: "split-combined-image-sampler",
    summary:
      "Replaces each combined image-sampler variable or parameter with an image and a sampler. Both keep its " +
      "binding: see --resolve-binding-conflicts.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => {
    const values = new Set<Inst>();
    for (const root of [...ir.children(Section.Globals), ...ir.bodies().flatMap((fn) => ir.parameters(fn))]) {
      if (isVariable(ir.op(root)) && !(isRoot(ir, root) && isCombined(ir, root)) && holdsCombined(ir, root))
        refuse(ir, "a combined image sampler in a struct, a copy or an untyped variable cannot be split", root);
      if (values.has(root) || !isRoot(ir, root) || !isCombined(ir, root)) continue;
      for (const value of webOf(ir, root)) {
        const obstacle = obstacleTo(ir, value);
        if (obstacle)
          refuse(ir, "a combined image sampler that is stored, selected or exported cannot be split", obstacle);
        values.add(value);
      }
    }
    if (values.size > 0) splitAll(ir, [...values]);
  },
);

function holdsCombined(ir: Ir, variable: Inst): boolean {
  return ir.types.contains(heldType(ir, variable), (part) => ir.op(part) === Op.TypeSampledImage);
}

function isRoot(ir: Ir, value: Inst): boolean {
  if (ir.op(value) === Op.FunctionParameter) return true;
  return ir.op(value) === Op.Variable && ir.literal(value, OpVariable.StorageClass) === StorageClass.UniformConstant;
}

function isCombined(ir: Ir, value: Inst): boolean {
  return ir.op(elementOf(ir, ir.typeOf(value))) === Op.TypeSampledImage;
}

/** Whether an instruction takes its value from its first operand. */
function isDerivation(op: Op): boolean {
  return isAccessChain(op) || op === Op.Load || op === Op.CopyObject || op === Op.CompositeExtract;
}

/** The values that are split together or not at all: those linked by derivation, or as argument and parameter. */
function webOf(ir: Ir, root: Inst): Inst[] {
  const web = new Set([root]);
  for (const value of web) {
    if (isDerivation(ir.op(value))) web.add(ir.operand(value, Derived.Source));
    if (ir.op(value) === Op.FunctionParameter) {
      const fn = ir.functionOf(value);
      const position = ir.parameters(fn).indexOf(value);
      for (const call of callSitesOf(ir, fn)) web.add(ir.operand(call, position + 1));
    }
    for (let use = ir.uses.first(value); use; use = ir.uses.next(use)) {
      const user = ir.uses.user(use);
      if (isDerivation(ir.op(user))) web.add(user);
      else if (ir.op(user) === Op.FunctionCall)
        web.add(ir.parameters(ir.operand(user, OpFunctionCall.Function) as Fn)[ir.uses.index(use) - 1]);
    }
  }
  return [...web];
}

/** The instruction that keeps a value from being split, if any. */
function obstacleTo(ir: Ir, value: Inst): Inst | undefined {
  if (!isCombined(ir, value) || !(isRoot(ir, value) || isDerivation(ir.op(value)))) return value;
  const fn = ir.op(value) === Op.FunctionParameter ? ir.functionOf(value) : NONE;
  if (fn && (!ir.isEditable(fn) || isExternallyVisible(ir, fn))) return fn;
  const isHandle = ir.op(ir.typeOf(value)) === Op.TypeSampledImage;
  return codeUsersOf(ir, value).find((user) => {
    const op = ir.op(user);
    return !(isDerivation(op) || op === Op.FunctionCall || (isHandle && opName(op).startsWith("OpImage")));
  });
}

function splitAll(ir: Ir, values: readonly Inst[]): void {
  const halves = new Map(values.map((value) => [value, createHalves(ir, value)]));
  const calls = new Set<Inst>();
  for (const [value, pair] of halves) {
    for (const user of codeUsersOf(ir, value)) {
      const op = ir.op(user);
      // The halves of a derived value begin as copies of it, so they are among the users here.
      if (isDerivation(op))
        halves.get(user)?.forEach((half, side) => void ir.setOperand(half, Derived.Source, pair[side]));
      else if (op === Op.FunctionCall) calls.add(user);
      else if (op === Op.Image) replaceValue(ir, user, pair[0]);
      else recombine(ir, user, value, pair);
    }
  }
  for (const call of calls) {
    ir.setOperands(
      call,
      ir.operands(call).flatMap((argument) => halves.get(argument) ?? [argument]),
    );
  }
  const functions = new Set(
    values.filter((value) => ir.op(value) === Op.FunctionParameter).map((p) => ir.functionOf(p)),
  );
  const variables = new Map([...halves].filter(([value]) => ir.isGlobal(value)));
  for (const value of values) if (!variables.has(value)) eraseWithUnusedTypes(ir, value);
  for (const fn of functions) {
    const before = ir.operand(fn, OpFunction.FunctionType);
    const parameters = ir.parameters(fn).map((parameter) => ir.typeOf(parameter));
    ir.setOperand(fn, OpFunction.FunctionType, ir.types.function(ir.typeOf(fn), parameters));
    eraseUnusedType(ir, before);
  }
  retireVariables(ir, variables);
}

function createHalves(ir: Ir, value: Inst): Halves {
  const type = ir.typeOf(value);
  const half = (element: Inst, suffix: string): Inst => {
    const halfType = withElement(ir, type, element);
    if (ir.isGlobal(value)) return deriveVariable(ir, value, ir.types.pointee(halfType), suffix);
    const copy = ir.copy(value);
    ir.setType(copy, halfType);
    return inherit(ir, value, ir.insertBefore(value, copy), suffix);
  };
  return [
    half(ir.operand(elementOf(ir, type), OpTypeSampledImage.ImageType), "_image"),
    half(ir.intern(Op.TypeSampler, NONE, []), "_sampler"),
  ];
}

/** An OpSampledImage must be in the block of its user, so each user gets its own. */
function recombine(ir: Ir, user: Inst, value: Inst, halves: Halves): void {
  const combined = Builder.before(ir, user).emit(Op.SampledImage, ir.typeOf(value), halves);
  inheritQualifiers(ir, value, combined);
  replaceOperand(ir, user, value, combined);
}
