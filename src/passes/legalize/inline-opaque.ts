import { callSitesOf, isExternallyVisible } from "../../analysis/call-graph.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { FunctionControl, StorageClass } from "../../spirv/enums.js";
import { OpFunction } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { refuse } from "../refusal.js";
import { Inliner } from "../rewrite/inline-call.js";

export const inlineOpaque = modulePass(
  {
    name: "inline-entry-points-opaque",
    summary:
      "Inlines the calls that pass or return images, samplers or structs of them. DontInline is honoured where " +
      "Vulkan allows the call as it is.",
    guarantees: true,
  },
  (ir, { options }) => {
    const wanted = new Set(ir.bodies().filter((fn) => shouldInline(ir, fn)));
    if (wanted.size === 0) return;
    const inliner = new Inliner(ir);
    const hasRoom = (): boolean => ir.handleBound < options.maxIdBound;
    const roots = new Set(ir.bodies().filter((fn) => isExternallyVisible(ir, fn)));
    for (const root of roots) {
      if (!ir.isEditable(root)) continue;
      for (const callee of inliner.inlineCalls(root, (_call, callee) => wanted.has(callee) && hasRoom()))
        roots.add(callee);
    }
    const left = [...roots].find(
      (fn) =>
        wanted.has(fn) && callSitesOf(ir, fn).some((call) => roots.has(ir.functionOf(call))) && !isAllowedCall(ir, fn),
    );
    const cause = hasRoom()
      ? "it is recursive or weak, nests too deeply or kills in a continue construct"
      : "the module would be too large";
    // Vulkan has its rule on handles only for shaders.
    if (left && ir.features.isStructured)
      refuse(ir, `a function that takes or returns a resource cannot be inlined: ${cause}`, left);
  },
);

/** The types of a function's result and parameters that are, hold or point to handles. */
function opaqueTypesOf(ir: Ir, fn: Fn): Inst[] {
  const { types } = ir;
  const isOpaque = (type: Inst): boolean =>
    types.contains(types.pointee(type) || type, (part) => ir.types.isHandle(part));
  return ir.operands(ir.operand(fn, OpFunction.FunctionType)).filter(isOpaque);
}

function isAllowedCall(ir: Ir, fn: Fn): boolean {
  return opaqueTypesOf(ir, fn).every((type) => ir.types.storageClass(type) === StorageClass.UniformConstant);
}

function shouldInline(ir: Ir, fn: Fn): boolean {
  const isKept = ir.literal(fn, OpFunction.FunctionControl) & FunctionControl.DontInline;
  return isKept ? !isAllowedCall(ir, fn) : opaqueTypesOf(ir, fn).length > 0;
}
