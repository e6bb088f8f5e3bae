import { type Inst, Section } from "../../ir/handles.js";
import { storageOf } from "../../ir/pointers.js";
import { forEachWithin } from "../../ir/traversal.js";
import { Decoration, ExecutionMode, Op, StorageClass } from "../../spirv/enums.js";
import type { RuleFamily, Validation } from "../context.js";
import { dataTypeOf, standalone } from "../environment/run.js";
import { signature } from "../operations/expect.js";
import { VENDOR_TYPE } from "../operations/rare-operations.js";
import { onOperation } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import {
  entriesOf,
  entriesReaching,
  entryName,
  entryOutside,
  findMode,
  Stage,
  stagesOfModule,
} from "../stages/stages.js";
import { isArrayType } from "../types/type-facts.js";

/** SPV_EXT_mesh_shader. Its modes and built-ins are with the others. */
export const meshShadingRules: RuleFamily = {
  instructions(on) {
    on(
      Op.EmitMeshTasksEXT,
      signature(undefined, is.UINT32, is.UINT32, is.UINT32, is.variableIn(StorageClass.TaskPayloadWorkgroupEXT)),
    );
    on(Op.SetMeshOutputsEXT, signature(undefined, is.UINT32, is.UINT32));
    on(
      Op.WritePackedPrimitiveIndices4x8NV,
      onOperation((operation) => operation.matches(VENDOR_TYPE, [undefined, is.INT32, is.INT32])),
    );
    on(Op.SetMeshOutputsEXT, (v, inst) => {
      checkOutputCount(v, inst, 0, ExecutionMode.OutputVertices, "vertices");
      checkOutputCount(v, inst, 1, ExecutionMode.OutputPrimitivesEXT, "primitives");
    });
  },
  module(v) {
    if (!(stagesOfModule(v) & Stage.MeshEXT)) return;
    forEachWithin(v.ir, Section.Functions, (inst) => {
      if (v.ir.op(inst) !== Op.Load || storageOf(v.ir, v.ir.operand(inst, 0)) !== StorageClass.Output) return;
      const entry = entryOutside(v, inst, ~Stage.MeshEXT);
      if (entry)
        v.fault(inst, "mesh/output", `${entryName(v, entry)} cannot read its outputs`, standalone(v, "MeshEXT-07107"));
    });
    for (const entry of entriesOf(v)) {
      if (entry.stage === Stage.MeshEXT) for (const variable of entry.interface) checkInterface(v, variable);
    }
  },
};

function checkInterface(v: Validation, variable: Inst): void {
  const { ir } = v;
  if (storageOf(ir, variable) !== StorageClass.Output) {
    if (!ir.decorations.has(variable, Decoration.PerPrimitiveEXT)) return;
    v.fault(variable, "decoration/storage", "in a mesh shader, PerPrimitiveEXT is only for Output variables");
  } else if (!isArrayType(ir, dataTypeOf(ir, variable)) && !ir.decorations.has(variable, Decoration.BuiltIn)) {
    v.fault(
      variable,
      "mesh/output",
      `${v.name(variable)} must be an array, with an element for each vertex or primitive`,
    );
  }
}

function checkOutputCount(v: Validation, inst: Inst, index: number, mode: ExecutionMode, what: string): void {
  const { ir } = v;
  const count = ir.constants.index(ir.operand(inst, index)) ?? 0;
  for (const entry of entriesReaching(v, inst)) {
    const limit = findMode(v, entry, mode);
    if (!limit || count <= ir.literal(limit, 2)) continue;
    v.fault(
      inst,
      "mesh/output-count",
      `${count} ${what} are more than the ${ir.literal(limit, 2)} that ${entryName(v, entry)} declares`,
    );
  }
}
