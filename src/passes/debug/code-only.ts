// Debug information brings constants and types with it. A decision by size must not see those, or it would change the code.
import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowSet, type InstSet, withTables } from "../../ir/tables.js";
import { forEachWithin, wordCount, wordsWithin } from "../../ir/traversal.js";
import { Op } from "../../spirv/enums.js";
import { isConstantOp, isTypeOp } from "../../spirv/opcodes.js";
import { OpDecorate } from "../../spirv/operand-names.js";
import { isDebugInst } from "./debug-insts.js";

/** The globals that are there for the sake of the code: not those that are unused, or that only debug information uses. */
export function codeGlobals(ir: Ir): InstSet {
  const needed = borrowSet();
  const noteOperands = (inst: Inst): void => {
    needed.add(ir.typeOf(inst));
    for (let i = 0; i < ir.operandCount(inst); i++) if (ir.isIdOperand(inst, i)) needed.add(ir.operand(inst, i));
  };
  forEachWithin(ir, Section.ExecutionModes, noteOperands);
  forEachWithin(ir, Section.Functions, noteOperands);
  for (let inst = ir.last(Section.Globals); inst; inst = ir.prev(inst)) {
    const op = ir.op(inst);
    const isOnDemand = isTypeOp(op) || isConstantOp(op) || op === Op.Undef || op === Op.Line || op === Op.NoLine;
    if (!isOnDemand && !isDebugInst(ir, inst)) needed.add(inst);
    if (needed.has(inst)) noteOperands(inst);
  }
  return needed;
}

/** A size in words that stripping does not change: that of the functions, their globals and the decorations. */
export function wordsOfCode(ir: Ir): number {
  return withTables(() => {
    const needed = codeGlobals(ir);
    let words = wordsWithin(ir, Section.Functions) + wordsWithin(ir, Section.EntryPoints);
    for (let inst = ir.first(Section.Globals); inst; inst = ir.next(inst)) {
      if (needed.has(inst)) words += wordCount(ir, inst);
    }
    for (let inst = ir.first(Section.Annotations); inst; inst = ir.next(inst)) {
      const target = ir.operandCount(inst) > 0 ? ir.operand(inst, OpDecorate.Target) : inst;
      if (needed.has(target) || !ir.isGlobal(target)) words += wordCount(ir, inst);
    }
    return words;
  });
}
