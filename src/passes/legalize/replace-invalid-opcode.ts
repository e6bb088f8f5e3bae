import { entryPoints, hasExecutionMode } from "../../ir/entry-points.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, ExecutionMode, ExecutionModel, Op, OperandKind } from "../../spirv/enums.js";
import { enumerantName, instructions, opName } from "../../spirv/grammar.js";
import { Version } from "../../spirv/version.js";
import { modulePass } from "../pass.js";

/** Easy to recognize in a debugger, and the value that spirv-opt uses. */
const MARKER_BITS = 0xdeadbeef_deadbeefn;

export const replaceInvalidOpcode = modulePass(
  {
    name: "replace-invalid-opcode",
    summary:
      "Replaces derivatives, implicit-LOD sampling and barriers with a marker value where the module's one " +
      "shader stage lacks them, and warns of each.",
    changesMeaning: true,
  },
  (ir, context) => {
    const [model, ...others] = new Set(entryPoints(ir).map((entry) => entry.model));
    if (model === undefined || model === ExecutionModel.Kernel || others.length > 0) return;
    if (ir.features.has(Capability.Linkage)) return;
    const hasDerivatives =
      model === ExecutionModel.Fragment ||
      hasExecutionMode(ir, ExecutionMode.DerivativeGroupQuadsKHR) ||
      hasExecutionMode(ir, ExecutionMode.DerivativeGroupLinearKHR);
    const hasBarriers = ir.header.version >= Version.V1_3 || STAGES_WITH_BARRIERS.includes(model);
    for (const fn of ir.bodies()) {
      ir.forEachInst(fn, (inst) => {
        const op = ir.op(inst);
        if (op === Op.ControlBarrier ? hasBarriers : hasDerivatives || !needsDerivatives(op)) return;
        const stage = enumerantName(OperandKind.ExecutionModel, model);
        context.warn("pass/invalid-opcode", `removed ${opName(op)}, which a ${stage} shader cannot execute`);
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

function needsDerivatives(op: Op): boolean {
  return op === Op.ImageQueryLod || instructions.get(op)?.group === "Derivative" || opName(op).endsWith("ImplicitLod");
}

function markerOf(ir: Ir, type: Inst): Inst {
  const { constants, types } = ir;
  if (types.width(type) === 0) return constants.null(type);
  return constants.splat(type, constants.scalar(types.scalarOf(type), MARKER_BITS));
}
