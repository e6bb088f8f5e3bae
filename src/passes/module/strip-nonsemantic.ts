import { Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { Trait, traitsOf } from "../../spirv/opcodes.js";
import { Version } from "../../spirv/version.js";
import { liftDebugInfo } from "../debug/lift.js";
import { lowerDebugInfo } from "../debug/lower.js";
import { eraseNonSemantic } from "../debug/strip-debug.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { removeExtensions } from "./extensions.js";

export const stripNonSemantic = wholeModulePass(
  {
    name: "strip-nonsemantic",
    summary: "Removes reflection decorations and the instructions of every NonSemantic set.",
    guarantees: true,
  },
  strip,
);

export const stripReflect = wholeModulePass(
  { name: "strip-reflect", summary: "The former name of --strip-nonsemantic.", guarantees: true },
  strip,
);

function strip(ir: Ir): void {
  stripReflection(ir);
  stripInstructions(ir);
  removeExtensions(ir, ["SPV_GOOGLE_user_type", "SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction"]);
}

function stripReflection(ir: Ir): void {
  const kept = new Set<Op>();
  for (const inst of ir.children(Section.Annotations)) {
    const op = ir.op(inst);
    if (!(traitsOf(op) & Trait.Annotation)) continue;
    const kind = ir.decorations.kindOf(inst);
    if (kind === Decoration.UserSemantic || kind === Decoration.UserTypeGOOGLE || kind === Decoration.CounterBuffer) {
      ir.erase(inst);
    } else kept.add(op);
  }
  // In early versions, only these extensions allow decorations that take a string or an id.
  const keepsStrings = kept.has(Op.DecorateString) || kept.has(Op.MemberDecorateString);
  if (!keepsStrings) removeExtensions(ir, ["SPV_GOOGLE_decorate_string"]);
  const { version } = ir.header;
  const needsHlsl = (keepsStrings && version < Version.V1_4) || (kept.has(Op.DecorateId) && version < Version.V1_2);
  if (!needsHlsl) removeExtensions(ir, ["SPV_GOOGLE_hlsl_functionality1"]);
}

function stripInstructions(ir: Ir): void {
  const imports = ir.children(Section.Imports).filter((inst) => ir.syntax.importOf(inst)?.isNonSemantic);
  if (imports.length === 0) return;
  lowerDebugInfo(ir);
  eraseNonSemantic(
    ir,
    imports.flatMap((set) => ir.uses.users(set)),
  );
  for (const set of imports) if (!ir.hasUses(set)) ir.erase(set);
  liftDebugInfo(ir);
}
