import type { Inst } from "../../ir/handles.js";
import { Capability, Decoration, Dim, Op, StorageClass } from "../../spirv/enums.js";
import { isVariable } from "../../spirv/opcodes.js";
import { OpTypeImage, OpUntypedVariableKHR, OpVariable } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { dataTypeOf, optionalId, standalone, storageList, storageName } from "../environment/run.js";
import { requireCapability } from "../features/availability.js";
import { readImage, Usage } from "../images/image-types.js";
import { expectResult } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { Holds, holds, membersOf, withoutArrays } from "../types/type-facts.js";
import { hasLogicalPointers, requireVariablePointers } from "./logical-pointers.js";
import { checkVulkanVariable } from "./vulkan-storage.js";

/** Storage that nothing outside the shader sees, so that a Boolean needs no bit pattern there. */
const ABSTRACT_STORAGE: ReadonlySet<StorageClass> = new Set([
  StorageClass.Workgroup,
  StorageClass.CrossWorkgroup,
  StorageClass.Private,
  StorageClass.Function,
  StorageClass.UniformConstant,
  StorageClass.RayPayloadKHR,
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.HitAttributeKHR,
  StorageClass.CallableDataKHR,
  StorageClass.IncomingCallableDataKHR,
  StorageClass.TaskPayloadWorkgroupEXT,
  StorageClass.HitObjectAttributeNV,
  StorageClass.HitObjectAttributeEXT,
  StorageClass.NodePayloadAMDX,
]);

/** Storage that something other than the shader's own code fills. */
const NEVER_INITIALIZED: ReadonlySet<StorageClass> = new Set([
  StorageClass.Input,
  StorageClass.TaskPayloadWorkgroupEXT,
  StorageClass.HitObjectAttributeNV,
  StorageClass.HitObjectAttributeEXT,
]);

const VULKAN_INITIALIZED = [StorageClass.Output, StorageClass.Private, StorageClass.Function, StorageClass.Workgroup];

/** OpVariable and OpUntypedVariableKHR. */
export const variableRules: RuleFamily = {
  instructions(on) {
    on(Op.Variable, (v, inst) => {
      if (v.ir.op(v.ir.typeOf(inst)) === Op.TypePointer || expectResult(v, inst, is.TYPED_POINTER))
        checkVariable(v, inst, OpVariable.Initializer);
    });
    on(Op.UntypedVariableKHR, (v, inst) => {
      if (expectResult(v, inst, is.UNTYPED_POINTER)) checkVariable(v, inst, OpUntypedVariableKHR.Initializer);
    });
  },
};

function checkVariable(v: Validation, inst: Inst, initializerIndex: number): void {
  const { ir } = v;
  const storage: StorageClass = ir.literal(inst, OpVariable.StorageClass);
  const pointed = ir.types.storageClass(ir.typeOf(inst));
  if (storage !== pointed) {
    const message = `the variable is in ${storageName(storage)}, but its type points into ${storageName(pointed)}`;
    v.fault(inst, "variable/storage", message);
  } else if (storage === StorageClass.Generic || storage === StorageClass.PhysicalStorageBuffer) {
    v.fault(inst, "variable/storage", `no variable can be in the ${storageName(storage)} storage class`);
  } else if ((storage === StorageClass.Function) === ir.isGlobal(inst)) {
    v.fault(inst, "variable/storage", "a variable has the Function storage class exactly when it is inside a function");
  }
  const type = dataTypeOf(ir, inst);
  const initializer = optionalId(ir, inst, initializerIndex);
  if (initializer) checkInitializer(v, inst, type, initializer);
  if (ir.isGlobal(inst)) checkSpecialStorage(v, inst, storage, type);
  if (type) checkContents(v, inst, storage, type);
  else checkWithoutType(v, inst, storage);
  if (v.isVulkan) checkVulkanVariable(v, inst, storage, type);
}

function checkSpecialStorage(v: Validation, inst: Inst, storage: StorageClass, type: Inst): void {
  const { ir } = v;
  const fault = (message: string, rule?: string): void =>
    v.fault(inst, "variable/storage", message, standalone(v, rule));
  const has = (kind: Decoration): boolean => ir.decorations.has(inst, kind);
  const element = withoutArrays(v, type);
  const dim = ir.op(element) === Op.TypeImage ? ir.literal(element, OpTypeImage.Dim) : undefined;
  if (storage === StorageClass.TileImageEXT && ir.op(inst) === Op.Variable) {
    if (dim !== Dim.TileImageDataEXT || holds(v, type, Holds.RuntimeArray))
      fault("TileImageEXT holds only TileImageDataEXT images, and sized arrays of them", "None-08724");
    else if (v.isVulkan && !has(Decoration.Location)) fault("a tile image needs a Location", "TileImageEXT-08723");
  } else if (storage === StorageClass.TileAttachmentQCOM) {
    if (dim !== undefined && dim !== Dim.Dim2D) fault("a tile attachment must be a 2D image", "OpTypeImage-10693");
    if (dim !== undefined && readImage(ir, element).usage === Usage.Unknown)
      fault("a tile attachment must have Sampled 1 or 2", "OpTypeImage-10694");
    if (has(Decoration.DescriptorSet) && has(Decoration.Binding)) return;
    fault("a tile attachment needs DescriptorSet and Binding", "TileAttachmentQCOM-10695");
  } else if (storage === StorageClass.Workgroup && ir.features.isStructured) checkWorkgroupBlock(v, inst, type);
}

