import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, ImageOperands, Op, OperandKind } from "../../spirv/enums.js";
import type { Editor, Outcome } from "./editor.js";

export function takesImageOperands(op: Op): boolean {
  if (op >= Op.ImageSampleImplicitLod && op <= Op.ImageWrite) return true;
  if (op >= Op.ImageSparseSampleImplicitLod && op <= Op.ImageSparseDrefGather) return true;
  return op === Op.ImageSparseRead || op === Op.ImageSampleFootprintNV;
}

/** Vulkan allows Offset only on gathers (VUID-RuntimeSpirv-Offset-10213), and HLSL front ends count on this rule. */
export function makeOffsetConstant(ir: Ir, editor: Editor, inst: Inst): Outcome {
  const maskAt = ir.syntax.operandKinds(inst).subarray(0, ir.operandCount(inst)).indexOf(OperandKind.ImageOperands);
  const mask = maskAt < 0 ? ImageOperands.None : ir.literal(inst, maskAt);
  if (!(mask & ImageOperands.Offset) || !ir.features.has(Capability.Shader)) return NONE;
  const [bias, lod, gradients] = [ImageOperands.Bias, ImageOperands.Lod, ImageOperands.Grad].map((bit) =>
    mask & bit ? 1 : 0,
  );
  if (!ir.constants.isAny(ir.operand(inst, maskAt + 1 + bias + lod + 2 * gradients))) return NONE;
  // The two bits are neighbours, so the parameter keeps its place.
  const operands: number[] = ir.operands(inst);
  operands[maskAt] = (mask & ~ImageOperands.Offset) | ImageOperands.ConstOffset;
  return editor.rewrite(inst, ir.op(inst), operands);
}
