import { Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { Trait, traitsOf } from "../../spirv/opcodes.js";
import { liftDebugInfo } from "../debug/lift.js";
import { lowerDebugInfo } from "../debug/lower.js";
import { eraseDebugInsts } from "../debug/strip-debug.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { removeExtensions } from "./extensions.js";

export const stripNonSemantic = wholeModulePass(
  {
    name: "strip-nonsemantic",
    summary: "Removes reflection decorations and the instructions of every NonSemantic set.",
  },
  strip,
);

export const stripReflect = wholeModulePass(
  { name: "strip-reflect", summary: "The former name of --strip-nonsemantic." },
  strip,
);

function strip(ir: Ir): void {
  stripReflection(ir);
  stripInstructions(ir);
  removeExtensions(ir, [
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
  ]);
}

function stripReflection(ir: Ir): void {
  let keepsStrings = false;
  for (const inst of ir.children(Section.Annotations)) {
    const op = ir.op(inst);
    if (!(traitsOf(op) & Trait.Annotation)) continue;
    const kind = ir.decorations.kindOf(inst);
    if (kind === Decoration.UserSemantic || kind === Decoration.UserTypeGOOGLE || kind === Decoration.CounterBuffer) {
      ir.erase(inst);
    } else keepsStrings ||= op === Op.DecorateString || op === Op.MemberDecorateString;
  }
  if (!keepsStrings) removeExtensions(ir, ["SPV_GOOGLE_decorate_string"]);
}

function stripInstructions(ir: Ir): void {
  const imports = ir.children(Section.Imports).filter((inst) => ir.importOf(inst)?.isNonSemantic);
  if (imports.length === 0) return;
  lowerDebugInfo(ir);
  eraseDebugInsts(
    ir,
    imports.flatMap((set) => ir.users(set)),
  );
  for (const set of imports) if (!ir.hasUses(set)) ir.erase(set);
  liftDebugInfo(ir);
}
