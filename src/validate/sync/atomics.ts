import type { Inst } from "../../ir/handles.js";
import { Capability, Op, OperandKind, StorageClass } from "../../spirv/enums.js";
import { enumerantName, opName } from "../../spirv/grammar.js";
import { Atomic, OpAtomicCompareExchange, OpAtomicStore, OpTypePointer } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { operandType, standalone, storageList, storageName } from "../environment/run.js";
import { expectOperand, expectResult } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { Shape } from "../types/shapes.js";
import { checkMemoryScope } from "./scopes.js";
import { checkSemantics, checkUnequalSemantics } from "./semantics.js";

const HALF_VECTOR = is.typeRule("a vector of 2 or 4 16-bit floats, with AtomicFloat16VectorNV", (type, { ir }) => {
  const isHalf = ir.types.isFloat(ir.types.scalarOf(type)) && ir.types.width(type) === 16;
  return isHalf && [2, 4].includes(ir.types.lanes(type)) && ir.features.has(Capability.AtomicFloat16VectorNV);
});

const INTEGER_OPS = [
  Op.AtomicCompareExchange,
  Op.AtomicCompareExchangeWeak,
  Op.AtomicIIncrement,
  Op.AtomicIDecrement,
  Op.AtomicIAdd,
  Op.AtomicISub,
  Op.AtomicSMin,
  Op.AtomicUMin,
  Op.AtomicSMax,
  Op.AtomicUMax,
  Op.AtomicAnd,
  Op.AtomicOr,
  Op.AtomicXor,
];

/** Atomic instructions (§3.3.18), and the float atomics of the extensions. */
export const atomicRules: RuleFamily = {
  instructions(on) {
    const withResult = (ops: readonly Op[], result: is.TypeRule): void =>
      on(ops, (v, inst) => {
        if (expectResult(v, inst, result)) checkAtomic(v, inst, v.ir.typeOf(inst));
      });
    withResult(INTEGER_OPS, is.INT);
    withResult([Op.AtomicLoad], is.NUMBER);
    withResult([Op.AtomicExchange], is.either(is.NUMBER, HALF_VECTOR));
    withResult(
      [Op.AtomicFAddEXT, Op.AtomicFMinEXT, Op.AtomicFMaxEXT],
      is.either(is.scalar(Shape.AnyFloat), HALF_VECTOR),
    );
    on(Op.AtomicStore, (v, inst) => {
      if (expectOperand(v, inst, OpAtomicStore.Value, is.NUMBER))
        checkAtomic(v, inst, operandType(v.ir, inst, OpAtomicStore.Value));
    });
    on([Op.AtomicFlagTestAndSet, Op.AtomicFlagClear], (v, inst) => {
      if (v.ir.typeOf(inst)) expectResult(v, inst, is.BOOL);
      if (expectOperand(v, inst, Atomic.Pointer, is.typedPointerTo(is.INT32)))
        checkAtomic(v, inst, v.ir.types.pointee(operandType(v.ir, inst, Atomic.Pointer)));
    });
  },
};

function checkAtomic(v: Validation, inst: Inst, type: Inst): void {
  const { ir } = v;
  if (!expectOperand(v, inst, Atomic.Pointer, is.POINTER)) return;
  const pointer = operandType(ir, inst, Atomic.Pointer);
  const pointee = ir.types.pointee(pointer);
  if (pointee && pointee !== type) {
    v.fault(inst, "atomic/pointee", `the operation is on ${v.name(type)}, but the pointer is to ${v.name(pointee)}`);
  }
  checkStorage(v, inst, ir.literal(pointer, OpTypePointer.StorageClass));
  const needed = neededCapability(v, ir.op(inst), type);
  if (needed !== undefined && !ir.features.has(needed)) {
    const subject = `${opName(ir.op(inst))} on ${ir.types.width(type)} bits`;
    v.fault(
      inst,
      "atomic/capability",
      `${subject} needs the ${enumerantName(OperandKind.Capability, needed)} capability`,
    );
  }
  const scope = checkMemoryScope(v, inst, Atomic.Memory);
  const semantics = checkSemantics(v, inst, Atomic.Semantics, scope);
  const compares = ir.op(inst) === Op.AtomicCompareExchange || ir.op(inst) === Op.AtomicCompareExchangeWeak;
  const unequal = compares ? checkSemantics(v, inst, OpAtomicCompareExchange.Unequal, scope) : undefined;
  if (semantics !== undefined && unequal !== undefined) checkUnequalSemantics(v, inst, semantics, unequal);
  if (!ir.typeOf(inst)) return;
  for (let i = compares ? 4 : 3; i < ir.operandCount(inst); i++) expectOperand(v, inst, i, is.SAME);
}

const FLOAT_ADD = [Capability.AtomicFloat16AddEXT, Capability.AtomicFloat32AddEXT, Capability.AtomicFloat64AddEXT];
const FLOAT_MIN_MAX = [
  Capability.AtomicFloat16MinMaxEXT,
  Capability.AtomicFloat32MinMaxEXT,
  Capability.AtomicFloat64MinMaxEXT,
];

function neededCapability({ ir }: Validation, op: Op, type: Inst): Capability | undefined {
  const width = ir.types.width(type);
  if (ir.types.isInt(type)) return width === 64 ? Capability.Int64Atomics : undefined;
  if (ir.types.isVector(type)) return undefined;
  const size = [16, 32, 64].indexOf(width);
  if (op === Op.AtomicFAddEXT) return FLOAT_ADD[size];
  return op === Op.AtomicFMinEXT || op === Op.AtomicFMaxEXT ? FLOAT_MIN_MAX[size] : undefined;
}

const VULKAN_STORAGE = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.Workgroup,
  StorageClass.Image,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.TaskPayloadWorkgroupEXT,
];
const SHADER_STORAGE = [
  ...VULKAN_STORAGE,
  StorageClass.CrossWorkgroup,
  StorageClass.Generic,
  StorageClass.AtomicCounter,
];
const OPENCL_1_STORAGE = [StorageClass.Function, StorageClass.Workgroup, StorageClass.CrossWorkgroup];

function allowedStorage(v: Validation): readonly StorageClass[] {
  if (v.isVulkan) return VULKAN_STORAGE;
  if (v.env.api !== "opencl")
    return v.ir.features.isStructured ? SHADER_STORAGE : [...SHADER_STORAGE, StorageClass.Function];
  return v.env.apiVersion === Version.V1_2 ? OPENCL_1_STORAGE : [...OPENCL_1_STORAGE, StorageClass.Generic];
}

function checkStorage(v: Validation, inst: Inst, storage: StorageClass): void {
  const allowed = allowedStorage(v);
  if (allowed.includes(storage)) return;
  const message = `atomics work on ${storageList(allowed)}, not on ${storageName(storage)}`;
  v.fault(inst, "atomic/storage", message, standalone(v, "None-04686"));
}
