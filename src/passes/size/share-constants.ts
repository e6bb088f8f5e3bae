import { type Inst, NONE, Section, type Use } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import type { InstSet } from "../../ir/tables.js";
import { forEachInModule } from "../../ir/traversal.js";
import { takesAnySignedness } from "../../legality/forms.js";
import { Op } from "../../spirv/enums.js";
import { OpConstant } from "../../spirv/operand-names.js";
import { codeGlobals } from "../debug/code-only.js";
import { modulePass } from "../pass.js";

export const shareConstants = modulePass(
  {
    name: "share-constants",
    summary:
      "Use one 32-bit integer constant for both signednesses where its users do not care, as indices do not, " +
      "and write a vector of zeros as OpConstantNull.",
  },
  (ir) => {
    const needed = codeGlobals(ir);
    const [unsigned, signed] = [0, 1].map((signedness) => ir.findInterned(Op.TypeInt, NONE, [32, signedness]));
    if (unsigned && signed && needed.has(unsigned) && needed.has(signed)) shareIntegers(ir, needed, unsigned, signed);
    for (const constant of ir.children(Section.Globals))
      if (isZeroVector(ir, needed, constant)) ir.rewrite(constant, Op.ConstantNull, []);
  },
);

/** Drops a whole type if only such constants have it, and otherwise each constant that has a twin. */
function shareIntegers(ir: Ir, needed: InstSet, unsigned: Inst, signed: Inst): void {
  const isCode = (inst: Inst): boolean => isPartOfCode(ir, needed, inst);
  const codeUses = (def: Inst): Use[] => {
    const uses: Use[] = [];
    for (let use = ir.uses.first(def); use; use = ir.uses.next(use)) if (isCode(ir.uses.user(use))) uses.push(use);
    return uses;
  };
  const isIndifferent = (inst: Inst): boolean =>
    needed.has(inst) &&
    isPlainNatural(ir, inst) &&
    codeUses(inst).every((use) => takesAnySignedness(ir, ir.uses.user(use), ir.uses.index(use)));
  const handOver = (constant: Inst, twin: Inst): void => {
    for (const use of codeUses(constant)) ir.setUse(use, twin);
    needed.delete(constant);
    if (!ir.hasUses(constant) && !ir.uses.firstWeak(constant)) ir.erase(constant);
  };
  const globals = ir.children(Section.Globals);
  const indifferent = (type: Inst): Inst[] => globals.filter((inst) => ir.typeOf(inst) === type && isIndifferent(inst));
  for (const [from, to] of [
    [signed, unsigned],
    [unsigned, signed],
  ]) {
    const constants = indifferent(from);
    if (codeUses(from).length > 0 || ir.decorations.any(from) || countResults(ir, from, isCode) > constants.length)
      continue;
    for (const constant of constants) handOver(constant, ir.constants.int(to, ir.literal(constant, OpConstant.Value)));
    if (!ir.hasUses(from) && !ir.uses.isResultType(from)) ir.erase(from);
    return;
  }
  for (const constant of [...indifferent(signed), ...indifferent(unsigned)]) {
    const twin = ir.findInterned(Op.Constant, ir.typeOf(constant) === signed ? unsigned : signed, [
      ir.operand(constant, OpConstant.Value),
    ]);
    if (twin && needed.has(twin) && isIndifferent(constant)) handOver(constant, twin);
  }
}

/** Lifted debug instructions are in no list, or in the hidden one. */
function isPartOfCode(ir: Ir, needed: InstSet, inst: Inst): boolean {
  const parent = ir.parent(inst);
  return parent === Section.Globals ? needed.has(inst) : parent !== NONE && parent !== Section.Hidden;
}

function countResults(ir: Ir, type: Inst, counts: (inst: Inst) => boolean): number {
  let count = 0;
  forEachInModule(ir, (inst) => {
    if (ir.typeOf(inst) === type && counts(inst)) count++;
  });
  return count;
}

/** Whether it is an undecorated constant that means the same under either signedness. */
function isPlainNatural(ir: Ir, constant: Inst): boolean {
  return (
    ir.op(constant) === Op.Constant && ir.operand(constant, OpConstant.Value) >= 0 && !ir.decorations.any(constant)
  );
}

function isZeroVector(ir: Ir, needed: InstSet, constant: Inst): boolean {
  if (ir.op(constant) !== Op.ConstantComposite || !ir.types.isVector(ir.typeOf(constant))) return false;
  if (
    ir.decorations.any(constant) ||
    ir.uses.users(constant).some((user) => isPartOfCode(ir, needed, user) && !ir.blockOf(user))
  )
    return false;
  return ir.operands(constant).every((part) => ir.constants.bits(part) === 0n);
}
