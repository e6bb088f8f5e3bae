import { isExternallyVisible } from "../../analysis/call-graph.js";
import { isHandleType } from "../../ir/effects.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { FunctionControl, StorageClass } from "../../spirv/enums.js";
import { OpFunction } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { Inliner } from "../rewrite/inline-call.js";

export const inlineOpaque = modulePass(
  {
    name: "inline-entry-points-opaque",
    summary:
      "Inlines the calls that pass or return images, samplers or structs of them. DontInline is honoured where " +
      "Vulkan allows the call as it is.",
  },
  (ir, { options, warn }) => {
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
    if (!hasRoom()) warn("limit/inlining", "calls may stay, because inlining them would make the module too large");
  },
);

function shouldInline(ir: Ir, fn: Fn): boolean {
  const { types } = ir;
  const isOpaque = (type: Inst): boolean =>
    types.contains(types.pointee(type) || type, (part) => isHandleType(ir, part));
  const opaque = ir.operands(ir.operand(fn, OpFunction.FunctionType)).filter(isOpaque);
  if (!(ir.literal(fn, OpFunction.FunctionControl) & FunctionControl.DontInline)) return opaque.length > 0;
  return opaque.some((type) => types.storageClass(type) !== StorageClass.UniformConstant);
}
