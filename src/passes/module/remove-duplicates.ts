import { type Inst, NONE, Section } from "../../ir/handles.js";
import { mustBeUnique } from "../../ir/interner.js";
import type { Ir } from "../../ir/ir.js";
import { forEachInModule } from "../../ir/traversal.js";
import { identityOfType } from "../../legality/forms.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { isConstantOp, isTypeOp, Trait, traitsOf } from "../../spirv/opcodes.js";
import { OpCopyLogical } from "../../spirv/operand-names.js";
import { hashStep } from "../../spirv/random.js";
import { wholeModulePass } from "../rewrite/whole-module.js";

export const removeDuplicates = wholeModulePass(
  {
    name: "remove-duplicates",
    summary: "Merges repeated capabilities, extensions, imports, decorations, types and constants.",
  },
  (ir) => {
    for (const section of [Section.Capabilities, Section.Extensions, Section.Imports]) {
      mergeRepeats(ir, section, () => true);
    }
    mergeRepeats(ir, Section.Globals, (inst) => isMergeableType(ir, inst) || isMergeableConstant(ir, inst));
    mergeRepeats(ir, Section.Annotations, (inst) => (traitsOf(ir.op(inst)) & Trait.Annotation) !== 0);
  },
);

export const unifyConstants = wholeModulePass(
  { name: "unify-const", summary: "Merges constants that have the same type, value and decorations." },
  // Two types that differed only in which of two equal constants they named may not both remain (§2.8).
  (ir) => mergeRepeats(ir, Section.Globals, (inst) => isMergeableConstant(ir, inst) || mustBeUnique(ir.op(inst))),
);

function isMergeableType(ir: Ir, inst: Inst): boolean {
  if (!isTypeOp(ir.op(inst)) || ir.op(ir.next(inst)) === Op.TypeStructContinuedINTEL) return false;
  return !ir.types.isPointer(inst) || !ir.uses.users(inst).some((user) => ir.op(user) === Op.TypeForwardPointer);
}

function isMergeableConstant(ir: Ir, inst: Inst): boolean {
  const next = ir.op(ir.next(inst));
  if (next === Op.ConstantCompositeContinuedINTEL || next === Op.SpecConstantCompositeContinuedINTEL) return false;
  return isConstantOp(ir.op(inst)) && !ir.decorations.has(inst, Decoration.SpecId);
}

/** Replaces each instruction of a section by the first that has the same form and decorations. */
export function mergeRepeats(ir: Ir, section: Section, isMergeable: (inst: Inst) => boolean): void {
  const firsts = new Map<string, Inst>();
  const replacements = new Map<Inst, Inst>();
  // Keys are dear and repeats are rare, so an instruction gets its key only once another has its hash.
  const firstOfHash = new Map<number, Inst>();
  for (const inst of ir.children(section)) {
    if (!isMergeable(inst)) continue;
    const hash = hashOf(ir, inst, replacements);
    const earlier = firstOfHash.get(hash);
    firstOfHash.set(hash, earlier === undefined ? inst : NONE);
    if (earlier === undefined) continue;
    if (earlier) firsts.set(keyOf(ir, earlier, replacements), earlier);
    const key = keyOf(ir, inst, replacements);
    const first = firsts.get(key);
    if (first) replacements.set(inst, first);
    else firsts.set(key, inst);
  }
  if (replacements.size === 0) return;
  if (section === Section.Globals) replaceResultTypes(ir, replacements);
  for (const [inst, first] of replacements) ir.replace(inst, first);
}

function mergedWord(ir: Ir, inst: Inst, index: number, replacements: ReadonlyMap<Inst, Inst>): number {
  const word = ir.operand(inst, index);
  return (ir.isIdOperand(inst, index) && replacements.get(word)) || word;
}

function hashOf(ir: Ir, inst: Inst, replacements: ReadonlyMap<Inst, Inst>): number {
  let hash = hashStep(hashStep(0, ir.op(inst)), replacements.get(ir.typeOf(inst)) ?? ir.typeOf(inst));
  for (let i = 0; i < ir.operandCount(inst); i++) hash = hashStep(hash, mergedWord(ir, inst, i, replacements));
  return hash;
}

function keyOf(ir: Ir, inst: Inst, replacements: ReadonlyMap<Inst, Inst>): string {
  const wordsOf = (owner: Inst, from: number): number[] =>
    ir.operands(owner, from).map((_, i) => mergedWord(ir, owner, from + i, replacements));
  const decorations = new Set([
    ...ir.decorations.all(inst).map((each) => `${wordsOf(each, 1)}`),
    ...ir.decorations
      .ofMembers(inst)
      .map(
        ({ member, decoration }) => `${member}:${wordsOf(decoration, ir.decorations.parameterIndex(decoration) - 1)}`,
      ),
  ]);
  const type = replacements.get(ir.typeOf(inst)) ?? ir.typeOf(inst);
  return [ir.op(inst), type, wordsOf(inst, 0), identityOfType(ir, inst), ...[...decorations].sort()].join(";");
}

/** One walk for all the types: result types have no use lists. */
function replaceResultTypes(ir: Ir, replacements: ReadonlyMap<Inst, Inst>): void {
  const merged = (type: Inst): Inst => replacements.get(type) ?? type;
  forEachInModule(ir, (inst) => {
    ir.setType(inst, merged(ir.typeOf(inst)));
    // OpCopyLogical must change the type.
    if (
      ir.op(inst) === Op.CopyLogical &&
      merged(ir.typeOf(ir.operand(inst, OpCopyLogical.Operand))) === ir.typeOf(inst)
    ) {
      ir.rewrite(inst, Op.CopyObject, ir.operands(inst));
    }
  });
}
