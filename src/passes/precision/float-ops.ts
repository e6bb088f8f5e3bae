import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Glsl, Op } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import { OpExtInst, OpTypeMatrix } from "../../spirv/operand-names.js";

/** Whether a type is a 32-bit float, or a vector or matrix of them. */
export function isFloat32(ir: Ir, type: Inst): boolean {
  const { types } = ir;
  const scalar = types.scalarOf(ir.op(type) === Op.TypeMatrix ? ir.operand(type, OpTypeMatrix.ColumnType) : type);
  return types.isFloat(scalar) && types.width(scalar) === 32;
}

export function isFloatComparison(op: Op): boolean {
  return op >= Op.FOrdEqual && op <= Op.FUnordGreaterThanEqual;
}

/** Whether an instruction computes floats from floats of the same width, whatever that is. */
export function isFloatArithmetic(ir: Ir, inst: Inst): boolean {
  const op = ir.op(inst);
  switch (op) {
    case Op.FNegate:
    case Op.FAdd:
    case Op.FSub:
    case Op.FMul:
    case Op.FDiv:
    case Op.ConvertSToF:
    case Op.ConvertUToF:
      return true;
    case Op.ExtInst:
      return ir.syntax.extSetOf(inst) === ExtSet.Glsl && isGlslArithmetic(ir.literal(inst, OpExtInst.Instruction));
    default:
      return op >= Op.FRem && op <= Op.Dot;
  }
}

function isGlslArithmetic(instruction: Glsl): boolean {
  if (instruction >= Glsl.FMin && instruction <= Glsl.Fma) return true;
  if (instruction >= Glsl.Length && instruction <= Glsl.Refract) return true;
  return instruction <= Glsl.MatrixInverse || instruction === Glsl.Ldexp || instruction >= Glsl.NMin;
}

/** Whether an instruction only moves values or their components about. */
export function isRearrangement(op: Op): boolean {
  return op === Op.Phi || op === Op.Select || (op >= Op.VectorExtractDynamic && op <= Op.Transpose);
}