/** Outside Vulkan, spirv-val looks only at the variables that an entry point lists. */
function checkWorkgroupBlock(v: Validation, inst: Inst, type: Inst): void {
  const { ir } = v;
  const isBlock = (part: Inst): boolean => ir.decorations.has(part, Decoration.Block);
  const isListed = (): boolean => ir.uses.users(inst).some((user) => ir.op(user) === Op.EntryPoint);
  const hasBlock = ir.op(type) === Op.TypeStruct && [type, ...ir.operands(type)].some(isBlock);
  if (ir.op(inst) === Op.UntypedVariableKHR && type && !isBlock(type)) {
    const isError = (v.isVulkan && !isBlock(withoutArrays(v, type))) || (!hasBlock && isListed());
    v.fault(inst, "variable/storage", "an untyped Workgroup variable must hold a Block", { isWarning: !isError });
  }
  if (hasBlock && isListed()) {
    requireCapability(v, inst, "a block in Workgroup memory", Capability.WorkgroupMemoryExplicitLayoutKHR);
  }
}

function checkWithoutType(v: Validation, inst: Inst, storage: StorageClass): void {
  const isHeap = storage === StorageClass.UniformConstant && v.ir.decorations.has(inst, Decoration.BuiltIn);
  const allocates =
    storage === StorageClass.Function || storage === StorageClass.Private || storage === StorageClass.Workgroup;
  if (!allocates && (!v.isVulkan || isHeap)) return;
  const rule = storage === StorageClass.UniformConstant ? "OpUntypedVariableKHR-11347" : "OpUntypedVariableKHR-11167";
  v.fault(
    inst,
    "variable/data-type",
    `an untyped variable in ${storageName(storage)} needs a data type`,
    standalone(v, rule),
  );
}

function checkInitializer(v: Validation, inst: Inst, type: Inst, initializer: Inst): void {
  const { ir } = v;
  const storage: StorageClass = ir.literal(inst, OpVariable.StorageClass);
  const fault = (message: string, rule?: string): void =>
    v.fault(inst, "variable/initializer", message, standalone(v, rule));
  if (!ir.constants.isAny(initializer) && !(isVariable(ir.op(initializer)) && ir.isGlobal(initializer))) {
    fault(`an initializer must be a constant or a global variable; ${v.name(initializer)} is neither`);
  } else if (ir.typeOf(initializer) !== type) {
    fault(`the variable holds ${v.name(type)}, but its initializer has the type ${v.name(ir.typeOf(initializer))}`);
  } else if (v.isVulkan && !VULKAN_INITIALIZED.includes(storage)) {
    fault(`Vulkan initializes only ${storageList(VULKAN_INITIALIZED)} variables`, "OpVariable-04651");
  } else if (v.isVulkan && storage === StorageClass.Workgroup && ir.op(initializer) !== Op.ConstantNull) {
    fault("Vulkan initializes a Workgroup variable only with OpConstantNull", "OpVariable-04734");
  } else if (NEVER_INITIALIZED.has(storage)) fault(`a variable in ${storageName(storage)} cannot have an initializer`);
}

function checkContents(v: Validation, inst: Inst, storage: StorageClass, type: Inst): void {
  const { ir } = v;
  if (!holds(v, type, Holds.Bool | Holds.LogicalPointer | Holds.Cooperative | Holds.SizedById)) return;
  const isLocal = storage === StorageClass.Function || storage === StorageClass.Private;
  if (!ABSTRACT_STORAGE.has(storage) && holds(v, type, Holds.Bool)) {
    const isInterface = storage === StorageClass.Input || storage === StorageClass.Output;
    const isBuiltIn =
      ir.decorations.has(inst, Decoration.BuiltIn) || membersOf(v, withoutArrays(v, type)).any(Decoration.BuiltIn);
    if (!isInterface || !isBuiltIn) {
      const message = `a Boolean has no bit pattern, so it cannot be in ${storageName(storage)}`;
      v.fault(
        inst,
        "variable/boolean",
        isInterface ? `${message} unless it is a built-in` : message,
        // spirv-val does not look into a vector whose length is an id.
        {
          ...standalone(v, isInterface ? "Input-07290" : undefined),
          isWarning: ir.op(withoutArrays(v, type)) === Op.TypeVectorIdEXT,
        },
      );
    }
  }
  const isCooperativeVector = v.isVulkan && !ir.features.has(Capability.LongVectorEXT);
  if (!isLocal && holds(v, type, Holds.Cooperative | (isCooperativeVector ? Holds.SizedById : 0))) {
    v.fault(
      inst,
      "variable/cooperative",
      "only a Function or Private variable can hold a cooperative matrix or vector",
    );
  }
  if (!holds(v, type, Holds.LogicalPointer) || !hasLogicalPointers(v)) return;
  if (!ir.features.has(Capability.VariablePointersStorageBuffer)) {
    v.fault(
      inst,
      "pointer/in-variable",
      "a variable can hold a logical pointer only with a VariablePointers capability",
    );
  } else if (!isLocal)
    v.fault(inst, "pointer/in-variable", "only a Function or Private variable can hold a logical pointer");
  else if (ir.types.isPointer(type)) requireVariablePointers(v, inst, type);
}
