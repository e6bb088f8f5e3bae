import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { wordCount } from "../../ir/traversal.js";
import { Op } from "../../spirv/enums.js";
import { parameterDecorations } from "./parameters.js";
import type { Plan } from "./plan.js";

/** The sizes, in words, of what a call is made of. */
export const Words = {
  /** OpFunctionCall, without its arguments. */
  Call: 4,
  /** OpCompositeExtract of one member. */
  Extract: 5,
  /** OpFunction, OpLabel, OpReturn and OpFunctionEnd. */
  Function: 9,
  Parameter: 3,
  Decoration: 3,
  Label: 2,
} as const;

/** The words that go when an instruction goes: its own, and those of its decorations. */
export function codeWords(ir: Ir, inst: Inst): number {
  let words = wordCount(ir, inst);
  if (ir.uses.firstWeak(inst)) for (const decoration of ir.decorations.all(inst)) words += wordCount(ir, decoration);
  return words;
}

/** The words of a function beside its code and its types. */
export function frameWords(inputs: number, outputs: number): number {
  return Words.Function + inputs * Words.Parameter + Math.min(outputs, 1) + (outputs > 1 ? 3 + outputs : 0);
}

/** How many words smaller the module is once a plan is carried out and the dead code is removed. */
export function savingOf(ir: Ir, plan: Plan): number {
  const { sites, inputs, outputs } = plan;
  const [{ body, rebuiltInputs }] = sites;
  const wordsOf = (insts: readonly Inst[]): number => insts.reduce((sum, inst) => sum + codeWords(ir, inst), 0);
  const code = wordsOf(body.insts.slice(rebuiltInputs)) - Words.Label;
  let saving = -wordsOf(body.insts) + Words.Label - frameWords(inputs.length, outputs.length) - typeWords(ir, plan);
  for (const input of inputs) saving -= Words.Decoration * parameterDecorations(ir, input.values).length;
  for (const site of sites) {
    const isOnlyUsedHere = (inst: Inst): boolean => !site.body.isUsedOutside(inst);
    saving += code + wordsOf(site.body.insts.slice(0, rebuiltInputs).filter(isOnlyUsedHere));
    saving -= Words.Call + inputs.length + wordsOf(site.rebuiltOutputs);
    if (outputs.length > 1) saving -= Words.Extract * site.outputs.length;
  }
  return saving;
}

/** The words of the types that the function needs and the module lacks. */
function typeWords(ir: Ir, { sites, inputs, outputs }: Plan): number {
  const results = outputs.map((place) => ir.typeOf(sites[0].body.insts[place]));
  const parameters = inputs.map((input) => ir.typeOf(input.values[0]));
  const result =
    results.length === 1 ? results[0] : ir.findInterned(results.length ? Op.TypeStruct : Op.TypeVoid, NONE, results);
  if (result && ir.findInterned(Op.TypeFunction, NONE, [result, ...parameters])) return 0;
  return 3 + parameters.length + (result ? 0 : 2 + results.length);
}
