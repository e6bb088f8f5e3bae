import { callSitesOf } from "../../analysis/call-graph.js";
import { type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { OpCompositeExtract, OpReturnValue } from "../../spirv/operand-names.js";
import { contractOf } from "../outline/parameters.js";
import { modulePass } from "../pass.js";
import { inheritNonUniform } from "../rewrite/values.js";
import { internalFunctions, returnsOf } from "./signature.js";

export const propagateArguments = modulePass(
  {
    name: "propagate-arguments",
    summary:
      "Replace a parameter that every call gives the same constant or global variable, " +
      "and a result that is always the same constant or parameter.",
  },
  (ir) => {
    const functions = internalFunctions(ir);
    for (const fn of [...functions].reverse()) propagateInto(ir, fn);
    for (const fn of functions) propagateOutOf(ir, fn);
  },
);

function propagateInto(ir: Ir, fn: Fn): void {
  const calls = callSitesOf(ir, fn);
  const parameters = ir.parameters(fn);
  parameters.forEach((parameter, index) => {
    if (!ir.hasUses(parameter) || !isTransparent(ir, parameter)) return;
    const values = calls.map((call) => ir.operand(call, index + 1));
    const value = commonValue(ir, values);
    if (ir.isGlobal(value) && ir.typeOf(value) === ir.typeOf(parameter)) {
      ir.replaceAllUses(parameter, value);
      return;
    }
    const isTwin = (other: Inst, at: number): boolean =>
      at < index &&
      ir.typeOf(other) === ir.typeOf(parameter) &&
      calls.every((call, i) => ir.operand(call, at + 1) === values[i]) &&
      ir.decorations.same(other, parameter);
    ir.replaceAllUses(parameter, parameters.find(isTwin) ?? parameter);
  });
}

/** Whether a parameter is its argument and no more: no copy is made, and no access is promised to be special. */
function isTransparent(ir: Ir, parameter: Inst): boolean {
  return !ir.decorations.has(parameter, Decoration.FuncParamAttr) && contractOf(ir, parameter).length === 0;
}

/** The one value that all are, undefined ones aside; NONE if there are several. */
function commonValue(ir: Ir, values: readonly Inst[]): Inst {
  const value = values.find((each) => ir.op(each) !== Op.Undef) ?? values[0] ?? NONE;
  return values.every((each) => each === value || ir.op(each) === Op.Undef) ? value : NONE;
}

function propagateOutOf(ir: Ir, fn: Fn): void {
  const type = ir.typeOf(fn);
  if (ir.types.isVoid(type) || ir.types.isPointer(type)) return;
  const returned = returnsOf(ir, fn).map((inst) => ir.operand(inst, OpReturnValue.Value));
  const parameters = ir.parameters(fn);
  const forward = (value: Inst, call: Inst, result: Inst): void => {
    const known = ir.isGlobal(value)
      ? value
      : parameters.includes(value) && ir.operand(call, parameters.indexOf(value) + 1);
    if (!known || !ir.hasUses(result) || ir.op(known) === Op.SampledImage) return;
    inheritNonUniform(ir, result, known);
    ir.replaceAllUses(result, known);
  };
  const whole = commonValue(ir, returned);
  const isPacked = ir.op(type) === Op.TypeStruct && returned.every((value) => ir.op(value) === Op.CompositeConstruct);
  const members = (isPacked ? ir.operands(type) : []).map((_, member) =>
    commonValue(
      ir,
      returned.map((value) => ir.operand(value, member)),
    ),
  );
  for (const call of callSitesOf(ir, fn)) {
    forward(whole, call, call);
    for (const user of isPacked ? ir.uses.users(call) : []) {
      if (ir.op(user) === Op.CompositeExtract && ir.operandCount(user) === 2)
        forward(members[ir.literal(user, OpCompositeExtract.Indexes)], call, user);
    }
  }
}
