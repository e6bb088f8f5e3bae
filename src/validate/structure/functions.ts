import { type Fn, type Inst, Section } from "../../ir/handles.js";
import { Op } from "../../spirv/enums.js";
import { isVariable } from "../../spirv/opcodes.js";
import { OpFunction, OpFunctionCall, OpReturnValue, OpTypeFunction } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { mayStandIn } from "../types/logical-match.js";
import { typeText } from "../types/type-text.js";

/** Functions, their parameters, calls and returns (§2.4, §3.3.9). */
export const functionRules: RuleFamily = {
  instructions(on) {
    on(Op.Function, (v, fn) => checkFunction(v, fn as Fn));
    on(Op.FunctionCall, checkCall);
    on(Op.Return, checkReturn);
    on(Op.ReturnValue, checkReturnValue);
  },
  function(v, fn) {
    const first = v.ir.first(v.ir.entryBlock(fn));
    checkVariableCount(v, first, v.limits.localVariables, "limit/local-variables", "a function");
  },
  module(v) {
    const { ir } = v;
    checkVariableCount(v, ir.first(Section.Globals), v.limits.globalVariables, "limit/global-variables", "a module");
    let hasMetBody = false;
    for (let fn = ir.first(Section.Functions) as Fn; fn; fn = ir.next(fn) as Fn) {
      if (ir.op(fn) !== Op.Function) continue;
      if (ir.entryBlock(fn)) hasMetBody = true;
      else if (hasMetBody) {
        v.fault(
          fn,
          "layout/declaration",
          `${v.name(fn)} has no body, so it must come before the functions that have one`,
        );
      }
    }
  },
};

function checkVariableCount(v: Validation, first: Inst, limit: number, code: string, owner: string): void {
  const { ir } = v;
  if (ir.handleBound <= limit) return;
  let count = 0;
  for (let inst = first; inst; inst = ir.next(inst)) {
    if (isVariable(ir.op(inst)) && count++ === limit)
      v.fault(inst, code, `${owner} can declare ${limit} variables at most`);
  }
}

function checkFunction(v: Validation, fn: Fn): void {
  const { ir } = v;
  const type = ir.operand(fn, OpFunction.FunctionType);
  if (ir.op(type) !== Op.TypeFunction) {
    v.fault(
      fn,
      "function/type",
      `the type of function ${v.name(fn)} must be an OpTypeFunction, not ${typeText(v, type)}`,
    );
    return;
  }
  requireType(
    v,
    fn,
    fn,
    ir.operand(type, OpTypeFunction.ReturnType),
    "function/type",
    "the result of function",
    "its function type says",
  );
  const parameters = ir.parameters(fn);
  const expected = ir.operandCount(type) - 1;
  if (parameters.length !== expected) {
    const message = `function ${v.name(fn)} has ${parameters.length} parameters, but its type has ${expected}`;
    v.fault(fn, "function/parameters", message);
    return;
  }
  parameters.forEach((parameter, i) => {
    requireType(
      v,
      parameter,
      parameter,
      ir.operand(type, i + 1),
      "function/parameters",
      "parameter",
      "the function's type says",
    );
  });
}

function requireType(
  v: Validation,
  inst: Inst,
  value: Inst,
  type: Inst,
  code: string,
  role: string,
  why: string,
): void {
  const actual = v.ir.typeOf(value);
  if (actual === type) return;
  v.fault(
    inst,
    code,
    `${role} ${v.name(value)} must have the type ${typeText(v, type)}, as ${why}, not ${typeText(v, actual)}`,
  );
}

function checkCall(v: Validation, call: Inst): void {
  const { ir } = v;
  const callee = ir.operand(call, OpFunctionCall.Function);
  const type = ir.operandCount(callee) > 1 ? ir.operand(callee, OpFunction.FunctionType) : callee;
  if (ir.op(type) !== Op.TypeFunction) return;
  requireType(v, call, call, ir.typeOf(callee), "call/result", "the call", "its callee returns");
  const count = ir.operandCount(call);
  if (count !== ir.operandCount(type)) {
    v.fault(call, "call/arguments", `${v.name(callee)} takes ${ir.operandCount(type) - 1} arguments, not ${count - 1}`);
    return;
  }
  for (let i = 1; i < count; i++) {
    const argument = ir.operand(call, i);
    const parameterType = ir.operand(type, i);
    if (v.options.beforeHlslLegalization && mayStandIn(ir, ir.typeOf(argument), parameterType)) continue;
    requireType(v, call, argument, parameterType, "call/arguments", "the argument", "the callee's parameter does");
  }
}

function checkReturn(v: Validation, inst: Inst): void {
  const fn = v.ir.functionOf(inst);
  const type = v.ir.typeOf(fn);
  if (v.ir.types.isVoid(type)) return;
  v.fault(inst, "function/return", `function ${v.name(fn)} must return a value of type ${typeText(v, type)}`);
}

function checkReturnValue(v: Validation, inst: Inst): void {
  const { ir } = v;
  const { types } = ir;
  const type = ir.typeOf(ir.functionOf(inst));
  if (types.isVoid(type)) v.fault(inst, "function/return", "a void function cannot return a value");
  else
    requireType(
      v,
      inst,
      ir.operand(inst, OpReturnValue.Value),
      type,
      "function/return",
      "the returned value",
      "the function's result does",
    );
}
