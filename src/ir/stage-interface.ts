import { Decoration, ExecutionModel, Op, StorageClass } from "../spirv/enums.js";
import type { Inst } from "./handles.js";
import type { ReadonlyIr } from "./ir.js";
import { blockTypeOf, storageOf } from "./pointers.js";

export function isMeshModel(model: ExecutionModel): boolean {
  return model === ExecutionModel.MeshEXT || model === ExecutionModel.MeshNV;
}

/** Whether all invocations of a patch or a workgroup write and read the same outputs. */
export function sharesOutputs(model: ExecutionModel): boolean {
  return model === ExecutionModel.TessellationControl || isMeshModel(model);
}

/** Whether an input or output is an array over vertices or primitives, whose outer level takes no locations. */
export function isArrayedByVertex(ir: ReadonlyIr, model: ExecutionModel, variable: Inst): boolean {
  const { decorations } = ir;
  if (ir.op(ir.types.pointee(ir.typeOf(variable))) !== Op.TypeArray) return false;
  const has = (kind: Decoration): boolean =>
    decorations.has(variable, kind) || Boolean(decorations.findOnMember(blockTypeOf(ir, variable), 0, kind));
  const isInput = storageOf(ir, variable) === StorageClass.Input;
  if (model === ExecutionModel.Fragment) return has(Decoration.PerVertexKHR);
  if (has(Decoration.Patch)) return false;
  if (isMeshModel(model)) return !isInput;
  if (model === ExecutionModel.TessellationControl) return true;
  return isInput && (model === ExecutionModel.TessellationEvaluation || model === ExecutionModel.Geometry);
}
