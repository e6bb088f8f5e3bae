import { type Inst, NONE, Section } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Capability, Op, StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import {
  OpGraphConstantARM,
  OpGraphEntryPointARM,
  OpGraphSetOutputARM,
  OpTypeGraphARM,
  OpVariable,
} from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { dataTypeOf, optionalId, standalone } from "../environment/run.js";
import { expectOperand, expectResult } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { isNonSemantic } from "../structure/operand-roles.js";
import { isArrayType, withoutArray } from "../types/type-facts.js";
import { typeText } from "../types/type-text.js";

/** The parts of a graph's definition, in order. */
enum Part {
  Outside,
  Inputs,
  Body,
  Outputs,
}

/** SPV_ARM_graph. */
export const graphRules: RuleFamily = {
  module(v) {
    const { ir } = v;
    if (!ir.features.has(Capability.GraphARM)) return;
    const constantIds = new Set<number>();
    for (const inst of ir.children(Section.Globals)) {
      if (ir.op(inst) === Op.TypeGraphARM) checkType(v, inst);
      if (ir.op(inst) !== Op.GraphConstantARM) continue;
      expectResult(v, inst, is.ofType(Op.TypeTensorARM));
      const id = ir.literal(inst, OpGraphConstantARM.GraphConstantID);
      if (constantIds.has(id)) v.fault(inst, "graph/duplicate", `another graph constant has the number ${id}`);
      constantIds.add(id);
    }
    if (checkOrder(v)) checkGraphs(v);
  },
};

function checkType(v: Validation, type: Inst): void {
  const { ir } = v;
  const ports = ir.operands(type, OpTypeGraphARM.InOutTypes);
  if (ports.length <= ir.literal(type, OpTypeGraphARM.NumInputs))
    v.fault(type, "graph/type", "a graph needs a type for each input, and at least one output");
  const wrong = ports.find((port) => ir.op(withoutArray(ir, port)) !== Op.TypeTensorARM);
  if (wrong) v.fault(type, "graph/type", `inputs and outputs are tensors or arrays of them, not ${typeText(v, wrong)}`);
}

/** The part that follows an instruction; undefined if the instruction cannot be in `part`. */
function partAfter(op: Op, part: Part): Part | undefined {
  switch (op) {
    case Op.GraphEntryPointARM:
      return part === Part.Outside ? part : undefined;
    case Op.GraphARM:
      return part === Part.Outside ? Part.Inputs : undefined;
    case Op.GraphInputARM:
      return part === Part.Inputs ? part : undefined;
    case Op.ExtInst:
    case Op.CompositeExtract:
      return part === Part.Inputs || part === Part.Body ? Part.Body : undefined;
    case Op.GraphSetOutputARM:
      return part === Part.Outside ? undefined : Part.Outputs;
    case Op.GraphEndARM:
      return part === Part.Outputs ? Part.Outside : undefined;
    default:
      return undefined;
  }
}

function checkOrder(v: Validation): boolean {
  const { ir } = v;
  let part: Part | undefined = Part.Outside;
  for (const inst of ir.children(Section.Graphs)) {
    if (isNonSemantic(ir, inst)) continue;
    part = partAfter(ir.op(inst), part);
    if (part !== undefined) continue;
    const order = "a graph has inputs, then OpExtInst or OpCompositeExtract, then outputs, then its end";
    v.fault(inst, "graph/order", `${opName(ir.op(inst))} is out of place: ${order}`);
    return false;
  }
  if (part !== Part.Outside) v.fault(ir.last(Section.Graphs), "graph/order", "the last graph has no OpGraphEndARM");
  return part === Part.Outside;
}

function checkGraphs(v: Validation): void {
  const { ir } = v;
  const names = new Set<string>();
  let ports = new Ports(v, NONE);
  for (const inst of ir.children(Section.Graphs)) {
    const op = ir.op(inst);
    if (op === Op.GraphARM) {
      if (!expectResult(v, inst, is.ofType(Op.TypeGraphARM))) return;
      ports = new Ports(v, ir.typeOf(inst));
    } else if (op === Op.GraphInputARM || op === Op.GraphSetOutputARM) ports.check(inst);
    else if (op === Op.GraphEntryPointARM) {
      const name = ir.string(inst, OpGraphEntryPointARM.Name);
      if (names.has(name)) v.fault(inst, "graph/duplicate", "another graph entry point has the same name");
      names.add(name);
      checkEntryPoint(v, inst);
    }
  }
  if (names.size === 0) v.fault(NONE, "graph/entry-point", "the GraphARM capability needs an OpGraphEntryPointARM");
}

