import { type Glsl, Op } from "../spirv/enums.js";
import { ExtSet } from "../spirv/grammar.js";
import { OpExtInst } from "../spirv/operand-names.js";
import type { Inst } from "./handles.js";
import type { ReadonlyIr } from "./ir.js";

/** Which GLSL.std.450 instruction this is, if any. */
export function glslOf(ir: ReadonlyIr, inst: Inst): Glsl | undefined {
  const isGlsl = ir.op(inst) === Op.ExtInst && ir.syntax.extSetOf(inst) === ExtSet.Glsl;
  return isGlsl ? ir.literal(inst, OpExtInst.Instruction) : undefined;
}
