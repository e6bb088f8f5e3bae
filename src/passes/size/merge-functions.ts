import { callGraphOf, callSitesOf } from "../../analysis/call-graph.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { forEachWithin, wordCount, wordsWithin } from "../../ir/traversal.js";
import { Op } from "../../spirv/enums.js";
import { UNIVERSAL_LIMITS } from "../../spirv/limits.js";
import { OpFunction, OpFunctionCall } from "../../spirv/operand-names.js";
import { hashStep } from "../../spirv/random.js";
import { Fragment, formHash, type Input, inputsOf } from "../outline/fragment.js";
import { parameterDecorations } from "../outline/parameters.js";
import { Words } from "../outline/price.js";
import { modulePass } from "../pass.js";
import { internalFunctions, retype } from "./signature.js";

export const mergeFunctions = modulePass(
  {
    name: "merge-functions",
    summary:
      "Merge identical functions and, where that saves words, functions that differ only in constants, " +
      "which become parameters.",
  },
  (ir) => {
    for (const level of levelsOf(ir)) {
      const bodies = level.map((fn) => bodyOf(ir, fn));
      for (const group of matchingGroups(ir, bodies, true)) merge(ir, group);
      const distinct = bodies.filter((body) => !ir.isErased(body.insts[0]));
      for (const group of matchingGroups(ir, distinct, false)) merge(ir, group);
    }
  },
);

/** Internal functions by their height in the call graph: merging callees can make their callers equal. */
function levelsOf(ir: Ir): Fn[][] {
  const graph = callGraphOf(ir);
  const heights = new Map<Fn, number>();
  const levels: Fn[][] = [];
  for (const fn of internalFunctions(ir)) {
    const height = graph.callees(fn).reduce((most, callee) => Math.max(most, (heights.get(callee) ?? -1) + 1), 0);
    heights.set(fn, height);
    levels[height] ??= [];
    levels[height].push(fn);
  }
  return levels.filter((level) => level.length > 1);
}

/** The OpFunction comes first, so that its type, control and decorations are compared too. */
function bodyOf(ir: Ir, fn: Fn): Fragment {
  const insts: Inst[] = [fn];
  forEachWithin(ir, fn, (inst) => insts.push(inst));
  return new Fragment(ir, insts);
}

function matchingGroups(ir: Ir, bodies: readonly Fragment[], withSameConstants: boolean): Fragment[][] {
  const groups = new Map<number, Fragment[]>();
  for (const body of bodies) {
    let hash = 0;
    for (const inst of body.insts) {
      hash = hashStep(hash, formHash(ir, inst));
      ir.forEachOperand(inst, (def) => {
        hash = hashStep(hash, withSameConstants && ir.isGlobal(def) ? ~def : body.placeOf(def));
      });
    }
    const group = groups.get(hash);
    if (!group) groups.set(hash, [body]);
    else if (group[0].matches(body)) group.push(body);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

function merge(ir: Ir, group: readonly Fragment[]): void {
  const functions = group.map((body) => body.insts[0] as Fn);
  const calls = functions.map((fn) => callSitesOf(ir, fn));
  const [survivor] = functions;
  const inputs = inputsOf(ir, group);
  if (inputs.length > 0 && !pays(ir, functions, calls.flat().length, inputs.length)) return;
  for (const input of inputs) addParameter(ir, group[0], input);
  if (inputs.length > 0) retype(ir, survivor);
  functions.forEach((fn, index) => {
    const constants = inputs.map((input) => input.values[index]);
    for (const call of calls[index])
      ir.setOperands(call, [survivor, ...ir.operands(call, OpFunctionCall.Argument0), ...constants]);
    if (fn !== survivor) ir.erase(fn);
  });
}

function pays(ir: Ir, functions: readonly Fn[], calls: number, added: number): boolean {
  const [survivor] = functions;
  if (ir.parameters(survivor).length + added > UNIVERSAL_LIMITS.functionArgs) return false;
  const saved = (functions.length - 1) * (wordCount(ir, survivor) + wordsWithin(ir, survivor));
  const newType = wordCount(ir, ir.operand(survivor, OpFunction.FunctionType)) + added;
  return saved > added * (calls + Words.Parameter) + newType;
}

function addParameter(ir: Ir, body: Fragment, { values, uses }: Input): void {
  const entry = ir.entryBlock(body.insts[0] as Fn);
  const parameter = ir.insertBefore(entry, ir.create(Op.FunctionParameter, ir.typeOf(values[0]), []));
  for (const kind of parameterDecorations(ir, values)) ir.decorations.add(parameter, kind);
  for (const { place, index } of uses) ir.setOperand(body.insts[place], index, parameter);
}
