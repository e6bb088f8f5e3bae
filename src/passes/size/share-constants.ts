import { type Inst, NONE, Section, type Use } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { forEachInModule } from "../../ir/traversal.js";
import { Op } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { modulePass } from "../pass.js";

export const shareConstants = modulePass(
  {
    name: "share-constants",
    summary:
      "Use one 32-bit integer constant for both signednesses where its users do not care, as indices do not, " +
      "and write a vector of zeros as OpConstantNull.",
  },
  (ir) => {
    const [unsigned, signed] = [0, 1].map((signedness) => ir.findInterned(Op.TypeInt, NONE, [32, signedness]));
    if (unsigned && signed) shareIntegers(ir, unsigned, signed);
    for (const constant of ir.children(Section.Globals))
      if (isZeroVector(ir, constant)) ir.rewrite(constant, Op.ConstantNull, []);
  },
);

/** Drops a whole type if only such constants have it, and otherwise each constant that has a twin. */
function shareIntegers(ir: Ir, unsigned: Inst, signed: Inst): void {
  const globals = ir.children(Section.Globals);
  const indifferent = (type: Inst): Inst[] =>
    globals.filter((inst) => ir.typeOf(inst) === type && isIndifferent(ir, inst));
  for (const [from, to] of [
    [signed, unsigned],
    [unsigned, signed],
  ]) {
    const constants = indifferent(from);
    if (ir.hasUses(from) || ir.firstWeakUse(from) || countResults(ir, from) > constants.length) continue;
    for (const constant of constants) ir.replace(constant, ir.constants.int(to, ir.literal(constant, 0)));
    ir.erase(from);
    return;
  }
  for (const constant of [...indifferent(signed), ...indifferent(unsigned)]) {
    const twin = ir.findInterned(Op.Constant, ir.typeOf(constant) === signed ? unsigned : signed, [
      ir.operand(constant, 0),
    ]);
    if (twin && isIndifferent(ir, constant)) ir.replace(constant, twin);
  }
}

function countResults(ir: Ir, type: Inst): number {
  let count = 0;
  forEachInModule(ir, (inst) => {
    if (ir.typeOf(inst) === type) count++;
  });
  return count;
}

/** Whether it is a plain constant that means the same to all its users under either signedness. */
function isIndifferent(ir: Ir, constant: Inst): boolean {
  if (ir.op(constant) !== Op.Constant || ir.operand(constant, 0) < 0 || ir.firstWeakUse(constant)) return false;
  for (let use = ir.firstUse(constant); use; use = ir.nextUse(use)) if (!ignoresSignedness(ir, use)) return false;
  return true;
}

function ignoresSignedness(ir: Ir, use: Use): boolean {
  const op = ir.op(ir.user(use));
  if (isAccessChain(op) || (op >= Op.IEqual && op <= Op.SLessThanEqual)) return true;
  if (op >= Op.ShiftRightLogical && op <= Op.BitwiseAnd) return true;
  return op === Op.IAdd || op === Op.ISub || op === Op.IMul;
}

function isZeroVector(ir: Ir, constant: Inst): boolean {
  if (ir.op(constant) !== Op.ConstantComposite || !ir.types.isVector(ir.typeOf(constant))) return false;
  if (ir.decorations.any(constant) || ir.users(constant).some((user) => !ir.blockOf(user))) return false;
  return ir.operands(constant).every((part) => ir.constants.bits(part) === 0n);
}
