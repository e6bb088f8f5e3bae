import { type Inst, PseudoOp, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { forEachInModule } from "../../ir/traversal.js";
import { Op } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import { OpName, OpSource } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { refuse } from "../refusal.js";
import { isDebugInst, isDebugSet } from "./debug-insts.js";
import { lowerDebugInfo } from "./lower.js";
import { reflectedTargets } from "./reflection-names.js";

export const stripDebug = modulePass(
  {
    name: "strip-debug",
    summary: "Removes names, source text, line information and the debug-information instruction sets.",
  },
  (ir) => strip(ir, () => false),
);

export const stripDebugKeepReflection = modulePass(
  {
    name: "strip-debug-keep-reflection",
    summary:
      "Like --strip-debug, but keeps the names that reflection reports: those of resources, inputs, outputs and " +
      "specialization constants, and of their types and members.",
  },
  (ir) => {
    const reflected = reflectedTargets(ir);
    // The source language tells SPIRV-Cross whether a storage buffer goes by its own name or by its type's.
    const sources = ir.children(Section.Sources).filter((inst) => ir.op(inst) === Op.Source);
    const language = sources.at(-1);
    if (language && ir.operandCount(language) > OpSource.File)
      ir.setOperands(language, ir.operands(language).slice(0, OpSource.File));
    const isReflected = (inst: Inst): boolean =>
      ir.parent(inst) === Section.Names && reflected.has(ir.operand(inst, OpName.Target));
    strip(ir, (inst) => inst === language || isReflected(inst));
  },
);

function strip(ir: Ir, stays: (inst: Inst) => boolean): void {
  lowerDebugInfo(ir);
  const doomed: Inst[] = [];
  forEachInModule(ir, (inst) => {
    if (isDebugOnly(ir, inst) && !stays(inst)) doomed.push(inst);
  });
  eraseNonSemantic(ir, doomed);
  for (const inst of [...ir.children(Section.Sources), ...ir.children(Section.Imports)]) {
    if (ir.op(inst) !== Op.String && !isDebugSet(ir.syntax.importOf(inst)?.set)) continue;
    if (ir.uses.users(inst).some((user) => ir.op(user) !== PseudoOp.Pin)) continue;
    refuseIfPinned(ir, inst);
    ir.erase(inst);
  }
}

function refuseIfPinned(ir: Ir, inst: Inst): void {
  if (ir.hasUnknownWords && ir.uses.users(inst).some((user) => ir.op(user) === PseudoOp.Pin))
    refuse(ir, "this cannot be stripped, since words outside the grammar may refer to it", inst);
}

function isNonSemantic(ir: Ir, inst: Inst): boolean {
  return isDebugInst(ir, inst) || ir.syntax.extSetOf(inst) === ExtSet.OtherNonSemantic;
}

function isDebugOnly(ir: Ir, inst: Inst): boolean {
  const [op, parent] = [ir.op(inst), ir.parent(inst)];
  if (parent === Section.Sources) return op !== Op.String;
  if (parent === Section.Names || parent === Section.Processed) return true;
  return op === Op.Line || op === Op.NoLine || isDebugInst(ir, inst);
}

/** Erases instructions without meaning, those of their kind that refer to them, and the constants that only they used. */
export function eraseNonSemantic(ir: Ir, insts: readonly Inst[]): void {
  const doomed = new Set(insts);
  for (const inst of doomed) {
    refuseIfPinned(ir, inst);
    for (const user of ir.uses.users(inst)) {
      if (!isNonSemantic(ir, user)) refuse(ir, "this instruction needs one that is to be stripped", user);
      doomed.add(user);
    }
  }
  for (const inst of doomed) {
    const operands = ir.operands(inst).filter((_, index) => ir.isIdOperand(inst, index));
    const isName = ir.parent(inst) === Section.Names;
    ir.erase(inst);
    for (const def of isName ? [] : operands) {
      const isConstant = ir.op(def) === Op.Undef ? ir.isGlobal(def) : ir.constants.isKnown(def);
      if (isConstant && !ir.hasUses(def) && !ir.decorations.any(def)) doomed.add(def);
    }
  }
}
