import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, Decoration, Op } from "../../spirv/enums.js";
import { Binary } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { isFloat32, isFloatArithmetic, isFloatComparison, isRearrangement } from "./float-ops.js";

export const relaxFloatOps = modulePass(
  {
    name: "relax-float-ops",
    summary: "Decorates every operation on 32-bit floats with RelaxedPrecision. Types and variables stay as they are.",
    changesMeaning: true,
  },
  (ir, { warn }) => {
    const isShader = ir.features.has(Capability.Shader);
    if (!isShader) warn("pass/skipped", "--relax-float-ops was skipped: only a shader can have RelaxedPrecision");
    for (const fn of isShader ? ir.bodies() : []) {
      ir.forEachInst(fn, (inst) => {
        if (isRelaxable(ir, inst)) ir.decorations.add(inst, Decoration.RelaxedPrecision);
      });
    }
  },
);

function isRelaxable(ir: Ir, inst: Inst): boolean {
  const op = ir.op(inst);
  if (isFloatComparison(op)) return isFloat32(ir, ir.typeOf(ir.operand(inst, Binary.Left)));
  if (!isFloat32(ir, ir.typeOf(inst))) return false;
  const readsImage = op >= Op.ImageSampleImplicitLod && op <= Op.ImageRead;
  return op === Op.Load || op === Op.FConvert || readsImage || isRearrangement(op) || isFloatArithmetic(ir, inst);
}
