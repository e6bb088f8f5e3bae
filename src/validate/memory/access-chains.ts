import type { Inst } from "../../ir/handles.js";
import { Capability, Decoration, Op, RawAccessChainOperands, StorageClass } from "../../spirv/enums.js";
import {
  OpArrayLength,
  OpRawAccessChainNV,
  OpTypePointer,
  OpUntypedAccessChainKHR,
  OpUntypedArrayLengthKHR,
  OpUntypedPtrAccessChainKHR,
} from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { operandType, standalone, storageName } from "../environment/run.js";
import { expectOperand, expectResult, signature } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { Shape } from "../types/shapes.js";
import { isBlockType } from "../types/type-facts.js";
import { hasLogicalPointers } from "./logical-pointers.js";

const FIXED_STRIDE = is.typeRule(
  "an integer OpConstant",
  (type, { ir }, value) => ir.op(value) === Op.Constant && ir.types.isInt(type),
);
const LENGTH = is.scalar(Shape.Unsigned, 32, 64);
const STRUCT_POINTER = is.typedPointerTo(is.ofType(Op.TypeStruct));

/** Access chains of every kind, and the length of a runtime array. */
export const accessChainRules: RuleFamily = {
  instructions(on) {
    on([Op.AccessChain, Op.InBoundsAccessChain], (v, inst) => checkChain(v, inst, 0, 1));
    on([Op.PtrAccessChain, Op.InBoundsPtrAccessChain], (v, inst) => checkPointerChain(v, inst, 0));
    on([Op.UntypedAccessChainKHR, Op.UntypedInBoundsAccessChainKHR], (v, inst) => checkChain(v, inst, 1, 2));
    on([Op.UntypedPtrAccessChainKHR, Op.UntypedInBoundsPtrAccessChainKHR], (v, inst) => checkPointerChain(v, inst, 1));
    on(Op.ArrayLength, (v, inst) => {
      if (expectOperand(v, inst, OpArrayLength.Structure, STRUCT_POINTER))
        checkLength(v, inst, v.ir.types.pointee(operandType(v.ir, inst, OpArrayLength.Structure)), 0);
    });
    on(Op.UntypedArrayLengthKHR, (v, inst) => {
      if (expectOperand(v, inst, OpUntypedArrayLengthKHR.Pointer, is.UNTYPED_POINTER))
        checkLength(v, inst, v.ir.operand(inst, OpUntypedArrayLengthKHR.Structure), 1);
    });
    const buffers = is.pointerInto(
      StorageClass.StorageBuffer,
      StorageClass.PhysicalStorageBuffer,
      StorageClass.Uniform,
    );
    on(Op.RawAccessChainNV, signature(buffers, undefined, FIXED_STRIDE, is.INT32, is.INT32));
    on(Op.RawAccessChainNV, checkRawChain);
  },
};

/** An untyped chain has its base at 1, after the type to index into. Returns whether the base is a pointer. */
function checkChain(v: Validation, inst: Inst, baseIndex: number, firstIndex: number): boolean {
  const { ir } = v;
  const isTyped = baseIndex === 0;
  const result = ir.typeOf(inst);
  const base = ir.typeOf(ir.operand(inst, baseIndex));
  if (!isTyped || ir.op(result) !== Op.TypePointer || ir.op(base) !== Op.TypePointer) {
    if (!expectResult(v, inst, isTyped ? is.TYPED_POINTER : is.UNTYPED_POINTER)) return false;
    if (!expectOperand(v, inst, baseIndex, isTyped ? is.TYPED_POINTER : is.POINTER)) return false;
  }
  if (ir.literal(result, OpTypePointer.StorageClass) !== ir.literal(base, OpTypePointer.StorageClass)) {
    const [to, from] = [result, base].map((type) => storageName(ir.literal(type, OpTypePointer.StorageClass)));
    v.fault(inst, "chain/storage", `the base points into ${from}, but the result into ${to}`);
  }
  const count = ir.operandCount(inst);
  if (count - firstIndex > v.limits.accessChainIndexes) {
    const message = `the access chain has ${count - firstIndex} indexes; the limit is ${v.limits.accessChainIndexes}`;
    v.fault(inst, "limit/access-chain-indexes", message);
  }
  let type = isTyped ? ir.operand(base, OpTypePointer.Type) : ir.operand(inst, OpUntypedAccessChainKHR.BaseType);
  if (!isTyped && ir.types.isPointer(type)) v.fault(inst, "chain/base-type", "the base type cannot be a pointer");
  for (let i = firstIndex; i < count && type; i++) type = step(v, inst, type, i);
  if (isTyped && type && type !== ir.operand(result, OpTypePointer.Type)) {
    const found = v.name(ir.operand(result, OpTypePointer.Type));
    v.fault(inst, "chain/result", `the indexes lead to ${v.name(type)}, but the result points to ${found}`);
  }
  return true;
}

