import { type Inst, Section } from "../../ir/handles.js";
import { storageOf } from "../../ir/pointers.js";
import { forEachWithin } from "../../ir/traversal.js";
import { Capability, Decoration, ExecutionMode, Op, StorageClass } from "../../spirv/enums.js";
import { OpLoad, OpSetMeshOutputsEXT, Parameter } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { dataTypeOf, standalone, storageName } from "../environment/run.js";
import { signature } from "../operations/expect.js";
import { VENDOR_TYPE } from "../operations/rare-operations.js";
import { onOperation } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { entriesOf, entriesReaching, entryName, entryOutside, findMode, Stage } from "../stages/stages.js";
import { isArrayType } from "../types/type-facts.js";

/** SPV_EXT_mesh_shader. Its modes and built-ins are with the others. */
export const meshShadingRules: RuleFamily = {
  rareInstructions(on) {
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
      checkOutputCount(v, inst, OpSetMeshOutputsEXT.VertexCount, ExecutionMode.OutputVertices, "vertices");
      checkOutputCount(v, inst, OpSetMeshOutputsEXT.PrimitiveCount, ExecutionMode.OutputPrimitivesEXT, "primitives");
    });
  },
  module(v) {
    if (!v.ir.features.has(Capability.MeshShadingEXT)) return;
    for (const entry of entriesOf(v)) {
      for (const variable of entry.interface) {
        if (entry.stage === Stage.MeshEXT) checkInterface(v, variable);
        else if (entry.stage === Stage.Fragment) checkPerPrimitive(v, variable, StorageClass.Input);
      }
    }
    forEachWithin(v.ir, Section.Functions, (inst) => checkOutputIsNotRead(v, inst));
  },
};

function checkOutputIsNotRead(v: Validation, inst: Inst): void {
  const { ir } = v;
  if (ir.op(inst) !== Op.Load || storageOf(ir, ir.operand(inst, OpLoad.Pointer)) !== StorageClass.Output) return;
  const entry = entryOutside(v, inst, ~Stage.MeshEXT);
  if (!entry) return;
  v.fault(inst, "mesh/output", `${entryName(v, entry)} cannot read its outputs`, standalone(v, "MeshEXT-07107"));
}

function checkPerPrimitive(v: Validation, variable: Inst, storage: StorageClass): void {
  if (storageOf(v.ir, variable) === storage || !v.ir.decorations.has(variable, Decoration.PerPrimitiveEXT)) return;
  v.fault(
    variable,
    "decoration/storage",
    `in this stage, PerPrimitiveEXT is only for ${storageName(storage)} variables`,
  );
}

function checkInterface(v: Validation, variable: Inst): void {
  const { ir } = v;
  if (storageOf(ir, variable) !== StorageClass.Output) checkPerPrimitive(v, variable, StorageClass.Output);
  else if (!isArrayType(ir, dataTypeOf(ir, variable)) && !ir.decorations.has(variable, Decoration.BuiltIn)) {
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
    if (!limit || count <= ir.literal(limit, Parameter.First)) continue;
    v.fault(
      inst,
      "mesh/output-count",
      `${count} ${what} are more than the ${ir.literal(limit, Parameter.First)} that ${entryName(v, entry)} declares`,
    );
  }
}
