import { callGraphOf, callSitesOf, isExternallyVisible } from "../../analysis/call-graph.js";
import { Builder } from "../../ir/builder.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { isReturn } from "../../spirv/opcodes.js";
import { OpFunction } from "../../spirv/operand-names.js";

/** The called functions whose signature may change, since all their calls are known and editable. Callees come first. */
export function internalFunctions(ir: Ir): Fn[] {
  const graph = callGraphOf(ir);
  return graph.bottomUp.filter(
    (fn) =>
      ir.hasUses(fn) &&
      ir.isEditable(fn) &&
      !graph.isRecursive(fn) &&
      !isExternallyVisible(ir, fn) &&
      graph.callers(fn).every((caller) => ir.isEditable(caller)),
  );
}

/** The OpReturn and OpReturnValue instructions of a function. */
export function returnsOf(ir: Ir, fn: Fn): Inst[] {
  return ir
    .blocks(fn)
    .map((block) => ir.terminator(block))
    .filter((inst) => isReturn(ir.op(inst)));
}

/** The decorations of a function or call that describe its result. */
const OF_RESULTS = [
  Decoration.RelaxedPrecision,
  Decoration.FuncParamAttr,
  Decoration.FPFastMathMode,
  Decoration.Alignment,
  Decoration.MaxByteOffset,
  Decoration.Uniform,
  Decoration.UniformId,
];

/** Gives a function, and its calls, a result type and the function type that fits its present parameters. */
export function retype(ir: Ir, fn: Fn, result: Inst = ir.typeOf(fn)): void {
  const parameters = ir.parameters(fn).map((parameter) => ir.typeOf(parameter));
  ir.setOperand(fn, OpFunction.FunctionType, ir.types.function(result, parameters));
  if (result === ir.typeOf(fn)) return;
  for (const inst of [fn, ...callSitesOf(ir, fn)]) {
    ir.setType(inst, result);
    for (const kind of OF_RESULTS) ir.decorations.remove(inst, kind);
  }
}

/** Makes a return instruction return some values, packed as `packedType` says. */
export function returnValues(ir: Ir, inst: Inst, type: Inst, values: readonly Inst[]): void {
  if (values.length === 0) ir.rewrite(inst, Op.Return, []);
  else
    ir.rewrite(inst, Op.ReturnValue, values.length > 1 ? [Builder.before(ir, inst).construct(type, values)] : values);
}
