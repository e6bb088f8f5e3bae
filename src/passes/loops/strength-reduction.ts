import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { hasPlainSignedness } from "../../legality/forms.js";
import { Op } from "../../spirv/enums.js";
import { Binary } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { Editor } from "../values/editor.js";
import { splatLane } from "../values/rules/numbers.js";

export const strengthReduction = functionPass(
  {
    name: "strength-reduction",
    summary: "Replaces integer multiplication, unsigned division and modulo by a power of two with shifts and masks.",
  },
  (ir, fn) => {
    const editor = new Editor(ir);
    ir.forEachInst(fn, (inst) => {
      const op = ir.op(inst);
      if (op !== Op.IMul && op !== Op.UDiv && op !== Op.UMod) return;
      const side = op === Op.IMul && exponentOf(ir, ir.operand(inst, Binary.Right)) < 0 ? 0 : 1;
      const exponent = exponentOf(ir, ir.operand(inst, side));
      if (exponent < 0) return;
      const type = ir.typeOf(ir.operand(inst, side));
      const bits = op === Op.UMod ? (1n << BigInt(exponent)) - 1n : BigInt(exponent);
      const cheaper = op === Op.IMul ? Op.ShiftLeftLogical : op === Op.UDiv ? Op.ShiftRightLogical : Op.BitwiseAnd;
      if (!hasPlainSignedness(ir, cheaper, ir.typeOf(inst), ir.typeOf(ir.operand(inst, 1 - side)))) return;
      const constant = ir.constants.splat(type, ir.constants.scalar(ir.types.scalarOf(type), bits));
      editor.rewrite(inst, cheaper, [ir.operand(inst, 1 - side), constant]);
    });
  },
);

/** The `n` of a scalar or splat constant 2^n, or -1. */
function exponentOf(ir: Ir, constant: Inst): number {
  const bits = BigInt(splatLane(ir, constant) ?? 0);
  return bits > 0n && (bits & (bits - 1n)) === 0n ? bits.toString(2).length - 1 : -1;
}
