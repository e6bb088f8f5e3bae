import type { Inst } from "../../ir/handles.js";
import { Capability, Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { OpVariable } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { decorationName } from "../decorations/names.js";
import { dataTypeOf, standalone, storageName } from "../environment/run.js";
import { type Entry, entriesOf, entryName, Stage } from "../stages/stages.js";
import { isArrayType, membersOf } from "../types/type-facts.js";
import { isInputOrOutput, STAGES_WITH_LOCATIONS } from "./locations.js";

const INTERPOLATIONS = [Decoration.Flat, Decoration.NoPerspective, Decoration.Sample, Decoration.Centroid];

/** Interpolation and the other decorations that depend on which stage an input or output belongs to. */
export const interpolationRules: RuleFamily = {
  module(v) {
    for (const entry of entriesOf(v)) {
      for (const variable of entry.interface) {
        if (!isInputOrOutput(v, variable)) continue;
        checkOffsets(v, entry, variable);
        if (v.isVulkan) checkVariable(v, entry, variable);
      }
    }
  },
};

/** On an interface, Offset places an output in a transform feedback buffer. */
function checkOffsets(v: Validation, entry: Entry, variable: Inst): void {
  const { ir } = v;
  const type = dataTypeOf(ir, variable);
  // SPV_NV_mesh_shader lays out task memory with offsets.
  if (ir.op(type) !== Op.TypeStruct || ir.features.has(Capability.MeshShadingNV)) return;
  if (!membersOf(v, type).any(Decoration.Offset) && !ir.decorations.has(type, Decoration.Offset)) return;
  const isOutput = ir.literal(variable, OpVariable.StorageClass) === StorageClass.Output;
  if (isOutput && ir.features.has(Capability.TransformFeedback)) return;
  const message = `${v.name(variable)} of ${entryName(v, entry)} is no transform feedback output, so its members cannot have an Offset`;
  v.fault(variable, "interface/offset", message, standalone(v, isOutput ? "Offset-04716" : "Offset-12509"));
}

function checkVariable(v: Validation, entry: Entry, variable: Inst): void {
  const { ir } = v;
  const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
  const type = dataTypeOf(ir, variable);
  const isInput = storage === StorageClass.Input;
  const isFragmentInput = isInput && entry.stage === Stage.Fragment;
  const has = (kind: Decoration): boolean => ir.decorations.has(variable, kind);
  const misplaced = entry.stage === (isInput ? Stage.Vertex : Stage.Fragment) ? INTERPOLATIONS.find(has) : undefined;
  if (misplaced !== undefined) {
    const message = `an ${storageName(storage)} of ${entryName(v, entry)} cannot be ${decorationName(misplaced)}`;
    v.fault(variable, "interpolation/stage", message, standalone(v, isInput ? "Flat-06202" : "Flat-06201"));
  }
  if (!(entry.stage & STAGES_WITH_LOCATIONS)) return;
  if (entry.stage !== Stage.Fragment && has(Decoration.Index) && !has(Decoration.BuiltIn)) {
    v.fault(
      variable,
      "interface/index",
      `Index is only for fragment outputs, but ${entryName(v, entry)} lists ${v.name(variable)}`,
    );
  }
  if (has(Decoration.PerVertexKHR)) {
    if (has(Decoration.BuiltIn)) return;
    if (!isFragmentInput) {
      const message = `PerVertexKHR is only for fragment inputs, but ${entryName(v, entry)} lists ${v.name(variable)}`;
      v.fault(variable, "interpolation/stage", message, standalone(v, "PerVertexKHR-06777"));
    } else if (!isArrayType(ir, type)) {
      const message = `${v.name(variable)} is PerVertexKHR, so it must be an array`;
      v.fault(variable, "interpolation/per-vertex", message, standalone(v, "Input-06778"));
    }
  } else if (
    isFragmentInput &&
    (ir.types.isInt(ir.types.scalarOf(type)) || (ir.types.isFloat(type) && ir.types.width(type) === 64))
  ) {
    if (has(Decoration.Flat)) return;
    const message = `the fragment input ${v.name(variable)} holds integers or 64-bit floats, so it must be Flat`;
    v.fault(variable, "interpolation/flat", message, standalone(v, "Flat-04744"));
  }
}
