import { callGraphOf } from "../../analysis/call-graph.js";
import { type EntryPoint, entryPoints } from "../../ir/entry-points.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { basePointer, memoryAccessOf } from "../../ir/pointers.js";
import { BuiltIn, Decoration, ExecutionModel, MemoryAccess, MemoryModel, Op } from "../../spirv/enums.js";
import { OpLoad } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import { modulePass } from "../pass.js";
import { splitCopyMemory } from "../rewrite/split-copy.js";

export const spreadVolatileSemantics = modulePass(
  {
    name: "spread-volatile-semantics",
    summary:
      "Marks as volatile the built-ins that can change during an invocation: subgroup ones in ray tracing stages, " +
      "and HelperInvocation from SPIR-V 1.6. Under the Vulkan memory model it marks their loads.",
    guarantees: true,
  },
  (ir) => {
    const graph = callGraphOf(ir);
    for (const entry of entryPoints(ir)) {
      for (const variable of entry.interface.filter((each) => canChange(ir, entry, each))) {
        if (ir.features.memoryModel === MemoryModel.Vulkan) markLoads(ir, variable, graph.reachableFrom([entry.fn]));
        else ir.decorations.add(variable, Decoration.Volatile);
      }
    }
  },
);

function canChange(ir: Ir, { model }: EntryPoint, variable: Inst): boolean {
  switch (ir.decorations.value(variable, Decoration.BuiltIn)) {
    case BuiltIn.HelperInvocation:
      return model === ExecutionModel.Fragment && ir.header.version >= Version.V1_6;
    case BuiltIn.RayTmaxKHR:
      return model === ExecutionModel.IntersectionKHR;
    case BuiltIn.SMIDNV:
    case BuiltIn.WarpIDNV:
    case BuiltIn.SubgroupSize:
    case BuiltIn.SubgroupLocalInvocationId:
    case BuiltIn.SubgroupEqMask:
    case BuiltIn.SubgroupGeMask:
    case BuiltIn.SubgroupGtMask:
    case BuiltIn.SubgroupLeMask:
    case BuiltIn.SubgroupLtMask:
      return (
        model >= ExecutionModel.RayGenerationKHR &&
        model <= ExecutionModel.CallableKHR &&
        model !== ExecutionModel.AnyHitKHR
      );
    default:
      return false;
  }
}

function markLoads(ir: Ir, variable: Inst, functions: ReadonlySet<Fn>): void {
  const pointers = [variable];
  for (const pointer of pointers) {
    for (const access of ir.uses.users(pointer)) {
      if (!functions.has(ir.functionOf(access))) continue;
      const user = ir.op(access) === Op.CopyMemory ? splitCopyMemory(ir, access) : access;
      if (basePointer(ir, user) === pointer) pointers.push(user);
      else if (ir.op(user) === Op.Load && !(memoryAccessOf(ir, user) & MemoryAccess.Volatile)) {
        ir.setOperands(user, [
          pointer,
          memoryAccessOf(ir, user) | MemoryAccess.Volatile,
          ...ir.operands(user, OpLoad.MemoryAccess + 1),
        ]);
      }
    }
  }
}