/** The part of `type` that operand `at` selects; NONE after a fault. */
function step(v: Validation, inst: Inst, type: Inst, at: number): Inst {
  const { ir } = v;
  const index = ir.operand(inst, at);
  const isStruct = ir.op(type) === Op.TypeStruct;
  const value = ir.constants.index(index);
  const part = ir.types.partType(type, value ?? -1);
  if (!ir.types.isInt(ir.typeOf(index))) expectOperand(v, inst, at, is.INT);
  else if (isStruct && value === undefined) {
    v.fault(inst, "chain/index", `an index into a struct must be an OpConstant; ${v.name(index)} is not one`);
  } else if (!part) {
    const problem = isStruct
      ? `has no member ${value}`
      : `is not a composite, so the index ${v.name(index)} is one too many`;
    v.fault(inst, "chain/index", `${v.name(type)} ${problem}`);
  } else if (ir.op(index) === Op.Constant && isNegative(v, index) && isLogicalChain(v, inst)) {
    v.fault(inst, "chain/index", `the index ${v.name(index)} is negative`);
  }
  return part;
}

function isNegative({ ir }: Validation, index: Inst): boolean {
  return ir.literal(index, ir.operandCount(index) - 1) >= 0x80000000 && ir.types.isSigned(ir.typeOf(index));
}

function isLogicalChain(v: Validation, inst: Inst): boolean {
  return (
    hasLogicalPointers(v) &&
    v.ir.literal(v.ir.typeOf(inst), OpTypePointer.StorageClass) !== StorageClass.PhysicalStorageBuffer
  );
}

const STRIDED: ReadonlySet<StorageClass> = new Set([
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.PushConstant,
]);

function checkPointerChain(v: Validation, inst: Inst, baseIndex: number): void {
  const { ir } = v;
  const isWarning = ir.op(inst) === Op.InBoundsPtrAccessChain || ir.op(inst) === Op.UntypedInBoundsPtrAccessChainKHR;
  expectOperand(v, inst, baseIndex + 1, is.INT, { isWarning });
  if (!checkChain(v, inst, baseIndex, baseIndex + 2)) return;
  const base = operandType(ir, inst, baseIndex);
  const storage: StorageClass = ir.literal(base, OpTypePointer.StorageClass);
  const isLaidOut =
    STRIDED.has(storage) ||
    (storage === StorageClass.Workgroup && ir.features.has(Capability.WorkgroupMemoryExplicitLayoutKHR));
  if (isLaidOut && ir.features.isStructured && !ir.decorations.has(base, Decoration.ArrayStride)) {
    v.fault(inst, "chain/stride", `${v.name(base)}, the type of the base, needs an ArrayStride to step by`);
  }
  const element = baseIndex === 0 ? ir.types.pointee(base) : ir.operand(inst, OpUntypedPtrAccessChainKHR.BaseType);
  if (isBlockType(ir, element) && (ir.constants.index(ir.operand(inst, baseIndex + 1)) ?? 0) !== 0) {
    v.fault(inst, "chain/element", "a pointer to a block can only step by the element 0");
  }
  const steppable = [StorageClass.Workgroup, StorageClass.StorageBuffer, StorageClass.PhysicalStorageBuffer];
  if (v.isVulkan && !steppable.includes(storage)) {
    v.fault(
      inst,
      "chain/storage",
      `Vulkan cannot step a pointer into ${storageName(storage)}`,
      standalone(v, "Base-07650"),
    );
  }
}

function checkLength(v: Validation, inst: Inst, struct: Inst, pointerIndex: number): void {
  const { ir } = v;
  expectResult(v, inst, LENGTH);
  const member = ir.literal(inst, pointerIndex + 1);
  const isLast = ir.op(struct) === Op.TypeStruct && member === ir.operandCount(struct) - 1;
  if (!isLast || ir.op(ir.operand(struct, member)) !== Op.TypeRuntimeArray) {
    v.fault(inst, "chain/length", `member ${member} of ${v.name(struct)} is not a runtime array that ends a struct`);
  } else if (
    v.isVulkan &&
    ir.literal(operandType(ir, inst, pointerIndex), OpTypePointer.StorageClass) === StorageClass.Uniform
  ) {
    if (!ir.decorations.has(struct, Decoration.Block)) return;
    v.fault(
      inst,
      "chain/length",
      "an array in a uniform block has no length to ask for",
      standalone(v, "OpArrayLength-11805"),
    );
  }
}

/** SPV_NV_raw_access_chains. */
function checkRawChain(v: Validation, inst: Inst): void {
  const { ir } = v;
  const pointee = ir.types.pointee(ir.typeOf(inst));
  if (
    !pointee ||
    ir.op(pointee) === Op.TypeArray ||
    ir.op(pointee) === Op.TypeStruct ||
    ir.op(pointee) === Op.TypeMatrix
  ) {
    v.fault(inst, "chain/result", "a raw access chain needs a typed result that points to no array, matrix or struct");
  }
  const mask = ir.operandCount(inst) > 4 ? ir.literal(inst, OpRawAccessChainNV.RawAccessChainOperands) : 0;
  const perElement = mask & RawAccessChainOperands.RobustnessPerElementNV;
  if (perElement && mask & RawAccessChainOperands.RobustnessPerComponentNV) {
    v.fault(inst, "chain/robustness", "robustness is either per component or per element");
  } else if (perElement && ir.constants.index(ir.operand(inst, OpRawAccessChainNV.ByteStride)) === 0) {
    v.fault(inst, "chain/robustness", "robustness per element needs a stride other than 0");
  } else if (mask && ir.types.storageClass(ir.typeOf(inst)) === StorageClass.PhysicalStorageBuffer) {
    v.fault(inst, "chain/robustness", "a PhysicalStorageBuffer pointer has no bounds to be robust against");
  }
}
