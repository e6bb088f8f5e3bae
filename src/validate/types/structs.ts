import { TypeTable } from "../../analysis/type-table.js";
import type { Inst } from "../../ir/handles.js";
import { Capability, Op } from "../../spirv/enums.js";
import type { RuleFamily, Validation } from "../context.js";
import { perRun, standalone } from "../environment/run.js";
import { Holds, holds, isBlockType } from "./type-facts.js";

/** The members of structs (§3.3.6), and the limits on them (§2.17). */
export const structRules: RuleFamily = {
  instructions(on) {
    on(Op.TypeStruct, (v, struct) => {
      checkLimits(v, struct);
      for (let i = 0; i < v.ir.operandCount(struct); i++) checkMember(v, struct, i);
    });
  },
};

const depths = perRun(
  ({ ir }) =>
    new TypeTable<number>(ir, 0, (type, table) => {
      if (ir.op(type) !== Op.TypeStruct) return 0;
      return 1 + ir.operands(type).reduce((deepest, member) => Math.max(deepest, table.get(member)), 0);
    }),
);

function checkLimits(v: Validation, struct: Inst): void {
  const { structMembers, structDepth } = v.limits;
  const count = v.ir.operandCount(struct);
  if (count > structMembers)
    v.fault(struct, "limit/struct-members", `a struct can have ${structMembers} members, not ${count}`);
  if (depths(v).get(struct) === structDepth + 1) {
    v.fault(struct, "limit/struct-depth", `structs are nested more than ${structDepth} deep`);
  }
}

function checkMember(v: Validation, struct: Inst, index: number): void {
  const { ir } = v;
  const member = ir.operand(struct, index);
  if (ir.types.isScalar(member) || ir.types.isVector(member)) return;
  const reject = (problem: string, rule?: string): void =>
    v.fault(struct, "type/member", `member ${index} of ${v.name(struct)} ${problem}`, standalone(v, rule));
  if (ir.types.isVoid(member)) reject("cannot be void");
  if (isBlockType(ir, struct) && holds(v, member, Holds.Block))
    reject("is or holds a block, but blocks cannot be nested");
  if (!v.isVulkan) return;
  if (ir.op(member) === Op.TypeRuntimeArray) {
    const rule = "OpTypeRuntimeArray-04680";
    if (index < ir.operandCount(struct) - 1)
      reject("is a runtime array, which in Vulkan must be the last member", rule);
    else if (!isBlockType(ir, struct))
      reject("is a runtime array, which in Vulkan needs a Block or BufferBlock struct", rule);
  }
  if (ir.features.has(Capability.BindlessTextureNV) || v.options.beforeHlslLegalization) return;
  const hasHeaps = ir.features.has(Capability.DescriptorHeapEXT);
  const opaque = hasHeaps ? Holds.SampledImage : Holds.SampledImage | Holds.ImageOrSampler;
  if (holds(v, ir.types.pointee(member) || member, opaque)) {
    reject(
      "is or holds an opaque type, which in Vulkan a struct cannot",
      hasHeaps ? "DescriptorHeapEXT-11482" : "None-04667",
    );
  }
}