function checkEntryPoint(v: Validation, inst: Inst): void {
  const { ir } = v;
  const fault = (message: string): void => v.fault(inst, "graph/entry-point", message);
  const graph = ir.operand(inst, OpGraphEntryPointARM.Graph);
  const variables = ir.operands(inst, ir.afterString(inst, OpGraphEntryPointARM.Name));
  const types = ir.operands(ir.typeOf(graph), OpTypeGraphARM.InOutTypes);
  const wrong = variables.findIndex((variable, index) => !isPortVariable(ir, variable, types[index]));
  if (ir.op(graph) !== Op.GraphARM) fault(`${v.name(graph)} is not a graph`);
  else if (variables.length !== types.length) {
    fault(`the graph has ${types.length} inputs and outputs, but ${variables.length} variables are listed`);
  } else if (wrong >= 0) {
    fault(`${v.name(variables[wrong])} must be a UniformConstant variable that holds ${typeText(v, types[wrong])}`);
  }
}

function isPortVariable(ir: ReadonlyIr, variable: Inst, type: Inst): boolean {
  if (ir.op(variable) !== Op.Variable) return false;
  return (
    ir.literal(variable, OpVariable.StorageClass) === StorageClass.UniformConstant && dataTypeOf(ir, variable) === type
  );
}

/** The inputs and outputs of one graph, each of which is read or set once: as a whole, or by element. */
class Ports {
  private readonly taken = new Map<number, Set<number | "whole">>();

  constructor(
    private readonly v: Validation,
    private readonly graphType: Inst,
  ) {}

  check(inst: Inst): void {
    const { v, graphType } = this;
    const { ir } = v;
    const isInput = ir.op(inst) === Op.GraphInputARM;
    const at = isInput ? 0 : 1;
    const rule = v.isVulkan ? is.constant(is.INT32) : is.INT32;
    const details = standalone(v, isInput ? "OpGraphInputARM-09931" : "OpGraphSetOutputARM-09932");
    if (!expectOperand(v, inst, at, rule, details) || !expectOperand(v, inst, at + 1, rule, details)) return;
    const index = ir.constants.index(ir.operand(inst, at));
    if (index === undefined) return;
    const inputs = ir.literal(graphType, OpTypeGraphARM.NumInputs);
    const port = isInput ? index : inputs + index;
    const what = `${isInput ? "input" : "output"} ${index}`;
    if (port >= ir.operandCount(graphType) - 1 || (isInput && index >= inputs)) {
      v.fault(inst, "graph/port", `the graph has no ${what}`);
    } else {
      const type = ir.typeOf(isInput ? inst : ir.operand(inst, OpGraphSetOutputARM.Value));
      const problem = this.problem(port, optionalId(ir, inst, at + 1), type);
      if (problem) v.fault(inst, "graph/port", `${what} ${problem}`);
    }
  }

  private problem(port: number, elementId: Inst, given: Inst): string | undefined {
    const { v } = this;
    const { ir } = v;
    const declared = ir.operand(this.graphType, 1 + port);
    const element = elementId ? ir.constants.index(elementId) : "whole";
    const type = elementId ? withoutArray(ir, declared) : declared;
    if (elementId && !isArrayType(ir, declared)) return "is not an array, so it has no elements";
    if (type !== given) return `has the type ${typeText(v, type)}, not ${typeText(v, given)}`;
    if (element === undefined) return undefined;
    if (element !== "whole" && element >= (ir.types.partCount(declared) || Infinity))
      return `has no element ${element}`;
    const taken = this.taken.get(port) ?? new Set();
    const isRepeated = element === "whole" ? taken.size > 0 : taken.has(element) || taken.has("whole");
    this.taken.set(port, taken.add(element));
    return isRepeated ? "occurs twice in the graph" : undefined;
  }
}
