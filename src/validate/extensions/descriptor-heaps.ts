import { type Inst, NONE, Section } from "../../ir/handles.js";
import { storageOf } from "../../ir/pointers.js";
import { forEachWithin } from "../../ir/traversal.js";
import { BuiltIn, Capability, Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { OpDecorateId, OpLoad } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { builtInName, decorationName } from "../decorations/names.js";
import { standalone } from "../environment/run.js";
import { checkTexelAddress } from "../images/image-handles.js";
import { originOf } from "../memory/logical-pointers.js";
import { fits } from "../operations/expect.js";
import { rareOperations, VENDOR_TYPE } from "../operations/rare-operations.js";
import * as is from "../operations/type-rules.js";
import { Shape } from "../types/shapes.js";
import { Holds, holds, isDescriptorType } from "../types/type-facts.js";

const CODE = "heap/type";

/** SPV_EXT_descriptor_heap. */
export const descriptorHeapRules: RuleFamily = {
  ...rareOperations(
    () => [Op.TypeBufferEXT, Op.BufferPointerEXT, Op.UntypedImageTexelPointerEXT, Op.ConstantSizeOfEXT],
    (table) => {
      const buffers = [StorageClass.Uniform, StorageClass.StorageBuffer];
      table.signatures(CODE, [
        [[Op.BufferPointerEXT], is.pointerInto(...buffers), is.POINTER],
        [
          [Op.UntypedImageTexelPointerEXT],
          is.pointerInto(StorageClass.Image),
          undefined,
          is.UNTYPED_POINTER,
          is.INTS,
          is.INT,
        ],
        [[Op.ConstantSizeOfEXT], is.scalar(Shape.Int, 32, 64)],
      ]);
      table.signatures(VENDOR_TYPE, [[[Op.BufferPointerEXT], undefined, is.UNTYPED_POINTER]]);
      table.add([Op.TypeBufferEXT], (operation) => {
        if (!buffers.includes(operation.literal(0))) operation.fault(CODE, "a buffer is in Uniform or StorageBuffer");
      });
      table.add([Op.ConstantSizeOfEXT], (operation) => {
        const { ir } = operation;
        const type = operation.operand(0);
        if (isDescriptorType(ir, type) && ir.op(type) !== Op.TypeSampledImage) return;
        operation.fault(CODE, `${operation.operandText(0)} must be a descriptor type`);
      });
      table.add([Op.BufferPointerEXT], (operation) => {
        if (heapOf(operation.v, operation.operand(0)) === BuiltIn.ResourceHeapEXT) return;
        operation.fault("heap/origin", `${operation.operandText(0)} must point into the ResourceHeapEXT built-in`);
      });
      table.add([Op.UntypedImageTexelPointerEXT], (operation) => {
        const { v, ir, inst } = operation;
        if (ir.op(operation.operand(0)) === Op.TypeImage) checkTexelAddress(v, inst, operation.operand(0), 2);
        else operation.fault(CODE, `${operation.operandText(0)} must be an OpTypeImage`);
      });
    },
  ),
  module(v) {
    const { ir } = v;
    if (!ir.features.has(Capability.DescriptorHeapEXT)) return;
    for (const inst of ir.children(Section.Annotations)) {
      if (ir.op(inst) === Op.DecorateId || ir.op(inst) === Op.MemberDecorateIdEXT) checkLayoutDecoration(v, inst);
    }
    if (!v.isVulkan) return;
    forEachWithin(ir, Section.Functions, (inst) => {
      if (ir.op(inst) === Op.Load) checkLoad(v, inst);
    });
  },
};

function heapOf(v: Validation, pointer: Inst): BuiltIn | undefined {
  return v.ir.decorations.value(originOf(v, pointer), Decoration.BuiltIn);
}

function checkLayoutDecoration(v: Validation, inst: Inst): void {
  const { ir } = v;
  const kind = ir.decorations.kindOf(inst);
  const fault = (problem: string): void => v.fault(inst, "heap/decoration", `${decorationName(kind)} ${problem}`);
  const isOffset = kind === Decoration.OffsetIdEXT;
  const bytes = isOffset || kind === Decoration.ArrayStrideIdEXT ? ir.operand(inst, ir.operandCount(inst) - 1) : NONE;
  if (!bytes) return;
  if (!holds(v, ir.operand(inst, OpDecorateId.Target), Holds.Descriptor))
    fault("must decorate a type that holds descriptors");
  else if (!fits(v, ir.typeOf(bytes), is.INT32)) fault(`takes a 32-bit integer, which ${v.name(bytes)} is not`);
  else if (!isOffset && ir.constants.index(bytes) === 0) fault("cannot be 0");
}

function checkLoad(v: Validation, load: Inst): void {
  const op = v.ir.op(v.ir.typeOf(load));
  const rule =
    op === Op.TypeSampler ? 11336 : op === Op.TypeImage ? 11337 : op === Op.TypeAccelerationStructureKHR && 11339;
  const needed = op === Op.TypeSampler ? BuiltIn.SamplerHeapEXT : BuiltIn.ResourceHeapEXT;
  const pointer = v.ir.operand(load, OpLoad.Pointer);
  if (!rule || storageOf(v.ir, pointer) !== StorageClass.UniformConstant) return;
  const other = op === Op.TypeSampler ? BuiltIn.ResourceHeapEXT : BuiltIn.SamplerHeapEXT;
  if (heapOf(v, pointer) !== other) return;
  if (v.ir.decorations.has(originOf(v, pointer), Decoration.DescriptorSet)) return;
  const message = `this descriptor must come from a variable with a binding, or from ${builtInName(needed)}`;
  v.fault(load, "heap/origin", message, standalone(v, `Result-${rule}`));
}
