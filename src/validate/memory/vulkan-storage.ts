import type { Inst } from "../../ir/handles.js";
import { Capability, Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { OpTypePointer } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import type { Problem } from "../environment/problem.js";
import { standalone, storageName } from "../environment/run.js";
import { Holds, holds, isBlockType, isDescriptorType, membersOf, withoutArray } from "../types/type-facts.js";

/** Storage classes of kernels and OpenGL, which Vulkan lacks. */
const NOT_IN_VULKAN: ReadonlySet<StorageClass> = new Set([
  StorageClass.CrossWorkgroup,
  StorageClass.Generic,
  StorageClass.AtomicCounter,
  StorageClass.CodeSectionINTEL,
  StorageClass.DeviceOnlyALTERA,
  StorageClass.HostOnlyALTERA,
]);

const LONG_VECTOR_STORAGE: ReadonlySet<StorageClass> = new Set([
  StorageClass.Function,
  StorageClass.Private,
  StorageClass.Uniform,
  StorageClass.Workgroup,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.PushConstant,
  StorageClass.ShaderRecordBufferKHR,
]);

const LAID_OUT_STORAGE = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PushConstant,
  StorageClass.ShaderRecordBufferKHR,
];

const UNTYPED_STORAGE: ReadonlySet<StorageClass> = new Set([
  StorageClass.Image,
  StorageClass.UniformConstant,
  StorageClass.Workgroup,
  StorageClass.StorageBuffer,
  StorageClass.Uniform,
  StorageClass.PushConstant,
  StorageClass.PhysicalStorageBuffer,
]);

/** The storage classes that Vulkan has. */
export const vulkanStorageRules: RuleFamily = {
  instructions(on) {
    on([Op.TypePointer, Op.TypeUntypedPointerKHR], (v, inst) => {
      if (v.isVulkan) checkPointerType(v, inst);
    });
  },
};

function checkPointerType(v: Validation, inst: Inst): void {
  const { ir } = v;
  const storage: StorageClass = ir.literal(inst, OpTypePointer.StorageClass);
  const fault = (message: string, rule?: string): void =>
    v.fault(inst, "memory/storage-class", message, standalone(v, rule));
  if (NOT_IN_VULKAN.has(storage)) fault(`Vulkan has no ${storageName(storage)} storage class`, "None-04643");
  else if (ir.op(inst) === Op.TypePointer) return;
  else if (!UNTYPED_STORAGE.has(storage)) {
    fault(`Vulkan has no untyped pointers into ${storageName(storage)}`, "OpTypeUntypedPointerKHR-11417");
  } else if (storage === StorageClass.Workgroup && !ir.features.has(Capability.WorkgroupMemoryExplicitLayoutKHR)) {
    fault("an untyped pointer into Workgroup needs the WorkgroupMemoryExplicitLayoutKHR capability");
  } else if (storage === StorageClass.Image || storage === StorageClass.UniformConstant) {
    if (ir.features.has(Capability.DescriptorHeapEXT)) return;
    fault(`an untyped pointer into ${storageName(storage)} needs the DescriptorHeapEXT capability`);
  }
}

/** What Vulkan lets each storage class hold. */
export function checkVulkanVariable(v: Validation, inst: Inst, storage: StorageClass, type: Inst): void {
  const { ir } = v;
  const problem = type ? (typeProblem(v, storage, type) ?? runtimeArrayProblem(v, storage, type)) : undefined;
  if (problem) {
    const message = `in Vulkan, a variable in ${storageName(storage)} ${problem[0]}; ${v.name(inst)} holds ${v.name(type)}`;
    v.fault(inst, "variable/vulkan-type", message, standalone(v, problem[1]));
  }
  if (storage === StorageClass.Input || storage === StorageClass.Output) return;
  if (
    ir.decorations.has(inst, Decoration.Invariant) ||
    (ir.op(type) === Op.TypeStruct && membersOf(v, type).any(Decoration.Invariant))
  ) {
    v.fault(inst, "decoration/storage", "Invariant is only for Input or Output", standalone(v, "Invariant-04677"));
  }
}

function typeProblem(v: Validation, storage: StorageClass, type: Inst): Problem | undefined {
  const { ir } = v;
  const element = withoutArray(ir, type);
  if (!LONG_VECTOR_STORAGE.has(storage) && holds(v, type, Holds.LongVector)) {
    return ["cannot hold a vector of more than 4 components", "Type-12297"];
  }
  if (
    holds(v, type, Holds.SpecializedVector) &&
    (LAID_OUT_STORAGE.includes(storage) || (storage === StorageClass.Workgroup && isBlockType(ir, type)))
  ) {
    return ["has an explicit layout, so no vector's length can be specialized", "Function-12294"];
  }
  switch (storage) {
    case StorageClass.UniformConstant:
      if (isDescriptorType(ir, element) && ir.op(element) !== Op.TypeBufferEXT) return undefined;
      return [
        "must be an image, a sampler, an acceleration structure, a tensor or an array of them",
        "UniformConstant-04655",
      ];
    case StorageClass.Uniform:
    case StorageClass.StorageBuffer:
      return ir.op(element) === Op.TypeStruct
        ? undefined
        : ["must be a struct or an array of structs", "Uniform-06807"];
    case StorageClass.PushConstant:
      return ir.op(type) === Op.TypeStruct ? undefined : ["must be a struct", "PushConstant-06808"];
    case StorageClass.Input:
    case StorageClass.Output:
      if (holds(v, type, Holds.PhysicalPointer)) return ["cannot hold a PhysicalStorageBuffer pointer", "Input-09557"];
      if (holds(v, type, Holds.BFloat16)) return ["cannot hold bfloat16", "OpTypeFloat-10370"];
      return holds(v, type, Holds.Float8) ? ["cannot hold 8-bit floats", "OpTypeFloat-10823"] : undefined;
    default:
      return undefined;
  }
}

function runtimeArrayProblem(v: Validation, storage: StorageClass, type: Inst): Problem | undefined {
  const { ir } = v;
  const rule = "OpTypeRuntimeArray-04680";
  if (!holds(v, type, Holds.RuntimeArray)) return undefined;
  const isBuffer = storage === StorageClass.StorageBuffer || storage === StorageClass.Uniform;
  if (ir.op(type) === Op.TypeRuntimeArray) {
    if (!isBuffer && storage !== StorageClass.UniformConstant) return ["cannot be a runtime array", rule];
    if (ir.features.has(Capability.RuntimeDescriptorArray)) return undefined;
    return ["can be a runtime array only with the RuntimeDescriptorArray capability", rule];
  }
  if (ir.op(type) !== Op.TypeStruct || !ir.operands(type).some((member) => ir.op(member) === Op.TypeRuntimeArray))
    return undefined;
  if (!isBuffer) return ["cannot end in a runtime array", rule];
  return isBlockType(ir, type) ? undefined : ["can end in a runtime array only if it is a block", rule];
}
