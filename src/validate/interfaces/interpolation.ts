import type { Inst } from "../../ir/handles.js";
import { Decoration, StorageClass } from "../../spirv/enums.js";
import type { RuleFamily, Validation } from "../context.js";
import { decorationName } from "../decorations/names.js";
import { dataTypeOf, standalone, storageName } from "../environment/run.js";
import { Holds, holds, isArrayType, membersOf, withoutArrays } from "../environment/type-facts.js";
import { type Entry, entriesOf, entryName, Stage } from "../stages/stages.js";
import { isInputOrOutput } from "./locations.js";

const INTERPOLATIONS = [Decoration.Flat, Decoration.NoPerspective, Decoration.Sample, Decoration.Centroid];

/** How the inputs and outputs of each Vulkan stage can be interpolated. */
export const interpolationRules: RuleFamily = {
  module(v) {
    for (const entry of v.isVulkan ? entriesOf(v) : []) {
      for (const variable of entry.interface) if (isInputOrOutput(v, variable)) checkVariable(v, entry, variable);
    }
  },
};

function checkVariable(v: Validation, entry: Entry, variable: Inst): void {
  const { ir } = v;
  const storage: StorageClass = ir.literal(variable, 0);
  const type = dataTypeOf(ir, variable);
  const isInput = storage === StorageClass.Input;
  const isFragmentInput = isInput && entry.stage === Stage.Fragment;
  const has = (kind: Decoration): boolean => ir.decorations.has(variable, kind) || membersOf(v, type).any(kind);
  const misplaced = entry.stage === (isInput ? Stage.Vertex : Stage.Fragment) ? INTERPOLATIONS.find(has) : undefined;
  if (misplaced !== undefined) {
    const message = `an ${storageName(storage)} of ${entryName(v, entry)} cannot be ${decorationName(misplaced)}`;
    v.fault(variable, "interpolation/stage", message, standalone(v, isInput ? "Flat-06202" : "Flat-06201"));
  }
  if (ir.decorations.has(variable, Decoration.PerVertexKHR)) {
    if (!isFragmentInput) {
      const message = `PerVertexKHR is only for fragment inputs, but ${entryName(v, entry)} lists ${v.name(variable)}`;
      v.fault(variable, "interpolation/stage", message, standalone(v, "PerVertexKHR-06777"));
    } else if (!isArrayType(ir, type)) {
      const message = `${v.name(variable)} is PerVertexKHR, so it must be an array`;
      v.fault(variable, "interpolation/per-vertex", message, standalone(v, "Input-06778"));
    }
  } else if (isFragmentInput && ir.types.width(type) > 0 && holds(v, withoutArrays(v, type), Holds.Uninterpolable)) {
    if (has(Decoration.Flat)) return;
    const message = `the fragment input ${v.name(variable)} holds integers or 64-bit floats, so it must be Flat`;
    v.fault(variable, "interpolation/flat", message, standalone(v, "Flat-04744"));
  }
}
