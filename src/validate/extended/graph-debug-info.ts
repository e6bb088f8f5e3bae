import { type Inst, NONE, Section } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { GraphDebugOp, Op } from "../../spirv/enums.js";
import { OpExtInst } from "../../spirv/operand-names.js";
import { perRun } from "../environment/run.js";
import { type DefinitionRule, definedBy, definitionRule } from "../operations/definition-rules.js";
import type { Operation } from "../operations/signatures.js";
import { withoutArray } from "../types/type-facts.js";
import { isUint32Constant } from "./debug-operands.js";

const CODE = "extended/operand";
/** The operand of a DebugOperation after its set, its number, its graph and its name. */
const FIRST_DESCRIBED = 4;

/** The graph that each instruction of a graph is in. */
const graphsOf = perRun(({ ir }) => {
  const graphs = new Map<Inst, Inst>();
  let graph: Inst = NONE;
  for (const inst of ir.children(Section.Graphs)) {
    if (ir.op(inst) === Op.GraphARM) graph = inst;
    else if (ir.op(inst) === Op.GraphEndARM) graph = NONE;
    else graphs.set(inst, graph);
  }
  return graphs;
});

function isTensor(ir: ReadonlyIr, type: Inst): boolean {
  return ir.op(type) === Op.TypeTensorARM;
}

function holdsTensors(ir: ReadonlyIr, type: Inst): boolean {
  if (ir.op(type) !== Op.TypeStruct) return isTensor(ir, withoutArray(ir, type));
  return ir.operands(type).every((member) => isTensor(ir, member));
}

/** By the grammar's name for an operand. */
function wantedFor(name: string): DefinitionRule | undefined {
  switch (name) {
    case "Graph":
      return definedBy("an OpGraphARM", Op.GraphARM);
    case "Name":
      return definedBy("an OpString", Op.String);
    case "Tensor":
      return definitionRule("a tensor, or a composite of tensors", (ir, def) => holdsTensors(ir, ir.typeOf(def)));
    case "Index":
      return definitionRule("a 32-bit unsigned OpConstant", isUint32Constant);
    case "DebugGraph":
      return definitionRule(
        "a DebugGraph",
        (ir, def) => ir.op(def) === Op.ExtInst && ir.literal(def, OpExtInst.Instruction) === GraphDebugOp.DebugGraph,
      );
    default:
      return undefined;
  }
}

/** NonSemantic.Graph.DebugInfo. */
export function checkGraphDebugInfo(operation: Operation): void {
  const { ir, entry, operandCount } = operation;
  for (const [index, { name }] of (entry?.operands ?? []).slice(0, operandCount).entries()) {
    const wanted = wantedFor(name);
    if (!wanted || wanted.accepts(ir, operation.operand(index))) continue;
    operation.fault(CODE, `${operation.operandText(index)} must be ${wanted.text}`);
    return;
  }
  if (entry?.value === GraphDebugOp.DebugTensor && isTensor(ir, operation.operandType(0)) === operandCount > 2) {
    operation.fault(CODE, "it has an Index exactly when its Tensor is a composite of tensors");
  } else if (entry?.value === GraphDebugOp.DebugOperation) {
    const graph = ir.operand(operation.operand(0), OpExtInst.Operand1);
    const stray = ir
      .operands(operation.inst, FIRST_DESCRIBED)
      .find((each) => graphsOf(operation.v).get(each) !== graph);
    if (ir.operandCount(operation.inst) <= FIRST_DESCRIBED) operation.fault(CODE, "it must list an instruction");
    else if (stray)
      operation.fault(CODE, `${operation.v.name(stray)} is no instruction of the graph ${operation.v.name(graph)}`);
  }
}
