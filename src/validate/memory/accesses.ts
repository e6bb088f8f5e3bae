import { type Inst, NONE } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { blockTypeOf } from "../../ir/pointers.js";
import { AddressingModel, Capability, Decoration, MemoryAccess, Op, StorageClass } from "../../spirv/enums.js";
import {
  OpCopyMemory,
  OpCopyMemorySized,
  OpLoad,
  OpPredicatedStoreINTEL,
  OpStore,
  OpTypePointer,
} from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { operandType, standalone, storageName } from "../environment/run.js";
import { expectOperand, signature } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { limitStages, Stage } from "../stages/stages.js";
import { storageCapabilities } from "../types/storage-only.js";
import { Holds, holds, membersOf } from "../types/type-facts.js";
import { originOf } from "./logical-pointers.js";
import { afterMemoryOperands, checkMemoryOperands, Direction } from "./memory-operands.js";

/** Loads, stores and copies (§3.3.8). */
export const accessRules: RuleFamily = {
  instructions(on) {
    on(Op.Load, checkLoad);
    on(Op.Store, checkStore);
    on([Op.CopyMemory, Op.CopyMemorySized], checkCopy);
    on(Op.PredicatedLoadINTEL, signature(is.NUMBERS, undefined, is.BOOL, is.SAME));
    on(Op.PredicatedStoreINTEL, signature(undefined, undefined, is.NUMBERS, is.BOOL));
    on([Op.PredicatedLoadINTEL, Op.PredicatedStoreINTEL], checkPredicated);
  },
};

/** SPV_INTEL_predicated_io. */
function checkPredicated(v: Validation, inst: Inst): void {
  const { ir } = v;
  const pointer = accessedPointer(v, inst, OpPredicatedStoreINTEL.Pointer);
  if (!pointer) return;
  const isLoad = ir.op(inst) === Op.PredicatedLoadINTEL;
  const type = isLoad ? ir.typeOf(inst) : operandType(ir, inst, OpPredicatedStoreINTEL.Object);
  const pointee = ir.types.pointee(pointer);
  if (pointee && pointee !== type) {
    const message = `the value has the type ${v.name(type)}, but the pointer is to ${v.name(pointee)}`;
    v.fault(inst, isLoad ? "memory/load-type" : "memory/store-type", message);
  }
  if (ir.operandCount(inst) > 3 && ir.literal(inst, OpPredicatedStoreINTEL.MemoryAccess) & MemoryAccess.Volatile) {
    v.fault(inst, "memory/operands", "a predicated access cannot be Volatile");
  }
  checkMemoryOperands(v, inst, OpPredicatedStoreINTEL.MemoryAccess, pointer, isLoad ? Direction.Read : Direction.Write);
}

/** The type of the pointer that an instruction accesses memory through; NONE, after a fault, if it cannot be one. */
export function accessedPointer(v: Validation, inst: Inst, index: number): Inst {
  const { ir } = v;
  const pointer = ir.operand(inst, index);
  if (!ir.types.isPointer(ir.typeOf(pointer))) {
    expectOperand(v, inst, index, is.POINTER);
    return NONE;
  }
  if (ir.op(pointer) === Op.Undef && ir.features.addressingModel === AddressingModel.Logical) {
    v.fault(inst, "pointer/undefined", `${v.name(pointer)} is undefined, so it is not a logical pointer to anything`);
  }
  return ir.typeOf(pointer);
}

function checkLoad(v: Validation, inst: Inst): void {
  const { ir } = v;
  const pointer = accessedPointer(v, inst, OpLoad.Pointer);
  if (!pointer) return;
  const type = ir.typeOf(inst);
  const pointee = ir.types.pointee(pointer);
  if (pointee && pointee !== type) {
    v.fault(inst, "memory/load-type", `the result type is ${v.name(type)}, but the pointer is to ${v.name(pointee)}`);
  } else if (isAggregate(ir, type) && !v.options.beforeHlslLegalization && holds(v, type, Holds.RuntimeArray)) {
    v.fault(inst, "memory/load-type", "a runtime array cannot be loaded");
  }
  checkMemoryOperands(v, inst, OpLoad.MemoryAccess, pointer, Direction.Read);
}

function isAggregate(ir: ReadonlyIr, type: Inst): boolean {
  return ir.op(type) >= Op.TypeArray && ir.op(type) <= Op.TypeStruct;
}

function checkStore(v: Validation, inst: Inst): void {
  const { ir } = v;
  const pointer = accessedPointer(v, inst, OpStore.Pointer);
  if (!pointer) return;
  const type = ir.typeOf(ir.operand(inst, OpStore.Object));
  const pointee = ir.types.pointee(pointer);
  if (ir.types.isVoid(type)) v.fault(inst, "memory/store-type", "a void result cannot be stored");
  else if (pointee && pointee !== type && !(v.options.relaxStructStore && haveSameLayout(v, pointee, type))) {
    v.fault(
      inst,
      "memory/store-type",
      `the object has the type ${v.name(type)}, but the pointer is to ${v.name(pointee)}`,
    );
  } else if (v.isVulkan && holdsHandle(v, type) && !v.options.beforeHlslLegalization) {
    const message = "Vulkan cannot store an image, a sampler or an acceleration structure";
    v.fault(inst, "memory/read-only", message, standalone(v, "OpTypeImage-06924"));
  }
  checkWritable(v, inst, ir.literal(pointer, OpTypePointer.StorageClass));
  checkMemoryOperands(v, inst, OpStore.MemoryAccess, pointer, Direction.Write);
}

