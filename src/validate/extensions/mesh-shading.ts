import type { Inst } from "../../ir/handles.js";
import { Decoration, ExecutionMode, Op, StorageClass } from "../../spirv/enums.js";
import type { RuleFamily, Validation } from "../context.js";
import { ANY, signature, UINT32, variableIn } from "../environment/expectations.js";
import { storageName } from "../environment/run.js";
import { entriesOf, entriesReaching, entryName, findMode, Stage } from "../stages/stages.js";

/** SPV_EXT_mesh_shader. Its modes and built-ins are with the others. */
export const meshShadingRules: RuleFamily = {
  instructions(on) {
    on(Op.EmitMeshTasksEXT, signature(ANY, UINT32, UINT32, UINT32, variableIn(StorageClass.TaskPayloadWorkgroupEXT)));
    on(Op.SetMeshOutputsEXT, signature(ANY, UINT32, UINT32));
    on(Op.SetMeshOutputsEXT, (v, inst) => {
      checkOutputCount(v, inst, 0, ExecutionMode.OutputVertices, "vertices");
      checkOutputCount(v, inst, 1, ExecutionMode.OutputPrimitivesEXT, "primitives");
    });
  },
  module(v) {
    const { ir } = v;
    for (const entry of ir.mayHaveDecoration(Decoration.PerPrimitiveEXT) ? entriesOf(v) : []) {
      if (!(entry.stage & (Stage.Fragment | Stage.MeshEXT))) continue;
      const storage = entry.stage === Stage.Fragment ? StorageClass.Input : StorageClass.Output;
      for (const variable of entry.interface) {
        if (ir.types.storageClass(ir.typeOf(variable)) === storage) continue;
        if (!ir.decorations.has(variable, Decoration.PerPrimitiveEXT)) continue;
        const message = `in ${entryName(v, entry)}, PerPrimitiveEXT is only for ${storageName(storage)} variables`;
        v.fault(variable, "decoration/storage", message);
      }
    }
  },
};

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
