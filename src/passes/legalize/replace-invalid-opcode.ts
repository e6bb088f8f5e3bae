import { callGraphOf } from "../../analysis/call-graph.js";
import { type EntryPoint, entryPoints, findExecutionMode } from "../../ir/entry-points.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, ExecutionMode, ExecutionModel, Op, OperandKind } from "../../spirv/enums.js";
import { enumerantName, opName } from "../../spirv/grammar.js";
import { Version } from "../../spirv/version.js";
import { modulePass } from "../pass.js";
import { refuse } from "../refusal.js";
import { needsDerivatives } from "../resources/explicit-gradients.js";

/** Easy to recognize in a debugger, and the value that spirv-opt uses. */
const MARKER_BITS = 0xdeadbeef_deadbeefn;

export const replaceInvalidOpcode = modulePass(
  {
    name: "replace-invalid-opcode",
    summary:
      "Replaces derivatives, implicit-LOD sampling and barriers with a marker value where the shader stage that " +
      "runs them lacks them, and warns of each. It fails on a function that is shared with a stage that has them.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir, context) => {
    const graph = callGraphOf(ir);
    const stages = entryPoints(ir).map((entry) => ({ entry, reached: graph.reachableFrom([entry.fn]) }));
    const isExported = (fn: Fn): boolean => ir.decorations.has(fn, Decoration.LinkageAttributes);
    const linked = graph.reachableFrom(ir.functions().filter(isExported));
    for (const fn of ir.bodies()) {
      const entries = stages.filter(({ reached }) => reached.has(fn)).map(({ entry }) => entry);
      ir.forEachInst(fn, (inst) => {
        const op = ir.op(inst);
        if (op !== Op.ControlBarrier && !needsDerivatives(op)) return;
        const lacking = entries.filter((entry) => !canExecute(ir, entry, op));
        if (lacking.length === 0) return;
        const stage = enumerantName(OperandKind.ExecutionModel, lacking[0].model);
        const what = `${opName(op)}, which a ${stage} shader cannot execute`;
        if (lacking.length < entries.length || linked.has(fn))
          refuse(ir, `another caller needs ${what} (run --inline-entry-points-exhaustive first)`, inst);
        context.warn("pass/invalid-opcode", `removed ${what}`);
        if (ir.typeOf(inst)) ir.replaceAllUses(inst, markerOf(ir, ir.typeOf(inst)));
        ir.erase(inst);
      });
    }
  },
);

const STAGES_WITH_BARRIERS = [
  ExecutionModel.TessellationControl,
  ExecutionModel.GLCompute,
  ExecutionModel.TaskNV,
  ExecutionModel.MeshNV,
];

function canExecute(ir: Ir, { model, fn }: EntryPoint, op: Op): boolean {
  if (model === ExecutionModel.Kernel) return true;
  if (op === Op.ControlBarrier) return ir.header.version >= Version.V1_3 || STAGES_WITH_BARRIERS.includes(model);
  const groupings = [ExecutionMode.DerivativeGroupQuadsKHR, ExecutionMode.DerivativeGroupLinearKHR];
  return model === ExecutionModel.Fragment || groupings.some((mode) => findExecutionMode(ir, fn, mode));
}

function markerOf(ir: Ir, type: Inst): Inst {
  const { constants, types } = ir;
  if (types.width(type) === 0) return constants.null(type);
  return constants.splat(type, constants.scalar(types.scalarOf(type), MARKER_BITS));
}