function holdsHandle(v: Validation, type: Inst): boolean {
  const images = v.ir.features.has(Capability.BindlessTextureNV) ? 0 : Holds.ImageOrSampler | Holds.SampledImage;
  return holds(v, type, Holds.AccelerationStructure | images);
}

function checkWritable(v: Validation, inst: Inst, storage: StorageClass): void {
  const { ir } = v;
  switch (storage) {
    case StorageClass.UniformConstant:
    case StorageClass.Input:
    case StorageClass.PushConstant:
    case StorageClass.ShaderRecordBufferKHR:
      v.fault(inst, "memory/read-only", `the ${storageName(storage)} storage class is read-only`);
      break;
    case StorageClass.HitAttributeKHR:
      limitStages(v, inst, Stage.Intersection, "writing HitAttributeKHR", standalone(v, "HitAttributeKHR-04703"));
      break;
    case StorageClass.Uniform: {
      const root = v.isVulkan ? originOf(v, ir.operand(inst, OpStore.Pointer)) : NONE;
      if (ir.op(root) !== Op.Variable || !ir.decorations.has(blockTypeOf(ir, root), Decoration.Block)) break;
      v.fault(
        inst,
        "memory/read-only",
        `the uniform block ${v.name(root)} is read-only`,
        standalone(v, "Uniform-06925"),
      );
    }
  }
}

/** For --relax-struct-store: structs that have as many members and disagree on no offset, at any depth. */
function haveSameLayout(v: Validation, first: Inst, second: Inst): boolean {
  const { ir } = v;
  const pairs = new Map([[`${first} ${second}`, [first, second]]]);
  for (const [a, b] of pairs.values()) {
    if (ir.op(a) !== Op.TypeStruct || ir.op(b) !== Op.TypeStruct || ir.operandCount(a) !== ir.operandCount(b))
      return false;
    for (let i = 0; i < ir.operandCount(a); i++) {
      const [offset, other] = [a, b].map((struct) => membersOf(v, struct).value(i, Decoration.Offset));
      if (offset !== undefined && other !== undefined && offset !== other) return false;
      const members = [ir.operand(a, i), ir.operand(b, i)];
      if (members[0] !== members[1] && members.every((member) => ir.op(member) === Op.TypeStruct))
        pairs.set(members.join(" "), members);
    }
  }
  return true;
}

function checkCopy(v: Validation, inst: Inst): void {
  const { ir } = v;
  if (
    !expectOperand(v, inst, OpCopyMemory.Target, is.POINTER) ||
    !expectOperand(v, inst, OpCopyMemory.Source, is.POINTER)
  )
    return;
  const [target, source] = [operandType(ir, inst, OpCopyMemory.Target), operandType(ir, inst, OpCopyMemory.Source)];
  const [written, read] = [ir.types.pointee(target), ir.types.pointee(source)];
  const isSized = ir.op(inst) === Op.CopyMemorySized;
  if (isSized) checkCopySize(v, inst);
  else if (ir.types.isVoid(written) || ir.types.isVoid(read) || !(written || read)) {
    v.fault(inst, "memory/copy-type", "OpCopyMemory needs a pointee type to tell how much to copy");
  } else if (written && read && written !== read) {
    v.fault(inst, "memory/copy-type", `the target points to ${v.name(written)}, but the source to ${v.name(read)}`);
  }
  const first = isSized ? 3 : 2;
  const second = afterMemoryOperands(ir, inst, first);
  if (second >= ir.operandCount(inst)) {
    checkMemoryOperands(v, inst, first, target, Direction.Both);
    if (ir.literal(source, OpTypePointer.StorageClass) !== ir.literal(target, OpTypePointer.StorageClass))
      checkMemoryOperands(v, inst, first, source, Direction.Both);
  } else if (ir.header.version < Version.V1_4) {
    v.fault(inst, "memory/operands", "separate memory operands for the source of a copy need SPIR-V 1.4");
  } else {
    checkMemoryOperands(v, inst, first, target, Direction.Write);
    checkMemoryOperands(v, inst, second, source, Direction.Read);
  }
}

function checkCopySize(v: Validation, inst: Inst): void {
  const { ir } = v;
  if (!expectOperand(v, inst, OpCopyMemorySized.Size, is.INT)) return;
  const size = ir.operand(inst, OpCopyMemorySized.Size);
  const bits = ir.constants.bits(size);
  const type = ir.typeOf(size);
  if (bits === undefined) return;
  if (bits === 0n || (ir.types.isSigned(type) && BigInt.asIntN(ir.types.width(type), bits) < 0n)) {
    v.fault(inst, "memory/copy-size", "the size of a copy must be greater than 0");
    return;
  }
  if (!ir.features.isStructured) return;
  const unit = BigInt(
    Math.max(
      ...[0, 1].map((index) => smallestUnit(v, ir.literal(operandType(ir, inst, index), OpTypePointer.StorageClass))),
    ),
  );
  if (bits % unit === 0n) return;
  const message = `with the module's 8-bit and 16-bit storage capabilities, the size must be a multiple of ${unit}`;
  v.fault(inst, "memory/copy-size", message, v.isVulkan ? { vuid: "VUID-RuntimeSpirv-Size-11165" } : {});
}

/** In bytes. */
function smallestUnit({ ir }: Validation, storage: StorageClass): number {
  const has = (capability: Capability | undefined): boolean => capability !== undefined && ir.features.has(capability);
  const [eight, sixteen] = (storage !== StorageClass.PhysicalStorageBuffer && storageCapabilities(storage)) || [];
  if (has(Capability.Int8) || has(eight)) return 1;
  return has(Capability.Int16) || has(Capability.Float16) || has(sixteen) ? 2 : 4;
}
