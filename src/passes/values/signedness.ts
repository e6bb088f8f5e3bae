import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { givesAnySignedness, mistakenTypeOf, takesAnySignedness } from "../../legality/forms.js";
import { Op } from "../../spirv/enums.js";
import { OpBitcast } from "../../spirv/operand-names.js";
import type { Editor, Outcome } from "./editor.js";

/** Most integer instructions take and give either signedness (§2.2.2), so a cast between the two can go. */
export function dropSignCasts(ir: Ir, editor: Editor, inst: Inst): Outcome {
  const op = ir.op(inst);
  if (op === Op.Bitcast) {
    const source = ir.operand(inst, OpBitcast.Operand);
    const absorbs = givesAnySignedness(ir.op(source)) && ir.uses.soleUser(source) === inst && isSignCast(ir, inst);
    // Moving the work down is harmless only where it cannot come to run more often.
    if (!absorbs || ir.blockOf(source) !== ir.blockOf(inst) || ir.decorations.any(source)) return NONE;
    return editor.rewrite(inst, ir.op(source), ir.operands(source));
  }
  if (op < Op.IAdd || op > Op.BitwiseAnd || ir.decorations.any(inst)) return NONE;
  for (let i = 0; i < ir.operandCount(inst); i++) {
    if (!isSignCast(ir, ir.operand(inst, i)) || !takesAnySignedness(ir, inst, i)) continue;
    const operands = ir.operands(inst);
    operands[i] = ir.operand(operands[i], OpBitcast.Operand);
    return editor.rewrite(inst, op, operands);
  }
  return NONE;
}

/** Makes plain the cast that naga would miss, so that other rules can move or drop it like any other. */
export function spellOutSignCast(ir: Ir, editor: Editor, inst: Inst): Outcome {
  const type = mistakenTypeOf(ir, inst);
  return type && editor.rewrite(inst, Op.Bitcast, [editor.emitBefore(inst, ir.op(inst), type, ir.operands(inst))]);
}

/** A decorated one is left alone: RelaxedPrecision, for one, extends by the sign of the type. */
function isSignCast(ir: Ir, inst: Inst): boolean {
  if (ir.op(inst) !== Op.Bitcast) return false;
  const { types } = ir;
  const [from, to] = [ir.typeOf(ir.operand(inst, OpBitcast.Operand)), ir.typeOf(inst)];
  const areIntegers = types.isInt(types.scalarOf(from)) && types.isInt(types.scalarOf(to));
  return areIntegers && types.width(from) === types.width(to) && !ir.decorations.any(inst);
}
