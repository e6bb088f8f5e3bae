import { callGraphOf, callSitesOf, isExternallyVisible } from "../../analysis/call-graph.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { wordCount, wordsWithin } from "../../ir/traversal.js";
import { governsItsCode } from "../../legality/calls.js";
import { FunctionControl, Op } from "../../spirv/enums.js";
import { OpFunction, OpReturnValue } from "../../spirv/operand-names.js";
import { Words } from "../outline/price.js";
import { countArgument, modulePass } from "../pass.js";
import { Inliner } from "../rewrite/inline-call.js";
import { returnsOf } from "./signature.js";

/** Early returns need a construct to break out of, and each a phi entry and often a flag. */
const WORDS_FOR_EARLY_RETURNS = 14;
const WORDS_PER_EARLY_RETURN = 3;
/** What each use of a parameter is expected to save where the argument is a constant, or a local variable. */
const WORDS_PER_CONSTANT_USE = 1;
const WORDS_PER_VARIABLE_USE = 3;

export const inlineByCost = modulePass<number>(
  {
    name: "inline",
    summary:
      "Inline each function whose inlining is expected to add at most THRESHOLD words (default 0), and remove it. " +
      "Inline and DontInline overrule the estimate.",
    argument: countArgument("THRESHOLD", 50, 0),
  },
  (ir, { argument: threshold }) => {
    const { bottomUp } = callGraphOf(ir);
    const chosen = chooseFunctions(ir, threshold);
    if (chosen.size === 0) return;
    const inliner = new Inliner(ir);
    // Callers go first, so that code is copied only to where it ends up, however long a chain of calls is.
    for (const fn of [...bottomUp].reverse()) {
      if (chosen.has(fn) && !ir.hasUses(fn) && !isExternallyVisible(ir, fn)) ir.erase(fn);
      else if (ir.isEditable(fn)) inliner.inlineCalls(fn, (_, callee) => chosen.has(callee));
    }
  },
);

/** Decides callees first, so that a function is weighed with the code that it is about to receive. */
function chooseFunctions(ir: Ir, threshold: number): Set<Fn> {
  const graph = callGraphOf(ir);
  const chosen = new Set<Fn>();
  const received = new Map<Fn, number>();
  for (const fn of graph.bottomUp) {
    const calls = callSitesOf(ir, fn);
    const control: FunctionControl = ir.literal(fn, OpFunction.FunctionControl);
    if (
      calls.length === 0 ||
      !ir.isEditable(fn) ||
      graph.isRecursive(fn) ||
      governsItsCode(ir, fn) ||
      control & FunctionControl.DontInline
    )
      continue;
    const whole = wordCount(ir, fn) + wordsWithin(ir, fn) + (received.get(fn) ?? 0);
    const copy = whole - frameWordsOf(ir, fn);
    const uses = ir.parameters(fn).map((parameter) => ir.uses.users(parameter).length);
    const growths = calls.map((call) => copy - wordCount(ir, call) - expectedFolding(ir, call, uses));
    const freed = isExternallyVisible(ir, fn)
      ? 0
      : whole +
        (ir.uses.soleUser(ir.operand(fn, OpFunction.FunctionType))
          ? wordCount(ir, ir.operand(fn, OpFunction.FunctionType))
          : 0);
    if (growths.reduce((sum, growth) => sum + growth, -freed) > threshold && !(control & FunctionControl.Inline))
      continue;
    chosen.add(fn);
    calls.forEach((call, index) => {
      const caller = ir.functionOf(call);
      received.set(caller, (received.get(caller) ?? 0) + growths[index]);
    });
  }
  return chosen;
}

/** The words of a function that an inlined copy does without. Early returns make it fewer. */
function frameWordsOf(ir: Ir, fn: Fn): number {
  const returns = returnsOf(ir, fn);
  const frame = wordCount(ir, fn) + Words.Label + ir.parameters(fn).length * Words.Parameter;
  if (returns.length > 1) return frame - WORDS_FOR_EARLY_RETURNS - returns.length * WORDS_PER_EARLY_RETURN;
  const [last] = returns;
  if (!last || ir.op(last) === Op.Return) return frame + 1;
  const value = ir.operand(last, OpReturnValue.Value);
  return frame + wordCount(ir, last) + (isPackedResult(ir, value) ? wordCount(ir, value) : 0);
}

function isPackedResult(ir: Ir, value: Inst): boolean {
  return ir.op(value) === Op.CompositeConstruct && ir.op(ir.typeOf(value)) === Op.TypeStruct;
}

/** The words that later passes are likely to remove once this call's arguments and result are in plain view. */
function expectedFolding(ir: Ir, call: Inst, parameterUses: readonly number[]): number {
  let words = 0;
  parameterUses.forEach((uses, index) => {
    const argument = ir.operand(call, index + 1);
    if (ir.constants.isKnown(argument)) words += uses * WORDS_PER_CONSTANT_USE;
    else if (ir.op(argument) === Op.Variable && !ir.isGlobal(argument)) words += uses * WORDS_PER_VARIABLE_USE;
  });
  if (ir.op(ir.typeOf(call)) !== Op.TypeStruct) return words;
  return words + Words.Extract * ir.uses.users(call).filter((user) => ir.op(user) === Op.CompositeExtract).length;
}
